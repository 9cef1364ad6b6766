#include "emu/op/explore/explorer.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "emu/base/coverage.h"
#include "emu/base/hash.h"
#include "emu/op/cases/choice.h"
#include "emu/op/explore/recipe.h"
#include "emu/op/explore/trial.h"
#include "emu/op/explore/variation.h"

namespace ascemu::op {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variation, seed, sizes, types, left_out, attribute, special_values)

namespace {

constexpr size_t kCasesInRound = 8;
// For each case of a round: so many are tiled at most, until so many have been accepted to choose from.
constexpr size_t kTrialsForEach = 16;
constexpr size_t kChoicesForEach = 4;
constexpr uint64_t kLargestCaseBytes = 16 << 20;
constexpr size_t kFewSeeds = 6;
constexpr size_t kMostShrunkFailures = 3;
constexpr size_t kMostShrinkingRounds = 6;

// What the job that proposes a case says of it.
struct Proposal {
  Variation variation;
  std::vector<uint64_t> traits;
  std::vector<std::string> arguments;
  std::string table;
  // When shrinking: of which failure, and along which axis.
  size_t failure = 0;
  size_t axis = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Proposal, variation, traits, arguments, table, failure, axis)

struct Failure {
  std::string cause;
  // The smallest case so far that has it, as an index of the results.
  size_t smallest = 0;
  // For each free axis: the largest size below that case's at which the failure was gone, or 0.
  std::vector<int64_t> passed;
};

bool is_worth_shrinking(const CaseResult& result) {
  return EnumSet<Outcome>{Outcome::Fault, Outcome::Differs, Outcome::Crashed}.contains(result.outcome);
}

// Between the two, and as far from a round size as the failing one, which is often what matters.
std::optional<int64_t> size_between(int64_t passed, int64_t failed, int64_t grain) {
  constexpr int64_t kRound = 64;
  if (failed <= grain || failed - passed <= failed / 8) return std::nullopt;
  int64_t size = passed == 0 ? 1 : std::llround(std::sqrt(static_cast<double>(passed) * static_cast<double>(failed)));
  if (const int64_t alike = size / kRound * kRound + failed % kRound; passed != 0 && alike > passed && alike < failed)
    size = alike;
  size = round_up(size, grain);
  return size > passed && size < failed ? std::optional(size) : std::nullopt;
}

class Explorer final : public Sequel {
 public:
  Explorer(const Subject& subject, const SuiteOptions& options, size_t count)
      : subject_(subject), options_(options), left_(count) {}

  bool goes_on(std::span<const Case> cases, std::span<CaseResult> results) override {
    const bool has_new_cases = learnt_ < results.size();
    for (; learnt_ < results.size(); ++learnt_) learn(cases[learnt_], results);
    if (rounds_ == 0 && seeds_.empty()) return false;
    // A tiling that takes nothing in a whole round will take little in the next.
    if (!has_new_cases) left_ == 0 ? shrinking_rounds_ = kMostShrinkingRounds : left_ = 0;
    is_shrinking_ = left_ == 0;
    ++rounds_;
    return !is_shrinking_ || (!failures_.empty() && shrinking_rounds_++ < kMostShrinkingRounds);
  }

