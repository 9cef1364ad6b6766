#include "emu/issue/simt/thread_block.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "emu/execute/simt/arithmetic.h"

namespace ascemu {

void ThreadBlock::begin_launch(Schedule schedule, uint32_t core) {
  schedule_ = schedule;
  if (schedule.kind == Schedule::Kind::Random) random_.seed(schedule.seed * kMaxBlocks + core);
  // One that a fault has left in the middle of its threads.
  crew_.reset();
  running_ = nullptr;
  stopped_ = false;
}

void ThreadBlock::start(SimtEntry entry) {
  entry_ = entry;
  crew_ = Crew::hire([this](Crew::Worker& worker) { return work(worker); });
  threads_.clear();
  for (uint32_t z = 0; z < state_.block_size.z; ++z) {
    for (uint32_t y = 0; y < state_.block_size.y; ++y) {
      for (uint32_t x = 0; x < state_.block_size.x; ++x) threads_.push_back({.index = {x, y, z}});
    }
  }
  state_.threads = threads_.size();
  order_.resize(threads_.size());
  std::iota(order_.begin(), order_.end(), 0);
  if (schedule_.kind == Schedule::Kind::Late) std::ranges::reverse(order_);
  if (schedule_.kind == Schedule::Kind::Random) std::ranges::shuffle(order_, random_);
  warps_ = {};
  queue_begin_ = queue_end_ = ended_ = 0;
  for (const uint32_t thread : order_) make_runnable(thread);
}

void ThreadBlock::make_runnable(uint32_t thread) {
  ++warps_[thread / kWarpThreads].runnable;
  enqueue(thread);
}

[[gnu::always_inline]] inline Crew::Worker* ThreadBlock::begin_stint() {
  if (!has_runnable() || log_.is_full()) return nullptr;
  state_.thread = queue_[queue_begin_++ % kMostSimtThreads];
  running_ = &threads_[state_.thread];
  if (running_->worker == nullptr) running_->worker = &crew_->take();
  state_.thread_index = running_->index;
  state_.stack_limit = reinterpret_cast<uintptr_t>(running_->worker->stack.data()) + Crew::kReservedStackBytes;
  log_.begin_stint();
  // The stacks of all threads are too many for the host's nearest cache.
  if (const Crew::Worker* next = has_runnable() ? threads_[queue_[queue_begin_ % kMostSimtThreads]].worker : nullptr) {
    for (const int offset : {-64, 0, 64})
      __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<intptr_t>(next->innermost) + offset));
  }
  return running_->worker;
}

PhaseEnd ThreadBlock::run() {
  if (Crew::Worker* first = begin_stint()) first->fiber.resume();
  running_ = nullptr;
  if (has_runnable() || stopped_) return PhaseEnd::Cut;
  if (ended_ == threads_.size()) return PhaseEnd::Function;
  for (const uint32_t thread : order_) {
    if (std::exchange(threads_[thread].at_barrier, false)) make_runnable(thread);
  }
  return PhaseEnd::Barrier;
}

[[gnu::noinline]] Crew::Worker* ThreadBlock::work(Crew::Worker& worker) {
  worker.outermost = static_cast<const std::byte*>(__builtin_frame_address(0));
  Crew::Worker* next = &worker;
  while (next == &worker) {
    entry_();
    log_.end_stint(state_.thread);
    running_->worker = nullptr;
    ++ended_;
    hold_up();
    crew_->give_back(worker);
    next = begin_stint();
  }
  return next;
}

[[gnu::noinline]] void ThreadBlock::leave() {
  log_.end_stint(state_.thread);
  Crew::Worker& worker = *running_->worker;
  worker.innermost = static_cast<const std::byte*>(__builtin_frame_address(0));
  worker.pass_to(begin_stint());
}

// These save every register on the stack, where hash_state can see it.
[[gnu::noinline]] void ThreadBlock::give_way() {
  __builtin_unwind_init();
  enqueue(state_.thread);
  leave();
  asm volatile("");  // No tail call, which would restore them first.
}

[[gnu::noinline]] void ThreadBlock::meet_block() {
  __builtin_unwind_init();
  running_->at_barrier = true;
  hold_up();
  leave();
  asm volatile("");
}

