#include "emu/issue/crash_handler.h"

#include <ucontext.h>

#include <csignal>
#include <mutex>
#include <utility>
#include <vector>

#include "emu/issue/runner.h"

namespace ascemu {
namespace {

constexpr int kCrashSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

struct sigaction previous_actions[NSIG];
void (*host_crash_action)(int) = nullptr;

void handle_crash(int signal, siginfo_t* info, void* context) {
  if (Runner* runner = Runner::current()) {
    const mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#ifdef __aarch64__
    runner->crash({signal, info->si_addr, machine.pc, reinterpret_cast<void*>(machine.regs[29])});
#else
    runner->crash({signal, info->si_addr, static_cast<uintptr_t>(machine.gregs[REG_RIP]),
                   reinterpret_cast<void*>(machine.gregs[REG_RBP])});
#endif
  }
  sigaction(signal, &previous_actions[signal], nullptr);
  if (const auto action = std::exchange(host_crash_action, nullptr)) action(signal);
  raise(signal);
}

void install_crash_handler() {
  static std::once_flag once;
  std::call_once(once, [] {
    struct sigaction action = {};
    action.sa_sigaction = handle_crash;
    // The handler leaves by a context switch, so the signal must not stay blocked.
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (const int signal : kCrashSignals) sigaction(signal, &action, &previous_actions[signal]);
  });
}

// Lets the handler run after a stack overflow.
class SignalStack {
 public:
  SignalStack() {
    const stack_t stack{bytes_.data(), 0, bytes_.size()};
    sigaltstack(&stack, nullptr);
  }
  ~SignalStack() {
    const stack_t none{nullptr, SS_DISABLE, 0};
    sigaltstack(&none, nullptr);
  }

 private:
  std::vector<std::byte> bytes_ = std::vector<std::byte>(256_KiB);
};

}  // namespace

void catch_kernel_crashes() {
  thread_local const SignalStack stack;
  install_crash_handler();
}

void on_host_crash(void (*action)(int signal)) {
  host_crash_action = action;
  catch_kernel_crashes();
}

}  // namespace ascemu
