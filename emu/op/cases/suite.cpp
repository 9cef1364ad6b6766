#include "emu/op/cases/suite.h"

#include <fnmatch.h>

#include <deque>
#include <iomanip>
#include <sstream>

#include "emu/base/exit_status.h"
#include "emu/base/hash.h"
#include "emu/base/worker_pool.h"
#include "emu/op/cases/choice.h"
#include "emu/op/cases/jobs.h"
#include "emu/op/cases/reference.h"
#include "emu/op/cases/sequel.h"
#include "emu/op/cases/verdict.h"
#include "emu/op/results.h"
#include "emu/system/system.h"

namespace ascemu::op {
namespace {

bool glob_admits(const std::string& glob, const std::string& name) {
  return glob == name || fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

class Suite {
 public:
  using Listener = std::function<void(const CaseResult&, const SuiteProgress&)>;

  Suite(const std::vector<Subject>& subjects, const SuiteOptions& options, const Listener& on_result)
      : options_(options), on_result_(on_result) {
    for (const Subject& subject : subjects) plans_.push_back({&subject});
    const auto has_reference = [](const Subject& it) { return it.chip != nullptr && !reference_files(it).empty(); };
    if (!options.compile_only && std::ranges::any_of(subjects, has_reference)) {
      references_.emplace(options.python, options.common.scratch, options.limit_seconds);
    }
  }

  std::vector<CaseResult> run() {
    {
      JobPool pool(options_.common.scratch, options_.limit_seconds);
      while (!pool.was_interrupted()) {
        while (pool.running() < options_.jobs && start_next(pool)) {
        }
        if (pool.running() == 0) break;
        pool.collect();
      }
    }
    std::vector<CaseResult> all;
    for (Plan& plan : plans_) {
      if (!plan.is_listed) plan.results.push_back(interrupted(plan, {}));
      if (plan.sequel) plan.sequel->conclude(plan.results);
      std::ranges::move(plan.results, std::back_inserter(all));
    }
    return all;
  }

 private:
  struct Plan {
    const Subject* subject;
    bool is_listed = false;
    std::vector<Case> cases;
    std::vector<CaseResult> results;
    size_t started = 0;
    size_t finished = 0;
    std::unique_ptr<Sequel> sequel;
  };

  static CaseResult interrupted(const Plan& plan, const Case& call) {
    return {plan.subject, call.name, call.source, Outcome::Skipped, "the run was interrupted", kExitBadInput};
  }

  // Cases of one operator mostly need the same kernels, so each job takes another operator while there is one.
  bool start_next(JobPool& pool) {
    if (!continued_.empty()) {
      start_sequel(pool, *continued_.front());
      continued_.pop_front();
      return true;
    }
    if (!overflowed_.empty()) {
      run_in_job(pool, *overflowed_.front().first, overflowed_.front().second, /*checks_floats=*/true);
      overflowed_.pop_front();
      return true;
    }
    std::erase_if(open_, [](const Plan* plan) { return plan->started == plan->cases.size(); });
    const auto idle = std::ranges::min_element(open_, {}, [](const Plan* it) { return it->started - it->finished; });
    const bool may_list = next_plan_ < plans_.size();
    if (idle != open_.end() && ((*idle)->started == (*idle)->finished || !may_list)) {
      start_case(pool, **idle);
    } else if (may_list) {
      start_listing(pool, plans_[next_plan_++]);
    } else {
      return false;
    }
    return true;
  }

  void start_listing(JobPool& pool, Plan& plan) {
    if (plan.subject->chip == nullptr) {
      Case none;
      none.settle(Outcome::Skipped, "it is defined only for chips that ascemu does not model");
      return adopt_cases(plan, {none});
    }
    pool.start(
        [&](const Job& job) {
          const OperatorRequest request = prepare_process(job, *plan.subject, "", 1);
          const LoadedOperator loaded(request);
          job.leave_note("cases", encode_cases(choose_cases(*plan.subject, loaded, request, options_)));
        },
        [this, &plan](const Job& job) {
          if (const std::optional<std::string> cases = job.note("cases"))
            return adopt_cases(plan, decode_cases(*cases));
          adopt_cases(plan, {Case{}});
          ++plan.started;
          finish(plan, 0, judge(job, *plan.subject, {}));
        });
  }

  void start_sequel(JobPool& pool, Plan& plan) {
    pool.start(
        [&](const Job& job) {
          const OperatorRequest request = prepare_process(job, *plan.subject, "", 1);
          const LoadedOperator loaded(request);
          plan.sequel->propose(job, loaded, request);
        },
        [this, &plan](const Job& job) {
          if (const std::optional<std::string> cases = job.note("cases")) {
            plan.sequel->adopt(job);
            return adopt_cases(plan, decode_cases(*cases));
          }
          plan.sequel->conclude(plan.results);
          plan.sequel.reset();
          plan.results.push_back(judge(job, *plan.subject, {}));
          ++progress_.subjects_done;
          on_result_(plan.results.back(), progress_);
        });
  }

  void end_of_cases(Plan& plan) {
    if (plan.sequel && plan.sequel->goes_on(plan.cases, plan.results)) return continued_.push_back(&plan);
    ++progress_.subjects_done;
  }

  void adopt_cases(Plan& plan, std::vector<Case> cases) {
    if (!plan.is_listed && options_.make_sequel) plan.sequel = options_.make_sequel(*plan.subject, options_);
    plan.is_listed = true;
    for (Case& call : cases) plan.results.push_back(interrupted(plan, plan.cases.emplace_back(std::move(call))));
    if (options_.only_one_case && (plans_.size() > 1 || plan.cases.size() > 1)) {
      refuse("a trace holds one case; choose it with --filter OPERATOR/CASE and --soc");
    }
    if (cases.empty()) end_of_cases(plan);
    open_.push_back(&plan);
  }

  void start_case(JobPool& pool, Plan& plan) {
    const size_t index = plan.started++;
    const Case& call = plan.cases[index];
    if (call.settled) {
      const int status = call.settled == Outcome::Skipped ? kExitClean : kExitBadInput;
      return finish(plan, index, {plan.subject, call.name, call.source, *call.settled, call.cause, status});
    }
    run_in_job(pool, plan, index, /*checks_floats=*/false);
  }

  // A case that differs by an infinity or a NaN runs again, to find where that was made.
  void run_in_job(JobPool& pool, Plan& plan, size_t index, bool checks_floats) {
    const bool is_alone = plans_.size() == 1 && plan.cases.size() == 1;
    const unsigned threads = std::max(usable_processors() / (is_alone ? 1 : options_.jobs), 1U);
    pool.start([&](const Job& job) { run_case(job, *plan.subject, plan.cases[index], threads, checks_floats); },
               [this, &plan, index, checks_floats](const Job& job) {
                 if (!checks_floats && job.note(kOverflowNote)) {
                   overflowed_.emplace_back(&plan, index);
                 } else {
                   finish(plan, index, judge(job, *plan.subject, plan.cases[index]));
                 }
               });
  }

  void finish(Plan& plan, size_t index, CaseResult result) {
    plan.results[index] = std::move(result);
    ++progress_.cases_done;
    if (++plan.finished == plan.cases.size()) end_of_cases(plan);
    on_result_(plan.results[index], progress_);
  }

  OperatorRequest prepare_process(const Job& job, const Subject& subject, const std::string& run_options,
                                  unsigned threads) const {
    std::ostringstream variable;
    variable << run_options << " --soc=" << subject.chip->name << ' '
             << std::quoted("--report=" + (job.folder() / kReportNote).string());
    if (run_options.empty() || !options_.threads_were_chosen) variable << " --threads=" << threads;
    setenv("ASCEMU_OPTIONS", variable.str().c_str(), 1);
    System::choose(&options_.open_system());
    OperatorRequest request = options_.common;
    request.folder = subject.folder;
    request.op_type = subject.op_type;
    request.flags.generation = &subject.chip->generation;
    request.chip_was_chosen = true;
    request.scratch = job.folder();
    request.on_stage = [&job](Stage stage) { job.enter(stage); };
    return request;
  }

  void run_case(const Job& job, const Subject& subject, const Case& stated, unsigned threads,
                bool checks_floats) const {
    std::ostringstream run_options;
    run_options << options_.run_options << (checks_floats ? " --check-floats " : " ");
    if (options_.counts_lines) run_options << std::quoted("--coverage=" + (job.folder() / kCoverageNote).string());
    OperatorRequest request = prepare_process(job, subject, run_options.str(), threads);
    const LoadedOperator loaded(request);
    job.enter(Stage::Arguments);
    stated.add_arguments(loaded.definition(), request);
    OperatorCall call(loaded.definition(), loaded.functions(), request);
    if (stated.compiled_key) {
      loaded.compile(call, *stated.compiled_key);
      return job.leave_note(kEndNote, "");
    }
    job.enter(Stage::Reference);
    const ReferenceResult reference = references_
                                          ? references_->apply(subject, loaded.definition(), stated, call, request)
                                          : ReferenceResult{"it has no golden.py that registers a function"};
    job.leave_note(kGapNote, reference.gap);
    const bool guess_is_data = stated.guess.starts_with("the values");
    job.leave_note(kGuessNote, reference.inputs_unmade                  ? kUnmadeInputs
                               : reference.inputs_made && guess_is_data ? ""
                                                                        : stated.guess);
    job.enter(Stage::Arguments);
    job.leave_note(kEndNote, loaded.run(call) ? "" : "differs");
    if (has_met_overflow()) job.leave_note(kOverflowNote, "");
  }

  const SuiteOptions& options_;
  const Listener& on_result_;
  std::optional<References> references_;
  std::deque<Plan> plans_;
  size_t next_plan_ = 0;
  // Those with cases still to start.
  std::vector<Plan*> open_;
  // Those whose sequel is to propose more.
  std::deque<Plan*> continued_;
  std::deque<std::pair<Plan*, size_t>> overflowed_;
  SuiteProgress progress_;
};

}  // namespace

CaseFilter::CaseFilter(const std::string& text) : operators(text.substr(0, text.find('/'))) {
  if (operators.size() < text.size()) cases = text.substr(operators.size() + 1);
}

bool CaseFilter::admits(const Subject& subject) const {
  return glob_admits(operators, subject.name()) || glob_admits(operators, subject.op_type);
}

bool CaseFilter::admits(const Case& call) const { return glob_admits(cases, call.name); }

uint64_t draw_order(std::string_view name, uint64_t seed) {
  uint64_t hash = mix(1, seed);
  for (const unsigned char letter : name) hash = mix(hash, letter);
  return mix(hash, seed);
}

std::vector<CaseResult> run_suite(const std::vector<Subject>& subjects, const SuiteOptions& options,
                                  const std::function<void(const CaseResult&, const SuiteProgress&)>& on_result) {
  return Suite(subjects, options, on_result).run();
}

}  // namespace ascemu::op
