

#include <algorithm>
#include <cstring>

#include "emu/execute/copy/stream.h"
#include "isa/model/units.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/copy/stream_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {

void stream_lines(std::byte* to, const std::byte* from, size_t bytes) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<uint8_t> tag;
  for (size_t i = 0; i < bytes; i += hn::Lanes(tag)) {
    hn::Stream(hn::LoadU(tag, reinterpret_cast<const uint8_t*>(from + i)), tag, reinterpret_cast<uint8_t*>(to + i));
  }
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {

HWY_EXPORT(stream_lines);

void copy_past_caches(std::byte* to, const std::byte* from, size_t bytes) {
  const size_t head = std::min(bytes, -reinterpret_cast<uintptr_t>(to) % kCacheLineBytes);
  const size_t lines = (bytes - head) / kCacheLineBytes * kCacheLineBytes;
  std::memcpy(to, from, head);
  std::memcpy(to + head + lines, from + head + lines, bytes - head - lines);
  HWY_DYNAMIC_DISPATCH(stream_lines)(to + head, from + head, lines);
}

}  // namespace ascemu
#endif
