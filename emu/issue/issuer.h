#pragma once

#include "emu/issue/auto_sync.h"
#include "emu/issue/dispatcher.h"
#include "emu/issue/element_runs.h"
#include "emu/issue/site_cache.h"
#include "emu/issue/spin_watch.h"
#include "emu/machine/plan.h"

namespace ascemu {

// Turns what a kernel asks for into its core's instruction stream: decodes it, adds the flags of auto sync, and keeps
// its element runs. A step that has no finding and nothing to wait for takes the short path, which never pauses.
class Issuer {
 public:
  Issuer(CoreThread& thread, Dispatcher& dispatcher, SpinWatch& spins, BlockState& block)
      : thread_(thread), dispatcher_(dispatcher), spins_(spins), runs_(block) {}

  void begin_block(Core& core);
  // Those of the thread that runs the next slice.
  void use_plans(SitePlans& plans) { plans_ = &plans; }

  void issue(const Insn& insn, SiteId site);

  // See offer_element_run.
  void offer_run(uint32_t key, int64_t limit);
  // Issues what the open element runs have done: before the block ends, and before a step that does not come through
  // here.
  void close_runs();

 private:
  template <class Control>
  void issue_control(const Insn& insn, SiteId site);
  void issue_work(const Insn& insn, SiteId site);
  // Returns false, having done nothing, if the instruction must take the long path.
  bool try_work(const Insn& insn, SiteId site);
  void issue_in_full(const Insn& insn, SiteId site);
  // Calls issue(flag or barrier) for each that `pipe` needs.
  template <class Issue>
  void insert_sync(EnumSet<Pipe> conflicts, Pipe pipe, Issue&& issue);
  void dispatch(Decoded& decoded);
  void note_scalar_access(const Footprint& touched, SiteId site);

  CoreThread& thread_;
  Dispatcher& dispatcher_;
  SpinWatch& spins_;
  Core* core_ = nullptr;
  SitePlans* plans_ = nullptr;
  bool has_short_path_ = true;
  Decoded decoded_;
  Decoded inserted_;
  // The scalar unit's latest access, of which only the first run is kept.
  Access scalar_access_;
  SiteId scalar_site_ = 0;
  AutoSync on_chip_sync_{AutoSync::Scope::OnChip};
  AutoSync gm_sync_{AutoSync::Scope::Gm};
  ElementRuns runs_;
};

}  // namespace ascemu
