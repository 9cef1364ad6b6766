// The launches of a System.

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <system_error>

#include "emu/base/mapping.h"
#include "emu/issue/crash_handler.h"
#include "emu/issue/fiber.h"
#include "emu/issue/scheduler.h"
#include "emu/report/present.h"
#include "emu/system/system.h"
#include "isa/model/insn/issue.h"

namespace ascemu {
namespace {

// Kernels find GM through one variable, so the Systems of a process take turns.
std::mutex running_launch;

Failure failure_of(LaunchEnd end, const LaunchInfo& launch) {
  const bool vector_only = launch.cube_ratio == 0;
  if (end == LaunchEnd::Fault) return vector_only ? Failure::VectorFault : Failure::Fault;
  if (end == LaunchEnd::Deadlock) return vector_only ? Failure::VectorHang : Failure::Hang;
  return end == LaunchEnd::Interrupted ? Failure::Interrupted : Failure::None;
}

// A script cannot see which of its tensors an extension has passed from the wrong device.
std::string host_pointers_in(const PackedCall& call, const DeviceAddresses& addresses) {
  std::string names;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const shim::KernelParameter& parameter = call.kernel->parameters.first[i];
    if (parameter.bytes != sizeof(void*)) continue;
    uintptr_t address = 0;
    std::memcpy(&address, call.arguments[i].data(), sizeof(address));
    auto* page = reinterpret_cast<void*>(address - address % page_bytes());
    // A number below this is more likely a size.
    if (address <= UINT32_MAX || addresses.offset_of(page) || msync(page, 1, MS_ASYNC) != 0) continue;
    names += fmt::format("{}'{}'", names.empty() ? "" : " and ", parameter.name);
  }
  return names;
}

}  // namespace

Status System::launch(PackedCall call, const LaunchConfig& config) {
  return serve([&] {
    const SiteId site = host_findings_.caller(std::move(call.stack));
    HostWork work = begin_work(config.stream, "", site);
    const Status status = run(call, config, work);
    if (status.ok()) return;
    failures_.try_emplace(work.epoch.timeline, Failed{work.epoch, status});
    Context& context = contexts_.at(streams_.at(stream_named(config.stream)).context);
    if (context.stops_on_failure) context.stopped = status;
  });
}

Status System::run(PackedCall& call, const LaunchConfig& config, HostWork& work) {
  host_findings_.expect_some();
  LaunchEnd end = LaunchEnd::Completed;
  bool in_batch_mode = false;
  try {
    PreparedLaunch launch = prepare_launch(call, config, chip(), addresses_.base());
    launch.info.site = work.site;
    if (std::string refusal = machine_.refusal_of(launch.info); !refusal.empty()) {
      throw LaunchRefusal{FindingKind::BadOperand, std::move(refusal), "correct the configuration in <<<...>>>"};
    }
    in_batch_mode = launch.in_batch_mode;
    addresses_.send_shared(work.site);
    end = run_on_cores(launch);
    addresses_.fetch_shared();
  } catch (const LaunchRefusal& refusal) {
    findings_.add({refusal.kind, Severity::Error, literal(refusal.message), literal(refusal.fix), {{work.site}}});
    listener_.launch_refused();
    return {Failure::BadArgument, refusal.message};
  }
  const LaunchInfo& info = machine_.launch();
  if (options_.check) {
    work.name = "kernel " + info.kernel;
    races_.check(work, footprint_.accesses(machine_));
    races_.check_launch(work, in_batch_mode || machine_.groups() == 1 ? std::nullopt : footprint_.barrier());
  }
  const std::string on_host =
      end == LaunchEnd::Fault && ScriptCaller::exists() ? host_pointers_in(call, addresses_) : "";
  if (!on_host.empty()) {
    findings_.add({FindingKind::BadOperand,
                   Severity::Error,
                   literal(fmt::format("kernel {} is given host memory for {}", info.kernel, on_host)),
                   "move the tensor to the device",
                   {{work.site}}});
  }
  listener_.launch_ended(end);
  if (host_findings_.take_news() && listener_.findings_changed() && end == LaunchEnd::Completed) end = LaunchEnd::Fault;
  const std::string errors = new_errors();
  if (end == LaunchEnd::Completed) return {};
  return {failure_of(end, info), fmt::format("kernel {} failed{}", info.kernel, errors)};
}

LaunchEnd System::run_on_cores(PreparedLaunch& launch) {
  const std::lock_guard turn(running_launch);
  const CrashHandlers handlers;
  ascemu_gm_base = reinterpret_cast<uintptr_t>(addresses_.base());
  const uint32_t begun = machine_.launches_begun();
  try {
    if (scheduler_ == nullptr) {
      scheduler_ = std::make_unique<Scheduler>(machine_, sites_, options_.threads, options_.schedule);
      scheduler_->after_each_round([this] { listener_.round_ended(); });
    }
    listener_.launch_begins(launch.info);
    return scheduler_->launch(std::move(launch.info), launch.body);
  } catch (const std::exception& error) {
    if (machine_.launches_begun() != begun) machine_.end_launch(LaunchEnd::Interrupted);
    // Each core has a stack, its guard and its memories.
    const std::string hint = address_space_hint((chip().cube_cores + chip().vector_units()) * 3 * Fiber::kStackBytes);
    throw LaunchRefusal{
        FindingKind::Unsupported,
        "the host has no room for this launch" + (hint.empty() ? fmt::format(": {}", error.what()) : hint), ""};
  }
}

// A line for each error that has been seen since the last call.
std::string System::new_errors() {
  std::vector<Finding> errors = findings_.list();
  std::erase_if(errors, [this](const Finding& finding) {
    if (finding.severity != Severity::Error || finding.parties.empty()) return true;
    const SiteId second = finding.parties.size() > 1 ? finding.parties[1].site : 0;
    return std::exchange(error_counts_[{finding.kind, finding.parties[0].site, second}], finding.count) ==
           finding.count;
  });
  std::string lines;
  for (const Finding& error : resolve_findings(errors, sites_)) {
    const Frame& place = sites_.stack(error.parties[0].site).place();
    lines +=
        fmt::format("\n{}:{}: {} [{}]", display_path(place.file), place.line, error.message, public_name(error.kind));
  }
  return lines;
}

void System::interrupt() {
  if (scheduler_ != nullptr) scheduler_->interrupt();
}

}  // namespace ascemu
