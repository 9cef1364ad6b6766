#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "emu/base/finding.h"
#include "emu/machine/observer.h"

namespace ascemu::test {

// The instructions of a recorded launch, to be altered and issued again.
class Mutant {
 public:
  struct Result {
    LaunchEnd end = LaunchEnd::Completed;
    std::vector<std::vector<std::byte>> gm;
    // Their parties have the sites of the recording.
    std::vector<Finding> errors;
  };

  // The first launch in the trace, as it was.
  explicit Mutant(const std::string& trace);

  // One for each line that sets a flag or holds a barrier, without that and without the waits that pair with it.
  std::vector<Mutant> without_each_synchronisation() const;
  // Follows the advice of a race finding. Returns false if it is none that a program can follow.
  bool apply_fix(const Finding& race);
  Result run(const char* schedule, bool check) const;

  const std::string& dropped() const { return dropped_; }

 private:
  struct Op {
    const InsnKind* kind = nullptr;
    std::vector<std::byte> data;
    std::vector<std::byte> payload;
    SiteId site = 0;

    Insn insn() const { return {kind, data.data(), payload}; }
  };
  // The kind of core, the block and the sub-block.
  using Issuer = std::tuple<CoreKind, uint32_t, uint32_t>;
  class Capture;
  class SiteMap;

  static Op op_of(const Insn& insn, SiteId site);
  void drop(SiteId site);
  void insert(const Insn& insn, SiteId beside, bool after);

  std::string chip_;
  LaunchInfo launch_;
  std::map<int64_t, std::vector<std::byte>> gm_;
  std::map<Issuer, std::vector<Op>> programs_;
  std::vector<std::string> places_;
  std::string dropped_;
};

}  // namespace ascemu::test
