#pragma once

#include <functional>
#include <memory>

#include "emu/issue/block_locals.h"
#include "emu/issue/crash_report.h"
#include "emu/issue/function_issuer.h"
#include "emu/issue/issuer.h"
#include "emu/issue/outbox.h"
#include "emu/issue/simt/simt_issuer.h"
#include "isa/model/insn/issue.h"

namespace ascemu {

using KernelBody = std::function<void(CoreKind)>;

// A core's scalar unit, as the scheduler and device code see it: runs the kernel for each of the core's blocks, and
// passes its calls on to the parts that do the work.
class Runner {
 public:
  using State = CoreThread::State;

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
  const Core& core() const { return *core_; }
  State state() const { return thread_.state(); }
  bool can_go_on() const;
  // See SpinWatch.
  double idle_slices() const { return state() == State::Runnable ? spins_.idle_slices() : 0; }
  Dispatcher& dispatcher() { return dispatcher_; }
  void run_slice(bool has_turn);
  void abandon() { thread_.abandon(); }

  // From device code. `frame` is that of the function that device code called.
  BlockState& block() { return block_; }
  std::byte* host_ub() { return core_->memory().at(raw_ref(Space::UB, 0)); }
  BlockLocals& locals() { return locals_; }
  FunctionIssuer& functions() { return functions_; }
  SimtIssuer& threads() { return *(threads_ != nullptr ? threads_.get() : make_threads()); }
  [[gnu::always_inline]] void issue(const Insn& insn, const void* frame) {
    if (open_body_ == nullptr || !open_body_->take(insn, frame)) issuer_.issue(insn, site_of(frame));
  }
  // The same while no other core runs, as none will until the next call.
  void issue_in_turn(const Insn& insn, const void* frame);
  Outbox& outbox() { return outbox_; }
  // The runner whose signal this core took last.
  Runner& last_sender() const { return *all_[core_->last_signal().step.core]; }
  [[gnu::always_inline]] SiteId site_of(const void* frame) {
    return borrowed_site_ != 0 ? borrowed_site_ : sites_.site_of(frame);
  }
  // The caller's next call enters the kernel.
  [[gnu::noinline]] void note_kernel_entry() { sites_.set_constant_from(__builtin_frame_address(0)); }
  void borrow_site(SiteId site) { borrowed_site_ = site; }
  // The stack from this call's frame upwards must hold all of the kernel's live registers.
  uint64_t load(const ScalarLoad& load);
  void offer_run(uint32_t key, int64_t limit) {
    if (open_body_ == nullptr) issuer_.offer_run(key, limit);
  }
  bool peek(const Ref& from, std::span<std::byte> to);
  uint64_t read_clock();
  PointerSources& ub_pointers() { return functions_.pointers(); }
  // From a signal handler.
  [[noreturn]] void crash(const Crash& crash);

 private:
  void run_blocks(const KernelBody& body);
  SimtIssuer* make_threads();
  [[noreturn]] static void refuse_host_call();

  [[gnu::tls_model("initial-exec")]] static constinit thread_local Runner* current_;

  Core* core_ = nullptr;
  // By core slot.
  std::span<const std::unique_ptr<Runner>> all_;
  Schedule schedule_;
  Outbox outbox_;
  SiteId borrowed_site_ = 0;
  BlockState block_;
  BlockLocals locals_;
  uint64_t gm_epoch_ = 0;
  uint64_t clock_reads_ = 0;
  std::optional<Crash> crash_;
  SiteCache sites_;
  CoreThread thread_;
  SpinWatch spins_;
  Dispatcher dispatcher_{thread_};
  Issuer issuer_{thread_, dispatcher_, spins_, block_};
  OpenBody* open_body_ = nullptr;
  FunctionIssuer functions_{thread_, dispatcher_, issuer_, sites_, block_, open_body_};
  // Null until a kernel uses SIMT.
  std::unique_ptr<SimtIssuer> threads_;
};

}  // namespace ascemu