  void propose(const Job& job, const LoadedOperator& loaded, const OperatorRequest& request) override {
    if (rounds_ == 1) {
      add_stated_seeds(loaded, request);
      job.leave_note("seeds", encode_cases(seeds_));
    }
    const Variations variations(loaded.definition(), *subject_.chip, seeds_,
                                std::min(options_.limit_bytes, kLargestCaseBytes));
    const Search search{loaded, request, variations};
    std::vector<Case> cases;
    std::vector<Proposal> proposals;
    for (auto& [call, proposal] : is_shrinking_ ? smaller_cases(search) : new_cases(search)) {
      call.name = is_shrinking_ ? fmt::format("explored_smaller_{}", proposals_.size() + cases.size() + 1)
                                : fmt::format("explored_{}", proposals_.size() + cases.size() + 1);
      call.source += ", varied";
      proposal.arguments = op_arguments(loaded.definition(), call);
      proposal.table = table_of_case(loaded.definition(), call);
      cases.push_back(std::move(call));
      proposals.push_back(std::move(proposal));
    }
    nlohmann::json floors;
    for (const Failure& failure : failures_) floors.push_back(failure.passed);
    const std::vector<uint8_t> bytes = nlohmann::json::to_cbor({{"proposals", proposals}, {"passed", floors}});
    job.leave_note("proposals", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    job.leave_note("cases", encode_cases(cases));
  }

  void adopt(const Job& job) override {
    if (const std::optional<std::string> seeds = job.note("seeds")) seeds_ = decode_cases(*seeds);
    const nlohmann::json note = nlohmann::json::from_cbor(job.note("proposals").value());
    for (size_t i = 0; i < failures_.size(); ++i) failures_[i].passed = note["passed"][i].get<std::vector<int64_t>>();
    size_t index = learnt_;
    for (Proposal& proposal : note["proposals"].get<std::vector<Proposal>>()) {
      seen_.insert(proposal.traits.begin(), proposal.traits.end());
      proposals_.emplace(index++, std::move(proposal));
      left_ -= is_shrinking_ ? 0 : 1;
    }
  }

  // Of the attempts to shrink, only those remain that say something.
  void conclude(std::vector<CaseResult>& results) override {
    for (const Failure& failure : failures_) attempts_.erase(failure.smallest);
    for (auto index = attempts_.rbegin(); index != attempts_.rend(); ++index)
      results.erase(results.begin() + static_cast<ptrdiff_t>(*index));
  }

 private:
  using Candidates = std::vector<std::pair<Case, Proposal>>;

  struct Search {
    const LoadedOperator& loaded;
    const OperatorRequest& request;
    const Variations& variations;

    std::optional<Tiled> tile(const Variation& variation) const {
      const std::optional<Case> call = variations.make(variation);
      if (!call) return std::nullopt;
      return tile_apart(loaded, request, *call, variations.relations(variation.seed).explains_outputs());
    }
  };

  void learn(const Case& call, std::span<CaseResult> results) {
    CaseResult& result = results[learnt_];
    const bool reaches_more = coverage_.add(result.coverage) != 0;
    const bool is_new = is_worth_shrinking(result) && causes_.insert(result.cause).second;
    const auto found = proposals_.find(learnt_);
    if (found == proposals_.end()) {
      if (result.launched && !call.has_empty_tensor()) seeds_.push_back(call);
      launched_seeds_ = seeds_.size();
      return;
    }
    const Proposal& proposal = found->second;
    result.explored = {proposal.arguments, proposal.table, static_cast<double>(call.bytes())};
    if (!is_shrinking_) {
      if (reaches_more) fruitful_.push_back(proposal.variation);
      if (is_new && failures_.size() < kMostShrunkFailures)
        failures_.push_back({result.cause, learnt_, std::vector<int64_t>(proposal.variation.sizes.size())});
      const auto same = std::ranges::find(failures_, result.cause, &Failure::cause);
      if (same != failures_.end() && result.explored->bytes < results[same->smallest].explored->bytes)
        *same = {result.cause, learnt_, std::vector<int64_t>(proposal.variation.sizes.size())};
      return;
    }
    if (!is_new) attempts_.insert(learnt_);
    Failure& failure = failures_[proposal.failure];
    if (result.cause != failure.cause) {
      failure.passed[proposal.axis] = proposal.variation.sizes[proposal.axis];
    } else if (result.explored->bytes < results[failure.smallest].explored->bytes) {
      failure.smallest = learnt_;
    }
  }

  // Those that did not run, for their size or for --cases, show relations too and can be made smaller.
  void add_stated_seeds(const LoadedOperator& loaded, const OperatorRequest& request) {
    std::set<std::string> known;
    for (const Case& seed : seeds_) known.insert(seed.source + seed.name);
    for (Case& call : stated_cases(subject_, loaded, request)) {
      if (!call.settled && !call.has_empty_tensor() && known.insert(call.source + call.name).second)
        seeds_.push_back(std::move(call));
    }
    // An operator with few cases has not shown which ranks it takes.
    if (seeds_.size() <= kFewSeeds)
      std::ranges::move(at_other_ranks(loaded.definition(), Case(seeds_[0])), std::back_inserter(seeds_));
  }

  Candidates new_cases(const Search& search) {
    std::mt19937_64 random(mix(draw_order(subject_.name(), options_.common.seed), rounds_));
    // The kernels of the operator's own cases are compiled already.
    for (size_t seed = 0; rounds_ == 1 && seed < std::min(launched_seeds_, kCasesInRound); ++seed) {
      if (const std::optional<Tiled> tiled = search.tile(search.variations.of_seed(seed))) seen_.insert(tiled->kernel);
    }
    const size_t wanted = std::min(left_, kCasesInRound);
    std::vector<std::pair<Tiled, Variation>> choices;
    for (size_t trial = 0; trial < wanted * kTrialsForEach && choices.size() < wanted * kChoicesForEach; ++trial) {
      const bool stays_near = random() % 2 == 0;
      const Variation parent =
          stays_near && !fruitful_.empty()
              ? fruitful_[random() % fruitful_.size()]
              : search.variations.of_seed(random() % (stays_near ? launched_seeds_ : seeds_.size()));
      Variation variation = search.variations.vary(parent, random);
      if (std::optional<Tiled> tiled = search.tile(variation))
        choices.emplace_back(std::move(*tiled), std::move(variation));
    }
    Candidates chosen;
    while (chosen.size() < wanted && !choices.empty()) {
      // A new kernel takes as long to compile as many cases take to run, so only every fourth choice looks for one.
      const bool wants_kernel = chosen.size() % 4 == 0;
      const auto best = std::ranges::max_element(choices, {}, [&](const auto& choice) {
        const Tiled& tiled = choice.first;
        const auto novelty = std::ranges::count_if(tiled.traits, [this](uint64_t it) { return !seen_.contains(it); });
        return std::pair(seen_.contains(tiled.kernel) != wants_kernel, novelty);
      });
      seen_.insert(best->first.traits.begin(), best->first.traits.end());
      chosen.emplace_back(std::move(best->first.call),
                          Proposal{std::move(best->second), std::move(best->first.traits)});
      choices.erase(best);
    }
    return chosen;
  }

  // For each failure and each axis, the next step of a bisection.
  Candidates smaller_cases(const Search& search) {
    Candidates chosen;
    for (size_t number = 0; number < failures_.size(); ++number) {
      Failure& failure = failures_[number];
      const Variation& failing = proposals_.at(failure.smallest).variation;
      for (size_t axis = 0; axis < failing.sizes.size(); ++axis) {
        const int64_t grain = search.variations.relations(failing.seed).free_axes()[axis].grain;
        while (const std::optional<int64_t> size = size_between(failure.passed[axis], failing.sizes[axis], grain)) {
          Variation smaller = failing;
          smaller.sizes[axis] = *size;
          if (std::optional<Tiled> tiled = search.tile(smaller)) {
            chosen.emplace_back(std::move(tiled->call),
                                Proposal{.variation = smaller, .failure = number, .axis = axis});
            break;
          }
          failure.passed[axis] = *size;
        }
      }
    }
    return chosen;
  }

  const Subject& subject_;
  const SuiteOptions& options_;
  size_t left_;
  size_t rounds_ = 0;
  size_t shrinking_rounds_ = 0;
  bool is_shrinking_ = false;
  // How many of the results have been looked at.
  size_t learnt_ = 0;
  // Those that have run come first.
  std::vector<Case> seeds_;
  size_t launched_seeds_ = 0;
  // By the index of their results.
  std::map<size_t, Proposal> proposals_;
  std::set<size_t> attempts_;
  Coverage coverage_;
  // Those that reached a line or a key first.
  std::vector<Variation> fruitful_;
  std::set<uint64_t> seen_;
  std::set<std::string> causes_;
  std::vector<Failure> failures_;
};

}  // namespace

std::unique_ptr<Sequel> make_explorer(const Subject& subject, const SuiteOptions& options, size_t count) {
  return std::make_unique<Explorer>(subject, options, count);
}

}  // namespace ascemu::op
