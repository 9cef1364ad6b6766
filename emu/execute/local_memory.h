#pragma once

#include <utility>
#include <vector>

#include "emu/execute/context.h"

namespace ascemu {

// What on-chip memory holds before it is written: not zero, and a finite number in every type.
inline constexpr std::byte kPoisonByte{0xcd};

// One core's on-chip memories, and its view of GM. A copy has memories of its own.
class LocalMemory : public ExecContext {
 public:
  LocalMemory(const Generation& generation, CoreKind kind, std::byte* gm);
  LocalMemory(const LocalMemory& other);
  LocalMemory& operator=(const LocalMemory& other);
  ~LocalMemory() = default;

  // 0 for GM and for a memory that this core lacks.
  int64_t size(Space space) const { return sizes_[space]; }
  // The same, but the memories of other cores that this one can write count too.
  int64_t reach(Space space) const {
    return !is_peer(space) ? sizes_[space] : bases_[space] != nullptr ? generation_->bytes[space] : 0;
  }
  // Null takes the link away.
  void link(Space peer, LocalMemory* owner) {
    bases_[peer] = owner != nullptr ? owner->bases_[home_of(peer)] : nullptr;
  }
  // All of its memories, for a snapshot that keeps them by itself. Assigning from one without them changes no byte.
  std::span<std::byte> storage() { return std::as_writable_bytes(std::span(storage_)); }
  // Returns copy(), during which it has none.
  template <class Copy>
  auto without_storage(Copy&& copy) {
    std::vector<Line> own = std::exchange(storage_, {});
    auto result = copy();
    storage_ = std::move(own);
    return result;
  }
  // Most kernels use little or none of WORK, so it gets its first contents, and its pages, only as far as it is
  // reached.
  void open_work(int64_t end) {
    if (end + kRepeatBytes > work_opened_) open_more_work(end);
  }
  void open_work(const Footprint& touched) {
    for (const Access& access : touched) {
      if (access.at.space == Space::WORK) open_work(access.end());
    }
  }
  void set_payload(std::span<const std::byte> payload) { payload_ = payload; }

 private:
  struct alignas(kCacheLineBytes) Line {
    // Leaves the bytes untouched.
    Line() {}

    std::byte bytes[kCacheLineBytes];
  };

  void point_at_storage();
  void open_more_work(int64_t end);

  EnumArray<Space, int64_t> sizes_;
  std::vector<Line> storage_;
  int64_t work_opened_ = 0;
};

}  // namespace ascemu
