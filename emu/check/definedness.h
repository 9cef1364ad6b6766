#pragma once

#include <functional>
#include <vector>

#include "emu/check/gm_poison.h"
#include "emu/check/poison_reads.h"
#include "emu/execute/body.h"
#include "isa/model/insn/flow.h"

namespace ascemu::check {

// Follows uninitialised bytes through one core's instructions, and passes on those that the scalar unit reads. Poison
// that is only copied and computed with is no fault: the padded tail of a tile is full of it.
class Definedness final : private Flow {
 public:
  // With no `reads`, it only follows.
  Definedness(PoisonReads* reads, GmPoison& gm) : reads_(reads), gm_(gm) {}

  // What another block or launch left on the chip is poison to this one.
  void begin_block(const Core& core);
  // Writes to `peer` go to the memory of this other core.
  void link(Space peer, Definedness& owner) { owners_[peer] = &owner; }
  // Before the instruction executes.
  [[gnu::always_inline]] void follow(const Step& step) {
    if (step.body != nullptr) return follow_poison(step);
    for (const Access& access : step.touched) {
      const Space space = access.at.space;
      if (access.poison || !access.happens()) return follow_poison(step);
      const bool meets_poison = space == Space::GM
                                    ? gm_.may_have_any(hull_of(access))
                                    : is_peer(space) || memories_[space].poison.any(access.begin(), access.end());
      if (meets_poison) return follow_poison(step);
    }
  }
  // The bytes of an access that are uninitialised now.
  void for_each_undefined(const Access& access, const std::function<void(Span)>& visit) const;

 private:
  class InFunction;

  struct Memory {
    ByteSet poison;
    // For each 32-byte block; empty until poison has been moved here.
    std::vector<PoisonOrigin> origins;
  };
  struct Taint {
    Space space;
    Span bytes;
    PoisonOrigin origin;
  };

  void lanes(const Ref& dst, int64_t dst_bytes, const Ref& src, int64_t src_bytes, int64_t count) override;
  bool any_undefined(const Ref& src, int64_t bytes) const override;
  const MemoryView& memory() const override { return core_->memory(); }

  void follow_poison(const Step& step);

  // Calls visit(bytes, origin) for the poison in a span.
  template <class Visit>
  void for_each_poison(Space space, Span bytes, Visit&& visit) const;
  bool may_have_poison(const Access& access) const;
  bool has_poison(const Access& access) const;
  PoisonOrigin origin_here(PoisonOrigin::Kind kind, Space space) const;
  void add_taint(const Taint& taint);
  void define(const Access& access);
  void apply(const Taint& taint);
  void report_read(Space space, Span bytes, SiteId site);
  // These return false if all that the body writes is defined, and leave that to be noted.
  bool follow_body(const FunctionRun& function, bool reads_poison);
  bool follow_body(const PhaseRun& run, bool reads_poison);

  PoisonReads* reads_;
  GmPoison& gm_;
  const Core* core_ = nullptr;
  const Step* step_ = nullptr;
  EnumArray<Space, Memory> memories_;
  // Null for the UB of an AIV that no launch has started.
  EnumArray<Space, Definedness*> owners_;
  std::vector<Taint> taints_;
};

template <class Visit>
void Definedness::for_each_poison(Space space, Span bytes, Visit&& visit) const {
  if (space == Space::GM) {
    return gm_.for_each_run(bytes, [&visit](const GmPoison::Run& run) { visit(run.bytes, run.origin); });
  }
  const Memory& local = memories_[space];
  local.poison.for_each_run(
      std::max<int64_t>(bytes.begin, 0), std::min(bytes.end, local.poison.capacity()), [&](int64_t begin, int64_t end) {
        visit(Span{begin, end}, local.origins.empty() ? PoisonOrigin{} : local.origins[begin / kBlockBytes]);
      });
}

}  // namespace ascemu::check
