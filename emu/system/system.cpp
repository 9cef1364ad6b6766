#include "emu/system/system.h"

#include <tuple>

#include "emu/check/checker.h"
#include "emu/issue/scheduler.h"
#include "emu/system/host_faults.h"

namespace ascemu {
namespace {

thread_local System* chosen_system = nullptr;

System::Listener& no_listener() {
  static auto& none = *new System::Listener;
  return none;
}

}  // namespace

System* System::choose(System* system) { return std::exchange(chosen_system, system); }

System* System::chosen() { return chosen_system; }

System::System(const SystemOptions& options, Listener* listener)
    : options_(options),
      listener_(listener != nullptr ? *listener : no_listener()),
      addresses_(options.hides_gm),
      machine_(*options.chip, findings_) {
  addresses_.stand_for(machine_);
  machine_.print_to([this](std::string_view text) { listener_.kernel_printed(text); });
  if (!options.check) return;
  checker_ = make_checker(findings_, {.redundant_sync = options.notes_redundant_sync});
  machine_.observe(*checker_);
  machine_.observe(footprint_);
}

System::~System() = default;

Status System::serve(const std::function<void()>& call) {
  const std::lock_guard lock(mutex_);
  serving_ = std::this_thread::get_id();
  const std::unique_ptr<System, void (*)(System*)> served(this, [](System* it) { it->serving_ = std::thread::id(); });
  Status status;
  try {
    call();
  } catch (Status& failure) {
    status = std::move(failure);
  }
  if (host_findings_.take_news() && listener_.findings_changed() && status.ok()) {
    status = {Failure::BadAddress, "the call has a finding" + new_errors()};
  }
  return status;
}

void System::report(FindingKind kind, const std::string& message, const std::string& fix) {
  between_calls([&] {
    host_findings_.add({kind, Severity::Error, literal(message), literal(fix), {{host_findings_.caller()}}});
  });
}

bool System::explain_host_fault(const void* address, uintptr_t pc) {
  // A copy from or to a bad address of the host.
  if (serving_ == std::this_thread::get_id()) return false;
  const std::optional<int64_t> offset = gm_offset(address);
  bool can_go_on = false;
  between_calls([&] {
    const SiteId site = sites_.intern(call_stack(pc));
    if (offset) return host_findings_.add(explain_dereference(*offset, site, machine_.gm()));
    // Another thread may have released the guard since.
    can_go_on = !pinned_.allocation_at(address).empty();
    if (const auto guard = pinned_.release_at(address)) host_findings_.add(explain_early_access(*guard, site));
  });
  return can_go_on;
}

bool System::before_fork() {
  if (serving_ == std::this_thread::get_id()) return false;
  mutex_.lock();
  return true;
}

void System::after_fork(bool in_child) {
  // Its threads have stayed with the parent, so it cannot even be destroyed.
  if (in_child) std::ignore = scheduler_.release();
  mutex_.unlock();
}

}  // namespace ascemu
