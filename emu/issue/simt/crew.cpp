#include "emu/issue/simt/crew.h"

#include <mutex>
#include <new>

namespace ascemu {
namespace {

// No multiple of a page, or the tops of all stacks would compete for the same few lines of the host's cache. There is
// no guard page, since the system allows too few; the threads' code tests its depth.
constexpr size_t kThreadStackBytes = 64_KiB + 5 * 64;

struct IdleCrews {
  std::mutex mutex;
  std::vector<std::unique_ptr<Crew>> crews;
};

IdleCrews& idle_crews() {
  static IdleCrews idle;
  return idle;
}

}  // namespace

Crew::Crew() : stacks_(kMostSimtThreads * kThreadStackBytes) {
  if (!stacks_.open(0, stacks_.size())) throw std::bad_alloc();
}

std::unique_ptr<Crew> Crew::hire(Work work) {
  IdleCrews& idle = idle_crews();
  const std::lock_guard lock(idle.mutex);
  if (idle.crews.empty()) idle.crews.push_back(std::make_unique<Crew>());
  std::unique_ptr<Crew> crew = std::move(idle.crews.back());
  idle.crews.pop_back();
  crew->work_ = std::move(work);
  return crew;
}

void Crew::release(std::unique_ptr<Crew> crew) {
  constexpr size_t kMostKept = 2;
  IdleCrews& idle = idle_crews();
  const std::lock_guard lock(idle.mutex);
  if (idle.crews.size() < kMostKept) idle.crews.push_back(std::move(crew));
}

Crew::Worker& Crew::take() {
  if (!idle_.empty()) {
    Worker& worker = *idle_.back();
    idle_.pop_back();
    return worker;
  }
  Worker& worker =
      workers_.emplace_back(std::span(stacks_.data() + workers_.size() * kThreadStackBytes, kThreadStackBytes));
  worker.fiber.start([this, &worker] {
    while (true) worker.pass_to(work_(worker));
  });
  return worker;
}

}  // namespace ascemu
