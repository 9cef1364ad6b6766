#include "isa/host/embedding.h"

#include "emu/api/current.h"
#include "emu/api/embedded.h"
#include "emu/base/exit_status.h"

namespace {

// No exception may reach a host in another language.
void record_failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    ascemu::api::failure(ACL_ERROR_INVALID_PARAM, error.what());
  }
}

}  // namespace

AscemuSystem* ascemu_open(const char* options) {
  AscemuSystem* system = nullptr;
  record_failure_of([&] {
    const ascemu::RunOptions read = ascemu::run_options_from(options != nullptr ? options : "");
    ascemu::start_report(read.report, "ascemu_close was never called");
    system = new AscemuSystem(read);
    static_cast<void>(system->run.system().set_default_device(0));
  });
  return system;
}

void ascemu_use(AscemuSystem* system) { ascemu::System::choose(system != nullptr ? &system->run.system() : nullptr); }

int ascemu_close(AscemuSystem* system) {
  using namespace ascemu;
  if (system == nullptr) return kExitClean;
  if (System::chosen() == &system->run.system()) System::choose(nullptr);
  int status = kExitBadInput;
  record_failure_of([&] {
    const std::unique_ptr<AscemuSystem> closed(system);
    bool written = closed->run.finish();
    const int verdict = closed->run.fails() ? kExitFinding : kExitClean;
    if (!closed->report.empty()) written &= write_report(closed->report, closed->journal.report(verdict));
    if (written || verdict == kExitFinding) status = verdict;
  });
  return status;
}

int64_t ascemu_failures(AscemuSystem* system) {
  int64_t count = -1;
  record_failure_of([&] { count = static_cast<int64_t>(run_of(system).failure_count()); });
  return count;
}

const char* ascemu_report(AscemuSystem* system) {
  thread_local std::unique_ptr<std::string> text;
  text.reset();
  record_failure_of([&] { text = std::make_unique<std::string>(run_of(system).report_so_far()); });
  return text != nullptr ? text->c_str() : nullptr;
}

const char* ascemu_take_findings(AscemuSystem* system) {
  thread_local std::unique_ptr<std::string> text;
  text.reset();
  record_failure_of([&] { text = std::make_unique<std::string>(run_of(system).take_findings()); });
  return text != nullptr && !text->empty() ? text->c_str() : nullptr;
}

int ascemu_record(AscemuSystem* system, const char* file) {
  int status = ascemu::kExitBadInput;
  record_failure_of([&] {
    run_of(system).record_to(file != nullptr ? file : "");
    status = ascemu::kExitClean;
  });
  return status;
}
