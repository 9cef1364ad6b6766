#include "emu/issue/crash_handler.h"

#include <ucontext.h>

#include <csetjmp>
#include <csignal>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "emu/base/call_stack.h"
#include "emu/issue/runner.h"

namespace ascemu {
namespace {

constexpr int kCrashSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

std::mutex handlers_mutex;
int handler_users = 0;
struct sigaction previous_actions[NSIG];
bool (*host_crash_action)(const HostCrash&) = nullptr;

struct Catcher {
  sigjmp_buf landing;
  CaughtCrash crash;
};
thread_local Catcher* catcher = nullptr;

void pass_on(int signal, siginfo_t* info, void* context) {
  const struct sigaction& previous = previous_actions[signal];
  if ((previous.sa_flags & SA_SIGINFO) != 0) return previous.sa_sigaction(signal, info, context);
  if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN) return previous.sa_handler(signal);
  std::signal(signal, SIG_DFL);
  raise(signal);
}

void handle_crash(int signal, siginfo_t* info, void* context) {
  const mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#ifdef __aarch64__
  const uintptr_t pc = machine.pc;
  const uintptr_t frame = machine.regs[29];
#else
  const uintptr_t pc = machine.gregs[REG_RIP];
  const uintptr_t frame = machine.gregs[REG_RBP];
#endif
  if (Runner* runner = Runner::current()) runner->crash({signal, info->si_addr, pc, reinterpret_cast<void*>(frame)});
  if (Catcher* waiting = std::exchange(catcher, nullptr)) {
    waiting->crash = {signal, call_stack(pc)};
    siglongjmp(waiting->landing, 1);
  }
  // The action may itself crash.
  thread_local bool acting = false;
  if (host_crash_action != nullptr && !std::exchange(acting, true)) {
    const bool mended = host_crash_action({signal, info->si_addr, pc});
    acting = false;
    if (mended) return;
  }
  pass_on(signal, info, context);
}

// A thread that has a signal stack keeps it.
class SignalStack {
 public:
  SignalStack() {
    stack_t stack{};
    sigaltstack(nullptr, &stack);
    if ((stack.ss_flags & SS_DISABLE) == 0) return;
    bytes_.resize(256_KiB);
    stack = {bytes_.data(), 0, bytes_.size()};
    sigaltstack(&stack, nullptr);
  }
  ~SignalStack() {
    const stack_t none{nullptr, SS_DISABLE, 0};
    if (!bytes_.empty()) sigaltstack(&none, nullptr);
  }

 private:
  std::vector<std::byte> bytes_;
};

}  // namespace

CrashHandlers::CrashHandlers() {
  const std::lock_guard lock(handlers_mutex);
  if (handler_users++ != 0) return;
  struct sigaction action = {};
  action.sa_sigaction = handle_crash;
  // The handler leaves by a context switch, so the signal must not stay blocked.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : kCrashSignals) sigaction(signal, &action, &previous_actions[signal]);
}

CrashHandlers::~CrashHandlers() {
  const std::lock_guard lock(handlers_mutex);
  if (--handler_users != 0) return;
  for (const int signal : kCrashSignals) sigaction(signal, &previous_actions[signal], nullptr);
}

void catch_kernel_crashes() { thread_local const SignalStack stack; }

void on_host_crash(bool (*action)(const HostCrash& crash)) {
  host_crash_action = action;
  [[maybe_unused]] static const auto* const for_good = new CrashHandlers;
  catch_kernel_crashes();
}

std::optional<CaughtCrash> catch_crash(const std::function<void()>& work) {
  const CrashHandlers handlers;
  catch_kernel_crashes();
  // Loads the unwinder now, while the heap is sound.
  call_stack();
  Catcher own;
  const std::unique_ptr<Catcher, void (*)(Catcher*)> armed(catcher = &own, [](Catcher* /*own*/) { catcher = nullptr; });
  if (sigsetjmp(own.landing, 1) != 0) return std::move(own.crash);
  work();
  return std::nullopt;
}

}  // namespace ascemu
