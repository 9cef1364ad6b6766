#pragma once

#include <cstddef>
#include <span>
#include <utility>

#ifdef ASCEMU_SANITIZE
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#include <sanitizer/tsan_interface.h>
#define ASCEMU_SANITIZES(what) __has_feature(what##_sanitizer)
#else
#define ASCEMU_SANITIZES(what) 0
#endif

namespace ascemu {

// Tells a sanitizer, if the build has one, how control passes between a fiber and the thread that resumes it.
class StackSwitches {
 public:
#if ASCEMU_SANITIZES(address)
  void start(std::span<std::byte> stack) { stack_ = stack; }
  // Its frames are left poisoned, and what they own is given up on purpose.
  void abandon() {
    __asan_unpoison_memory_region(stack_.data(), stack_.size());
    const auto* top = reinterpret_cast<void* const*>(stack_.data() + stack_.size());
    for (; paused_at_ != nullptr && paused_at_ < top; ++paused_at_) __lsan_ignore_object(*paused_at_);
  }
  void entering() { __sanitizer_start_switch_fiber(nullptr, stack_.data(), stack_.size()); }
  void entered() {
    std::exchange(takes_over_, false) ? left() : __sanitizer_finish_switch_fiber(nullptr, &outer_stack_, &outer_bytes_);
  }
  void handing_over(StackSwitches& next) {
    paused_at_ = static_cast<void* const*>(__builtin_frame_address(0));
    next.outer_stack_ = outer_stack_;
    next.outer_bytes_ = outer_bytes_;
    next.takes_over_ = true;
    next.entering();
  }
  void leaving() {
    // After a crash, this frame is on the signal stack.
    const auto* frame = static_cast<const std::byte*>(__builtin_frame_address(0));
    const bool on_stack = frame >= stack_.data() && frame < stack_.data() + stack_.size();
    paused_at_ = reinterpret_cast<void* const*>(on_stack ? frame : stack_.data());
    __sanitizer_start_switch_fiber(nullptr, outer_stack_, outer_bytes_);
  }
  static void left() { __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr); }

 private:
  std::span<std::byte> stack_;
  void* const* paused_at_ = nullptr;
  const void* outer_stack_ = nullptr;
  size_t outer_bytes_ = 0;
  bool takes_over_ = false;
#elif ASCEMU_SANITIZES(thread)
  void start(std::span<std::byte> /*stack*/) { inside_ = __tsan_create_fiber(0); }
  void abandon() {
    if (inside_ != nullptr) __tsan_destroy_fiber(inside_);
    inside_ = nullptr;
  }
  // Inlined, since a function would be entered on one stack and left on the other.
  [[gnu::always_inline]] void entering() {
    outside_ = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(inside_, 0);
  }
  static void entered() {}
  [[gnu::always_inline]] void handing_over(StackSwitches& next) const {
    next.outside_ = outside_;
    __tsan_switch_to_fiber(next.inside_, 0);
  }
  [[gnu::always_inline]] void leaving() { __tsan_switch_to_fiber(outside_, 0); }
  static void left() {}

 private:
  void* inside_ = nullptr;
  void* outside_ = nullptr;
#else
  void start(std::span<std::byte> /*stack*/) {}
  void abandon() {}
  void entering() {}
  void entered() {}
  void handing_over(StackSwitches& /*next*/) {}
  void leaving() {}
  void left() {}
#endif
};

}  // namespace ascemu
