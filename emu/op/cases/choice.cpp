#include "emu/op/cases/choice.h"

#include <unistd.h>

#include <set>

#include "emu/base/process.h"
#include "emu/op/cases/simple_cases.h"
#include "emu/op/cases/table.h"

namespace ascemu::op {
namespace {

constexpr unsigned kTrialSeconds = 20;

class Chooser {
 public:
  Chooser(const Subject& subject, const LoadedOperator& loaded, const OperatorRequest& request,
          const SuiteOptions& options)
      : subject_(subject), loaded_(loaded), request_(request), options_(options) {
    std::ranges::copy_if(options.filters, std::back_inserter(filters_),
                         [&](const CaseFilter& filter) { return filter.admits(subject); });
  }

  std::vector<Case> choose() {
    take(rows(true), Trust::Stated);
    if (runnable_ == 0) take(rows(false), Trust::Offered);
    if (runnable_ == 0) {
      const auto accepts = [this](const Case& call) { return is_accepted(call); };
      take(simple_cases(loaded_.definition(), accepts, filters_.empty() ? options_.cases_each : SIZE_MAX),
           Trust::Stated);
    }
    const auto is_everything = [](const CaseFilter& filter) { return filter.cases == "*"; };
    if (runnable_ == 0 && (filters_.empty() || std::ranges::any_of(filters_, is_everything))) {
      chosen_.emplace_back().settle(Outcome::Skipped,
                                    "it ships no case that can run, and its tiling takes no simple one");
    }
    return std::move(chosen_);
  }

 private:
  // A stated case fails if the tiling refuses it. A tested one is skipped then, and one that is only offered is
  // dropped.
  enum class Trust : uint8_t { Stated, Tested, Offered };

  std::vector<Case> rows(bool for_this_chip) const {
    std::vector<Case> cases;
    const auto is_table = [&](const std::filesystem::path& file) {
      return file.filename().native().starts_with("ttk_kernel") && has_ending(file.native(), ".csv") &&
             subject_.suits(file) == for_this_chip;
    };
    for (const std::filesystem::path& file : subject_.test_files(is_table)) {
      std::ranges::move(read_table(file, loaded_.definition(), subject_.chip->generation, subject_.has_siblings),
                        std::back_inserter(cases));
    }
    return cases;
  }

  // In a copy of this process, since host code crashes on what it does not expect.
  bool is_accepted(const Case& stated) const {
    const auto trial = [&] {
      alarm(kTrialSeconds);
      try {
        OperatorRequest request = request_;
        stated.add_arguments(loaded_.definition(), request);
        OperatorCall(loaded_.definition(), loaded_.functions(), request).tile();
      } catch (const std::exception&) {
        _exit(1);
      }
      _exit(0);
      return 0;
    };
    return Child(trial).wait().status == 0;
  }

  void take(std::vector<Case> cases, Trust trust) {
    for (Case& call : cases) {
      const std::string stem = call.name;
      for (int copy = 2; !names_.insert(call.name).second; ++copy) call.name = fmt::format("{}.{}", stem, copy);
    }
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
      if (!call.settled && trust != Trust::Stated && !is_accepted(call)) {
        call.settle(Outcome::Skipped, "the tiling does not take it on this chip");
      }
      runnable_ += call.settled ? 0 : 1;
      const bool is_left_out =
          call.settled && (trust == Trust::Offered || (is_capped && call.settled == Outcome::Skipped));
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
  size_t runnable_ = 0;
};

}  // namespace

std::vector<Case> choose_cases(const Subject& subject, const LoadedOperator& loaded, const OperatorRequest& request,
                               const SuiteOptions& options) {
  return Chooser(subject, loaded, request, options).choose();
}

}  // namespace ascemu::op
