#include "emu/op/cases/choice.h"

#include <fcntl.h>
#include <unistd.h>

#include <set>

#include "emu/base/process.h"
#include "emu/op/cases/compiled_cases.h"
#include "emu/op/cases/shrink.h"
#include "emu/op/cases/simple_cases.h"
#include "emu/op/cases/table.h"
#include "emu/op/cases/tiling_tests.h"
#include "emu/op/cases/verdict.h"

namespace ascemu::op {
namespace {

constexpr unsigned kTrialSeconds = 20;
constexpr size_t kMostShrunk = 4;

std::vector<Case> rows_of(const Subject& subject, const LoadedOperator& loaded, bool for_this_chip) {
  std::vector<Case> cases;
  const auto is_table = [&](const std::filesystem::path& file) {
    return file.filename().native().starts_with("ttk_kernel") && has_ending(file.native(), ".csv") &&
           subject.suits(file) == for_this_chip;
  };
  for (const std::filesystem::path& file : subject.test_files(is_table)) {
    std::ranges::move(read_table(file, loaded.definition(), subject.chip->generation, subject.has_siblings),
                      std::back_inserter(cases));
  }
  return cases;
}

class Chooser {
 public:
  Chooser(const Subject& subject, const LoadedOperator& loaded, const OperatorRequest& request,
          const SuiteOptions& options)
      : subject_(subject), loaded_(loaded), request_(request), options_(options) {
    std::ranges::copy_if(options.filters, std::back_inserter(filters_),
                         [&](const CaseFilter& filter) { return filter.admits(subject); });
  }

  std::vector<Case> choose() {
    if (options_.compile_only) {
      take(compiled_cases(loaded_), Trust::Stated);
      return std::move(chosen_);
    }
    // What an operator ships for another chip is better than anything that we make up.
    for (const bool for_this_chip : {true, false}) {
      if (runnable_ == 0)
        take(rows_of(subject_, loaded_, for_this_chip), for_this_chip ? Trust::Stated : Trust::Offered);
      for (const std::filesystem::path& file : tiling_test_files(subject_)) {
        if (subject_.suits(file) != for_this_chip || has_enough() || (!for_this_chip && runnable_ > 0)) continue;
        take(read_tiling_tests(file, loaded_, request_), for_this_chip ? Trust::Tested : Trust::Offered);
      }
    }
    if (runnable_ == 0 && !has_enough()) take_shrunk();
    if (runnable_ == 0 && !has_enough()) {
      const auto accepts = [this](Case& call) { return accept_simple(call); };
      take(simple_cases(loaded_.definition(), accepts, filters_.empty() ? options_.cases_each : SIZE_MAX),
           Trust::Stated);
    }
    const auto is_everything = [](const CaseFilter& filter) { return filter.cases == "*"; };
    if (runnable_ == 0 && (filters_.empty() || std::ranges::any_of(filters_, is_everything))) {
      chosen_.emplace_back().settle(Outcome::Skipped,
                                    "no case of its own can run, and no simple one: " + first_refusal_);
    }
    return std::move(chosen_);
  }

 private:
  // A stated case fails if the tiling refuses it. A tested one is skipped then, and one that is only offered is
  // dropped.
  enum class Trust : uint8_t { Stated, Tested, Offered };

  bool has_enough() const {
    const auto is_met = [this](const CaseFilter& filter) { return names_.contains(filter.cases); };
    return runnable_ == options_.cases_each || (!filters_.empty() && std::ranges::all_of(filters_, is_met));
  }

  // In a copy of this process, since host code crashes on what it does not expect. Returns whether each output has
  // the shape of the first input, or nothing if the case is refused.
  std::optional<bool> try_tiling(const Case& stated) {
    constexpr int kRefused = 1;
    constexpr int kOtherShapes = 4;
    const std::filesystem::path errors = request_.scratch / "trial";
    const auto trial = [&] {
      alarm(kTrialSeconds);
      dup2(creat(errors.c_str(), 0666), STDERR_FILENO);
      try {
        OperatorRequest request = request_;
        stated.add_arguments(loaded_.definition(), request);
        OperatorCall call(loaded_.definition(), loaded_.functions(), request);
        call.tile();
        const auto is_like_first = [&](const Buffer& it) { return it.tensor.shape == call.buffers()[0].tensor.shape; };
        _exit(std::ranges::all_of(call.buffers(), is_like_first) ? 0 : kOtherShapes);
      } catch (const std::exception& error) {
        fmt::print(stderr, "error: {}\n", error.what());
      }
      _exit(kRefused);
      return 0;
    };
    const int status = Child(trial).wait().status;
    if (status == 0 || status == kOtherShapes) return status == 0;
    const std::string refusal = first_build_error(read_file(errors));
    last_crash_ = status != kRefused                         ? "the tiling crashed, or did not end"
                  : refusal.find(" crashed") != refusal.npos ? refusal
                                                             : "";
    if (first_refusal_.empty()) first_refusal_ = refusal;
    return std::nullopt;
  }

