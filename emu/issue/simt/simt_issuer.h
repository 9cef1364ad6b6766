#pragma once

#include <unordered_map>

#include "emu/issue/issuer.h"
#include "emu/issue/open_body.h"
#include "emu/issue/pointer_sources.h"
#include "emu/issue/simt/idle_watch.h"

namespace ascemu {

struct SimtUpdate {
  void* address = nullptr;
  uintptr_t origin = 0;
  SimtAtomic op = SimtAtomic::Add;
  DType type = DType::I32;
  uint32_t bytes = 0;
  uint64_t value = 0;
  uint64_t compared = 0;
};

// Runs the threads of a SIMT function, and issues what they did as phases. See isa/model/insn/simt/phase.h.
//
// Threads work on memory itself, so V must have nothing queued, and no other core may run beside them.
class SimtIssuer final : private OpenBody {
 public:
  // The parts of the core's Runner.
  struct Parts {
    CoreThread& thread;
    Dispatcher& dispatcher;
    Issuer& issuer;
    SiteCache& sites;
    PointerSources& pointers;
    OpenBody*& open_body;
  };

  explicit SimtIssuer(const Parts& parts) : parts_(parts) {}

  void begin_launch(Core& core, Schedule schedule);
  bool is_running() const { return block_.is_running(); }
  SimtState& state() { return state_; }
  const void* arguments() const { return arguments_; }
  void run(const SimtCall& call, const void* frame);

  // From a thread. `frame` is that of the function that it called.
  // Loads into `value` or stores from it.
  void access(const SimtPlace& place, uint32_t bytes, const void* address, uintptr_t origin, void* value,
              const void* frame);
  uint64_t update(const SimtPlace& place, const SimtUpdate& update, const void* frame);
  void synchronise(const SimtPlace& place, SimtUse use, const void* frame);
  void give_way(const void* frame) {
    if (!is_running()) return;
    if (state_.entry != state_.entries_end) note_long_loop(frame);
    block_.give_way();
  }
  // Fails outside a thread.
  ThreadBlock& block();

 private:
  bool take(const Insn& insn, const void* frame) override;
  std::optional<uint64_t> load(const ScalarLoad& load, const void* frame) override;
  bool peek(const Ref& from, std::span<std::byte> to) override;

  // Returns whether the function has ended.
  bool run_phase(SimtPhase phase);
  IdleWatch::Verdict judge(const SimtPhase& phase, uint32_t ended_before);
  void wait_for_memory(IdleWatch::Verdict verdict);
  void note_long_loop(const void* frame);
  void make_room() {
    if (state_.entry == state_.entries_end) block_.give_way();
  }
  // Logs an access, and returns where its bytes are in the host. Null if they lie in no memory.
  std::byte* enter(const SimtPlace& place, const SimtSite& site, uintptr_t address, uintptr_t origin,
                   const void* frame);
  SimtWindow window_for(const SimtPlace& place, SimtSite site, uintptr_t address, uintptr_t origin, const void* frame);
  SiteId site_of(const void* frame) {
    return parts_.sites.intern_nested(frame, block_.worker().outermost, call_frame_);
  }
  SiteId site_of(const SimtPlace& place, const void* frame);

  Parts parts_;
  Core* core_ = nullptr;
  SimtState state_;
  // In place of those of the state, for accesses that must not pass unseen.
  std::array<SimtWindow, kSimtWindows> hidden_windows_;
  std::vector<SimtWindow*> open_windows_;
  ThreadLog log_{state_};
  ThreadBlock block_{state_, log_};
  IdleWatch idle_;
  BusyWaitWatch busy_wait_;
  // See ThreadLog::hash_watched. Empty unless the last phase changed memory.
  std::optional<uint64_t> watched_;
  uint64_t gm_epoch_ = 0;
  const void* arguments_ = nullptr;
  const void* call_frame_ = nullptr;
  SiteId call_site_ = 0;
  // Of the last loop that went round for long, or else the same.
  SiteId loop_site_ = 0;
  // By the site of the call, and by place.
  std::unordered_map<SiteId, std::unordered_map<const SimtPlace*, SiteId>> known_sites_;
  // What threads have printed or reported, to be issued after their phase.
  std::vector<Queued> remarks_;
  Decoded decoded_;
};

}  // namespace ascemu
