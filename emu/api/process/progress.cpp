#include "emu/api/process/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <utility>

#include "emu/machine/core.h"

namespace ascemu {
namespace {

constexpr std::chrono::seconds kQuietTime{2};
constexpr std::chrono::milliseconds kRefreshTime{250};
constexpr const char* kEraseLine = "\r\x1b[K";

// A block is done once every core of its group has left it.
uint32_t blocks_done(const Machine& machine) {
  std::vector<uint32_t> by_group(machine.groups(), UINT32_MAX);
  for (const Core* core : machine.cores()) {
    uint32_t& done = by_group[machine.group_of(core->slot())];
    done = std::min(done, core->block() / machine.groups() + (core->in_block() ? 0 : 1));
  }
  return std::accumulate(by_group.begin(), by_group.end(), 0U);
}

}  // namespace

ProgressLine::ProgressLine() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressLine::begin_launch() {
  started_ = Clock::now();
  due_ = started_ + kQuietTime;
}

void ProgressLine::update(const Machine& machine) {
  if (!on_terminal_ || Clock::now() < due_) return;
  due_ = Clock::now() + kRefreshTime;
  shown_ = true;
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - started_).count();
  // Short enough for 80 columns, since a line that wraps cannot be erased.
  fmt::print(stderr, "{}{:.22}: {} s, {} of {} blocks done, {:.1f}M instructions", kEraseLine, machine.launch().kernel,
             seconds, blocks_done(machine), machine.launch().blocks, static_cast<double>(machine.executed()) / 1e6);
}

void ProgressLine::erase() {
  if (std::exchange(shown_, false)) std::fputs(kEraseLine, stderr);
}

}  // namespace ascemu
