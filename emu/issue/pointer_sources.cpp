#include "emu/issue/pointer_sources.h"

#include <algorithm>

#include "isa/model/no_buffer.h"

namespace ascemu {
namespace {

bool buffer_holds(StepBuffer buffer, uint32_t address) { return address >= buffer.begin && address < buffer.end; }

StepBuffer hull_of_buffers(StepBuffer hull, StepBuffer more) {
  return hull.end == 0 ? more : StepBuffer{std::min(hull.begin, more.begin), std::max(hull.end, more.end)};
}

}  // namespace

void PointerSources::clear() {
  buffers_.clear();
  unbounded_ = {};
}

void PointerSources::add(const Ref& tensor, uint32_t bytes) {
  // Keeps the searches short for a kernel that lays out new buffers for every tile.
  constexpr size_t kMostBuffers = 256;
  if (tensor.space != Space::UB || tensor.buffer_begin == kNoBuffer) return;
  const StepBuffer buffer{tensor.buffer_begin, tensor.buffer_end};
  const auto is_same = [&](StepBuffer known) { return known.begin == buffer.begin && known.end == buffer.end; };
  if (buffer.end == 0) {
    const auto begin = static_cast<uint32_t>(std::clamp<int64_t>(tensor.offset, 0, kLocalPointerLimit));
    unbounded_ = hull_of_buffers(unbounded_, {begin, begin + std::clamp<uint32_t>(bytes, 1, kLocalPointerLimit)});
  } else if (std::ranges::none_of(buffers_, is_same)) {
    if (buffers_.size() == kMostBuffers) buffers_.erase(buffers_.begin());
    buffers_.push_back(buffer);
  }
}

StepBuffer PointerSources::buffer_of(uint32_t address) const {
  StepBuffer hull;
  if (buffer_holds(unbounded_, address)) return hull;
  for (const StepBuffer buffer : buffers_) {
    if (buffer_holds(buffer, address)) hull = hull_of_buffers(hull, buffer);
  }
  return hull;
}

}  // namespace ascemu