  bool is_accepted(const Case& stated) { return try_tiling(stated).has_value(); }

  // The smallest need the least cutting.
  void take_shrunk() {
    std::ranges::stable_sort(too_large_, {}, &Case::bytes);
    too_large_.resize(std::min(too_large_.size(), kMostShrunk));
    std::vector<Case> cases;
    for (const Case& large : too_large_) {
      for (Case& call : shrunk_forms(loaded_.definition(), large, options_.limit_bytes)) {
        const std::string guess = call.guess;
        if (!accept_with_inference(call)) continue;
        call.guess = guess;
        cases.push_back(std::move(call));
        break;
      }
    }
    take(std::move(cases), Trust::Stated);
  }

  // Few tilings check how the shapes of several inputs must be related.
  bool accept_simple(Case& call) {
    const std::optional<bool> is_elementwise = try_tiling(call);
    const auto inputs = std::ranges::count_if(call.inputs, [](const auto& operand) { return !operand.empty(); });
    if (is_elementwise == false && inputs > 1) call.guess = "the shapes";
    return is_elementwise.has_value();
  }

  // A tiling seldom reads what its test says of the outputs, so that is often wrong, and inference knows better.
  bool accept_with_inference(Case& call) {
    Case inferred = call;
    for (const bool keeps_types : {true, false}) {
      for (std::vector<CaseTensor>& operand : inferred.outputs) {
        for (CaseTensor& tensor : operand) {
          if (tensor.origin_shape.value_or(tensor.shape.value_or(Dims{})) != tensor.shape) continue;
          tensor.shape.reset();
          tensor.origin_shape.reset();
        }
        for (CaseTensor& tensor : operand) tensor.type = keeps_types ? tensor.type : nullptr;
      }
      if (!is_accepted(inferred)) continue;
      call = std::move(inferred);
      return true;
    }
    if (loaded_.functions().infer_shape != nullptr)
      call.guess = "the outputs, since shape inference does not take the case";
    return is_accepted(call);
  }

  void take(std::vector<Case> cases, Trust trust) {
    for (Case& call : cases) {
      const std::string stem = call.name;
      for (int copy = 2; !names_.insert(call.name).second; ++copy) call.name = fmt::format("{}.{}", stem, copy);
    }
    std::ranges::copy_if(cases, std::back_inserter(too_large_),
                         [this](const Case& call) { return !call.settled && call.bytes() > options_.limit_bytes; });
    std::erase_if(cases, [this](const Case& call) {
      return !filters_.empty() && std::ranges::none_of(filters_, [&](auto& filter) { return filter.admits(call); });
    });
    const bool is_capped = options_.cases_each != SIZE_MAX;
    if (is_capped) {
      std::ranges::sort(cases, {}, [this](const Case& call) {
        return std::pair(call.has_empty_tensor(), draw_order(call.name, request_.seed));
      });
    }
    for (Case& call : cases) {
      if (!call.settled && runnable_ == options_.cases_each) continue;
      if (!call.settled && call.bytes() > options_.limit_bytes) {
        call.settle(Outcome::Skipped, "its tensors are larger than --max-size");
      }
      if (!call.settled && trust != Trust::Stated && !accept_with_inference(call)) {
        if (trust == Trust::Tested && !last_crash_.empty()) {
          call.settle(Outcome::Refused, last_crash_);
        } else {
          call.settle(Outcome::Skipped, "the tiling does not take it on this chip");
        }
      }
      runnable_ += call.settled ? 0 : 1;
      // A cap passes over cases that cannot run, but a file of tests that gives none is worth a line.
      const bool is_passed_over =
          is_capped && call.settled == Outcome::Skipped && (trust == Trust::Stated || !call.inputs.empty());
      const bool is_left_out = is_passed_over || (call.settled && trust == Trust::Offered);
      if (!is_left_out) chosen_.push_back(std::move(call));
    }
  }

  const Subject& subject_;
  const LoadedOperator& loaded_;
  const OperatorRequest& request_;
  const SuiteOptions& options_;
  std::vector<CaseFilter> filters_;
  std::set<std::string> names_;
  std::vector<Case> chosen_;
  std::vector<Case> too_large_;
  size_t runnable_ = 0;
  std::string first_refusal_;
  // Empty if the last case that was not accepted was only refused.
  std::string last_crash_;
};

}  // namespace

std::vector<Case> choose_cases(const Subject& subject, const LoadedOperator& loaded, const OperatorRequest& request,
                               const SuiteOptions& options) {
  return Chooser(subject, loaded, request, options).choose();
}

std::vector<Case> stated_cases(const Subject& subject, const LoadedOperator& loaded, const OperatorRequest& request) {
  std::vector<Case> cases = rows_of(subject, loaded, true);
  for (const std::filesystem::path& file : tiling_test_files(subject)) {
    if (subject.suits(file)) std::ranges::move(read_tiling_tests(file, loaded, request), std::back_inserter(cases));
  }
  return cases;
}

}  // namespace ascemu::op
