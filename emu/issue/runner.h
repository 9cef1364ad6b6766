#pragma once

#include <functional>
#include <memory>

#include "emu/issue/auto_sync.h"
#include "emu/issue/block_locals.h"
#include "emu/issue/element_runs.h"
#include "emu/issue/fiber.h"
#include "emu/issue/function_recorder.h"
#include "emu/issue/loop_cache.h"
#include "emu/issue/outbox.h"
#include "emu/issue/pipe_order.h"
#include "emu/issue/poll_detector.h"
#include "emu/issue/site_cache.h"
#include "emu/machine/core.h"
#include "isa/model/insn/issue.h"

namespace ascemu {

using KernelBody = std::function<void(CoreKind)>;

// A core's scalar unit: runs the kernel for each of the core's blocks on a fiber, and issues what it asks for.
class Runner {
 public:
  enum class State : uint8_t {
    Runnable,
    // Its next step must not run beside other cores.
    WantsTurn,
    // Only a signal from another core can help it.
    Blocked,
    // Only a change in GM can help it.
    Polling,
    Done,
    Faulted,
  };

  struct Crash {
    int signal = 0;
    const void* address = nullptr;
    uintptr_t pc = 0;
    const void* frame = nullptr;
  };

  explicit Runner(SiteTable& sites) : sites_(sites) {}

  // The runner whose kernel code this thread is in, if any.
  static Runner* current() { return current_; }
  // The same, for a call that only device code may make.
  static Runner& running() {
    if (current_ == nullptr) refuse_host_call();
    return *current_;
  }

  // From the scheduler.
  void start(Core& core, std::span<const std::unique_ptr<Runner>> all, const KernelBody& body, Schedule schedule);
  State state() const { return state_; }
  bool can_go_on() const;
  // It used up its last slice in a loop that kept loading the same value.
  bool looks_stuck() const { return state_ == State::Runnable && polls_.iterations() > kStuckIterations; }
  void run_slice(bool has_turn);
  void abandon() { fiber_.abandon(); }

  // From device code. `frame` is that of the function that device code called.
  BlockState& block() { return block_; }
  std::byte* host_ub() { return core_->memory().at(raw_ref(Space::UB, 0)); }
  BlockLocals& locals() { return locals_; }
  void issue(const Insn& insn, const void* frame);
  // The same at a fraction of the cost, if this is the very step that the core's loop has bound. Returns whether it is.
  [[gnu::always_inline]] bool repeat_quickly(const InsnKind& kind, const void* insn, const void* frame) {
    if (!loops_.in_loop()) return false;
    Iteration::Entry& expected = *loops_.iteration().next().own;
    if (expected.quick_kind != &kind || budget_ <= 0 || has_turn_ || borrowed_site_ != 0) return false;
    if (sites_.hash_of(frame) != expected.stack && !learn_stack(expected, frame)) return false;
    if (!kind.equal(insn, expected.decoded.insn.data)) return false;
    --budget_;
    while (&loops_.iteration().next() != &expected) loops_.iteration().run_bound();
    loops_.iteration().run_bound();
    return true;
  }
  Outbox& outbox() { return outbox_; }
  // The runner whose signal this core took last.
  Runner& last_sender() const { return *all_[core_->last_signal().step.core]; }
  SiteId site_of(const void* frame) { return borrowed_site_ != 0 ? borrowed_site_ : sites_.site_of(frame); }
  // The caller's next call enters the kernel.
  [[gnu::noinline]] void note_kernel_entry() { sites_.set_constant_from(__builtin_frame_address(0)); }
  void borrow_site(SiteId site) { borrowed_site_ = site; }
  // The stack from this call's frame upwards must hold all of the kernel's live registers.
  uint64_t load(const ScalarLoad& load);
  void offer_run(uint32_t key, int64_t limit);
  bool peek(const Ref& from, std::span<std::byte> to);
  uint64_t read_clock();
  // See isa/model/insn/reg/function.h.
  void begin_function(const void* frame);
  void end_function();
  void record(RegCode code, uint64_t scalar, const EnumArray<RegRole, const void*>& variables, const void* frame);
  bool record_expected(RegCode code, uint64_t scalar, const EnumArray<RegRole, const void*>& variables,
                       const void* frame);
  void copy_register(const void* to, const void* from, bool is_mask, bool from_is_spent, const void* frame);
  void peek_register(const void* variable, std::byte* to);
  PointerSources& ub_pointers() { return recorder_.pointers(); }
  // From a signal handler.
  [[noreturn]] void crash(const Crash& crash);

