#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "emu/issue/fiber.h"
#include "isa/model/insn/simt/thread.h"

namespace ascemu {

// What the threads of one block need while they run: stacks, and room for their log. Few blocks run at once, so crews
// are shared, and their memory stays in the host's cache.
class Crew {
 public:
  // Runs one thread after another, for as long as each comes to its end without giving way.
  struct Worker {
    explicit Worker(std::span<std::byte> stack) : fiber(stack), stack(stack) {}

    Fiber fiber;
    std::span<std::byte> stack;
    // The frame above those of the thread, and the lowest one while it is paused.
    const std::byte* outermost = nullptr;
    const std::byte* innermost = nullptr;

    // From inside. With no `next`, the block's own stack goes on.
    void pass_to(Worker* next) {
      if (next != this) next != nullptr ? fiber.hand_over(next->fiber) : fiber.pause();
    }
  };
  // Returns the worker that is to go on, if any.
  using Work = std::function<Worker*(Worker&)>;

  // So much of a stack is kept for the emulator and the C library.
  static constexpr size_t kReservedStackBytes = 24_KiB;

  Crew();

  static std::unique_ptr<Crew> hire(Work work);
  // All its workers are idle.
  static void release(std::unique_ptr<Crew> crew);

  // An idle one, which calls `work` each time that it is resumed.
  Worker& take();
  void give_back(Worker& worker) { idle_.push_back(&worker); }
  std::vector<uint64_t>& log_room() { return log_room_; }

 private:
  Mapping stacks_;
  std::deque<Worker> workers_;
  std::vector<Worker*> idle_;
  Work work_;
  std::vector<uint64_t> log_room_;
};

}  // namespace ascemu
