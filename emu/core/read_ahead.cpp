#include "emu/core/read_ahead.h"

#include <algorithm>
#include <cstdlib>

#include "isa/base/units.h"

namespace ascemu {

void ReadAhead::note_load(const std::byte* from, const Tile& tile) {
  // Enough for cores that take tiles in turn.
  constexpr int64_t kFarthestTiles = 128;
  const auto address = reinterpret_cast<intptr_t>(from);
  int64_t nearest = kFarthestTiles * std::max(tile.row_bytes, tile.rows * tile.pitch);
  Stream* stream = nullptr;
  for (Stream& other : streams_) {
    if (std::abs(address - other.last) > nearest || other.tile != tile) continue;
    nearest = std::abs(address - other.last);
    stream = &other;
  }
  if (stream == nullptr) {
    streams_[oldest_++ % streams_.size()] = {tile, address};
    return;
  }
  const int64_t jump = address - stream->last;
  // The jump at the end of an inner loop does not come twice running.
  const int64_t stride = stream->stride == 0 || jump == stream->last_jump ? jump : stream->stride;
  *stream = {
      tile, address, jump, stride, address + stride, address + stride + tile.row_bytes, stride != 0 ? tile.rows : 0};
  busy_ = true;
}

void ReadAhead::ask_for_lines() {
  // Of each stream. More would stall the host, once it has all the misses that it can hold.
  constexpr int64_t kLines = 10;
  busy_ = false;
  for (Stream& stream : streams_) {
    for (int64_t left = kLines * kCacheLineBytes; left > 0 && stream.rows_left > 0;) {
      busy_ = true;
      const int64_t stop = std::min(stream.next + left, stream.row_end);
      left -= stop - stream.next;
      int64_t line = stream.next;
      for (; line < stop; line += kCacheLineBytes) __builtin_prefetch(reinterpret_cast<const void*>(line), 0, 0);
      stream.next = line;
      if (line < stream.row_end) break;
      --stream.rows_left;
      stream.row_end += stream.tile.pitch;
      stream.next = stream.row_end - stream.tile.row_bytes;
    }
  }
}

}  // namespace ascemu