 private:
  static constexpr uint64_t kStuckIterations = 16;

  void run_blocks(const KernelBody& body);
  void issue_at(const Insn& insn, SiteId site);
  // Returns false, having done nothing, if the instruction is not what the core's loop does next.
  bool repeat(const Insn& insn, SiteId site);
  bool learn_stack(Iteration::Entry& entry, const void* frame);
  void repeat_step(Decoded& decoded);
  void close_runs();
  EnumSet<Pipe> conflicts_in_gm(const Decoded& decoded) const {
    return decoded.pipe == Pipe::V ? EnumSet<Pipe>() : gm_sync_.conflicts_of(decoded);
  }
  void insert_sync(EnumSet<Pipe> conflicts);
  // Returns whether it executed at once, on a core with nothing queued.
  bool dispatch(Decoded& decoded);
  void dispatch_and_note(Decoded& decoded, bool inserted);
  void work_off_queues();
  void advance(Pipe pipe);
  void flush_pipes();
  void take_turn_for(const Footprint& touched);
  void pause(State state);
  [[noreturn]] void halt();
  void report_crash(const Crash& crash);
  [[noreturn]] static void refuse_host_call();

  // Inside a vector function, the scalar accesses to UB are part of it.
  bool in_function(const Ref& at) const {
    return function_depth_ != 0 && at.space == Space::UB && static_cast<uint64_t>(at.offset) < kLocalPointerLimit;
  }
  uint64_t load_in_function(const ScalarLoad& load, const void* frame);
  void store_in_function(const ScalarStore& store, const void* frame);
  void peek_in_function(int64_t offset, std::span<std::byte> to);
  FunctionRecorder::Call call_of(RegCode code, uint64_t scalar, const EnumArray<RegRole, const void*>& variables,
                                 const void* frame) const;
  VectorFunction function_header() const;
  const FunctionRun& preview_function();
  [[noreturn]] void refuse_record() const;

  [[gnu::tls_model("initial-exec")]] static constinit thread_local Runner* current_;

  Core* core_ = nullptr;
  // By core slot.
  std::span<const std::unique_ptr<Runner>> all_;
  Outbox outbox_;
  SiteId borrowed_site_ = 0;
  State state_ = State::Done;
  BlockState block_;
  // Instructions left in this slice.
  int32_t budget_ = 0;
  bool has_turn_ = false;
  // Bytes of other work for which the turn is still kept.
  int64_t turn_credit_ = 0;
  uint64_t gm_epoch_ = 0;
  uint64_t clock_reads_ = 0;
  std::optional<Crash> crash_;
  Decoded decoded_;
  Decoded inserted_;
  // What the kernel issued last, if observers saw it.
  const Decoded* latest_ = nullptr;
  PipeOrder order_;
  PollDetector polls_;
  uint64_t ub_hash_ = 0;
  AutoSync on_chip_sync_{AutoSync::Scope::OnChip};
  AutoSync gm_sync_{AutoSync::Scope::Gm};
  LoopCache loops_{&on_chip_sync_};
  ElementRuns runs_{block_};
  BlockLocals locals_;
  Fiber fiber_;
  SiteCache sites_;
  uint32_t function_depth_ = 0;
  SiteId function_site_ = 0;
  bool previewing_ = false;
  FunctionRecorder recorder_{sites_};
  std::shared_ptr<FunctionRun> preview_;
};

}  // namespace ascemu
