#include "emu/issue/dispatcher.h"

#include <bit>

namespace ascemu {

void Dispatcher::begin_launch(Core& core, Schedule schedule) {
  core_ = &core;
  order_ = PipeOrder(schedule, core.slot());
  doubts_.clear();
  verdicts_.clear();
}

[[gnu::noinline]] void Dispatcher::work_off_queues(Pipe newest) {
  drain(Pipe::S);
  shorten(newest, kLongestQueue);
  while (const std::optional<Pipe> next = order_.unforced(*core_)) advance(*next);
}

void Dispatcher::shorten(Pipe pipe, size_t length) {
  while (core_->queue(pipe).size() > length) {
    const std::optional<Pipe> next = order_.forced(*core_);
    next ? advance(*next) : thread_.pause(CoreThread::State::Blocked);
  }
}

void Dispatcher::advance(Pipe pipe) {
  const Queued& head = core_->queue(pipe).front();
  prepare(head.touched, {nullptr, head.site, pipe, head.index});
  if (!core_->advance(pipe)) thread_.halt();
  issue_verdicts();
}

void Dispatcher::flush() {
  while (const std::optional<Pipe> next = order_.forced(*core_)) advance(*next);
}

void Dispatcher::drain_all() {
  for (flush(); !core_->drained(); flush()) thread_.pause(CoreThread::State::Blocked);
}

// A site stays in doubt only while its reads race or see new writes, so it is tried ever more seldom.
[[gnu::noinline]] void Dispatcher::stand_trial(const PendingRead& read) {
  constexpr uint64_t kFirstTrials = 4;
  const uint64_t doubts = ++doubts_[read.site];
  if (doubts > kFirstTrials && !std::has_single_bit(doubts)) return;
  on_trial_ = read;
  thread_.pause(CoreThread::State::WantsTrial);
  verdicts_.emplace_back(read.site, verdict_);
  issue_verdicts();
}

void Dispatcher::issue_verdicts() {
  if (verdicts_.empty() || !core_->queue(Pipe::S).empty()) return;
  for (const auto& [site, verdict] : verdicts_) {
    Decoded marker{Insn::of(verdict), site};
    core_->execute(marker);
  }
  verdicts_.clear();
}

}  // namespace ascemu
