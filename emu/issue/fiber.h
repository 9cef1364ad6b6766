#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "emu/base/mapping.h"

namespace ascemu {

// A function with a stack of its own, which can pause and go on later, on any thread. One that is left paused is
// abandoned without unwinding, since a kernel's destructors would issue instructions.
class Fiber {
 public:
  static constexpr size_t kStackBytes = size_t{8} << 20;

  Fiber();
  // On a stack that it does not own, and that has no guard.
  explicit Fiber(std::span<std::byte> stack);
  ~Fiber();

  void start(std::function<void()> body);
  // From outside: runs until the body pauses or returns.
  void resume();
  // From inside, or from a signal handler that interrupted it.
  void pause();
  // From inside: pauses, and lets `next` run in its place. Whoever resumed this one goes on when that pauses.
  void hand_over(Fiber& next);
  // From outside.
  void abandon();

  // Whether a fault at this address means that the stack has overflowed.
  bool guards(const void* address) const;

 private:
  struct Contexts;

  std::optional<Mapping> own_stack_;
  std::span<std::byte> stack_;
  std::unique_ptr<Contexts> contexts_;
};

}  // namespace ascemu
