#pragma once

#include "emu/issue/auto_sync.h"
#include "emu/issue/dispatcher.h"
#include "emu/issue/element_runs.h"
#include "emu/issue/loop_cache.h"
#include "emu/issue/site_cache.h"
#include "emu/issue/spin_watch.h"

namespace ascemu {

// Turns what a kernel asks for into its core's instruction stream: decodes it, adds the flags of auto sync, and takes
// the shortcuts of cleared loops and element runs.
class Issuer {
 public:
  Issuer(CoreThread& thread, Dispatcher& dispatcher, SpinWatch& spins, BlockState& block)
      : thread_(thread), dispatcher_(dispatcher), spins_(spins), runs_(block) {}

  void begin_block(Core& core);
  // Before the block ends, and before a step that does not come through here.
  void leave_shortcuts();

  void issue(const Insn& insn, SiteId site);
  // The same at a fraction of the cost, if this is the very step that the core's loop has bound. Returns whether it is.
  [[gnu::always_inline]] bool repeat_quickly(const InsnKind& kind, const void* insn, SiteCache& sites,
                                             const void* frame) {
    if (!loops_.in_loop()) return false;
    Iteration::Entry& expected = *loops_.iteration().next().own;
    if (expected.quick_kind != &kind || thread_.slice_is_over() || thread_.has_turn()) return false;
    if (sites.hash_of(frame) != expected.stack && !learn_stack(expected, sites, frame)) return false;
    if (!kind.equal(insn, expected.decoded.insn.data)) return false;
    thread_.count_instruction();
    while (&loops_.iteration().next() != &expected) loops_.iteration().run_bound();
    loops_.iteration().run_bound();
    return true;
  }

  // See offer_element_run.
  void offer_run(uint32_t key, int64_t limit);
  // Issues what the open element runs have done.
  void close_runs();

 private:
  // Returns false, having done nothing, if the instruction is not what the core's loop does next.
  bool repeat(const Insn& insn, SiteId site);
  static bool learn_stack(Iteration::Entry& entry, SiteCache& sites, const void* frame);
  void repeat_step(Decoded& decoded);
  EnumSet<Pipe> conflicts_in_gm(const Decoded& decoded) const {
    return decoded.pipe == Pipe::V ? EnumSet<Pipe>() : gm_sync_.conflicts_of(decoded);
  }
  void insert_sync(EnumSet<Pipe> conflicts);
  bool dispatch(Decoded& decoded);
  void dispatch_and_note(Decoded& decoded, bool inserted);

  CoreThread& thread_;
  Dispatcher& dispatcher_;
  SpinWatch& spins_;
  Core* core_ = nullptr;
  Decoded decoded_;
  Decoded inserted_;
  // What the kernel issued last, if observers saw it.
  const Decoded* latest_ = nullptr;
  AutoSync on_chip_sync_{AutoSync::Scope::OnChip};
  AutoSync gm_sync_{AutoSync::Scope::Gm};
  LoopCache loops_{&on_chip_sync_};
  ElementRuns runs_;
};

}  // namespace ascemu
