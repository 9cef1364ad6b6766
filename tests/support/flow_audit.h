#pragma once

#include <random>
#include <set>
#include <utility>

#include "emu/machine/observer.h"

namespace ascemu::test {

using Byte = std::pair<Space, int64_t>;

// The bytes that the instruction's `flow` makes undefined when only the `bytes` at `source` are.
std::set<Byte> flows_from(const Insn& insn, const MemoryView& memory, const Ref& source, int64_t bytes = 1);

// Runs each on-chip instruction again on altered copies of memory. It fails the test if a result depends on a byte
// that the footprint does not read, or on one that `flow` does not lead it back to, or if `flow` reaches a byte that
// is not written. Attach it with Rig::observe.
class FlowAudit final : public Observer {
 public:
  bool serial() const override { return true; }
  void before(const Step& step, const Core& core) override;

 private:
  std::mt19937 random_;
};

}  // namespace ascemu::test