[[gnu::noinline]] uint64_t ThreadBlock::meet_warp(uint32_t order, WarpOp op, DType type, uint32_t source_lane,
                                                  uint64_t value) {
  __builtin_unwind_init();
  running_->call = {order, op, type, source_lane, value};
  warps_[state_.thread / kWarpThreads].waiting |= uint32_t{1} << state_.thread % kWarpThreads;
  hold_up();
  leave();
  return running_->call.value;
}

void ThreadBlock::stop() {
  stopped_ = true;
  log_.cut();
  leave();
  __builtin_unreachable();
}

// Once no lane can run, those that are furthest back in the code go on, and so may catch up with the others.
void ThreadBlock::hold_up() {
  const uint32_t first = state_.thread / kWarpThreads * kWarpThreads;
  Warp& warp = warps_[first / kWarpThreads];
  if (--warp.runnable != 0 || warp.waiting == 0) return;
  const std::span<Thread> lanes = std::span(threads_).subspan(first);
  uint32_t order = UINT32_MAX;
  uint32_t active = 0;
  for (uint32_t rest = warp.waiting; rest != 0; rest &= rest - 1) {
    const uint32_t own = lanes[std::countr_zero(rest)].call.order;
    if (own < order) active = 0;
    if (own <= order) active |= rest & (0 - rest);
    order = std::min(order, own);
  }
  exchange(lanes, active);
  warp.waiting &= ~active;
  for (; active != 0; active &= active - 1) make_runnable(first + std::countr_zero(active));
}

void ThreadBlock::exchange(std::span<Thread> lanes, uint32_t active) {
  const WarpCall call = lanes[std::countr_zero(active)].call;
  if (call.op == WarpOp::Converge) return;
  const auto is_active = [](uint32_t set, uint32_t lane) { return (set >> lane & 1) != 0; };
  // An inactive lane gives what memory holds before it is written.
  std::array<uint64_t, kWarpThreads> given;
  std::ranges::fill(std::as_writable_bytes(std::span(given)), kPoisonByte);
  uint32_t ballot = 0;
  for (uint32_t lane = 0; lane < kWarpThreads; ++lane) {
    if (!is_active(active, lane)) continue;
    given[lane] = lanes[lane].call.value;
    ballot |= given[lane] != 0 ? uint32_t{1} << lane : 0;
  }
  if (call.op == WarpOp::Ballot) given[0] = ballot;
  if (call.op != WarpOp::Ballot && call.op != WarpOp::Shuffle) {
    const SimtAtomic op = call.op == WarpOp::ReduceAdd   ? SimtAtomic::Add
                          : call.op == WarpOp::ReduceMax ? SimtAtomic::Max
                                                         : SimtAtomic::Min;
    // As a tree: each lane takes in the one 16 above it, then 8, and so on.
    for (uint32_t distance = kWarpThreads / 2, filled = active; distance > 0;
         filled |= filled >> distance, distance /= 2) {
      for (uint32_t lane = 0; lane < distance; ++lane) {
        if (!is_active(filled, lane + distance)) continue;
        const uint64_t other = given[lane + distance];
        given[lane] =
            is_active(filled, lane) ? atomic_result(op, call.type, bytes_of(call.type), given[lane], other, 0) : other;
      }
    }
  }
  for (uint32_t lane = 0; lane < kWarpThreads; ++lane) {
    if (is_active(active, lane)) lanes[lane].call.value = given[lanes[lane].call.source_lane % kWarpThreads];
  }
}

uint64_t ThreadBlock::hash_state() const {
  uint64_t hash = 0;
  for (uint32_t i = queue_begin_; i != queue_end_; ++i) hash = hash * 31 + queue_[i % kMostSimtThreads];
  for (const Thread& thread : threads_) {
    if (thread.worker == nullptr) continue;
    const Crew::Worker& worker = *thread.worker;
    hash = XXH3_64bits_withSeed(worker.innermost, worker.outermost - worker.innermost, hash + thread.call.value);
  }
  return hash;
}

}  // namespace ascemu
