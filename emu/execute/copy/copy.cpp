#include "isa/model/insn/copy/copy.h"

#include <algorithm>
#include <cstring>

#include "emu/execute/convert.h"
#include "emu/execute/copy/atomic.h"
#include "emu/execute/copy/stream.h"
#include "emu/execute/define_kind.h"
#include "isa/model/insn/copy/grid.h"
#include "isa/model/insn/copy/nd2nz.h"
#include "isa/model/insn/copy/scalar_atomic.h"

namespace ascemu {
namespace {

void repeat_element(std::byte* to, int64_t bytes, const void* element, size_t element_bytes) {
  const auto* pattern = static_cast<const std::byte*>(element);
  size_t next = 0;
  for (int64_t i = 0; i < bytes; ++i) {
    to[i] = pattern[next];
    if (++next == element_bytes) next = 0;
  }
}

// Strides are often powers of two, which a cache holds badly, so this finishes each line of the destination at once.
template <int64_t kRows>
void cut_rows_into_blocks(const Nd2NzCopy& copy, std::byte* dst, const std::byte* src) {
  const int64_t src_row = copy.src_row_pitch, dst_row = copy.dst_row_pitch(), dst_column = copy.dst_column_pitch();
  int64_t left = copy.row_bytes;
  for (; left >= kBlockBytes; left -= kBlockBytes, src += kBlockBytes, dst += dst_column) {
    for (int64_t row = 0; row < kRows; ++row) {
      __builtin_prefetch(src + (row + kRows) * src_row);
      std::memcpy(dst + row * dst_row, src + row * src_row, kBlockBytes);
    }
  }
  for (int64_t row = 0; left > 0 && row < kRows; ++row) {
    std::memset(dst + row * dst_row, 0, kBlockBytes);
    std::memcpy(dst + row * dst_row, src + row * src_row, left);
  }
}

void copy_piecemeal(const Nd2NzCopy& copy, ExecContext& context) {
  for (int64_t matrix = 0; matrix < copy.matrices; ++matrix) {
    if (copy.short_row_bytes != 0) std::memset(context.at(copy.dst_of(matrix, 0)), 0, copy.short_matrix_bytes());
    for (int64_t row = 0; copy.short_row_bytes == 0 && row < copy.rows; ++row) {
      std::memset(context.at(copy.dst_of(matrix, row) + (copy.columns() - 1) * copy.dst_column_pitch()), 0,
                  kBlockBytes);
    }
  }
  copy.for_each_piece([&context](const Ref& to, const Ref& from, int64_t bytes) {
    bytes == 2 ? std::memcpy(context.at(to), context.at(from), 2)
               : std::memcpy(context.at(to), context.at(from), bytes);
  });
}

}  // namespace

void execute(const BurstCopy& copy, ExecContext& context) {
  if (copy.empty()) return;
  const bool adjacent = copy.dst_pitch == copy.bytes && copy.src_pitch == copy.bytes;
  const uint32_t runs = adjacent ? 1 : copy.count;
  const size_t bytes = size_t{copy.bytes} * (adjacent ? copy.count : 1);
  if (copy.src.space == Space::GM && runs == 1 && context.gm_is_large())
    context.read_ahead().note_load(context.at(copy.src), bytes);
  for (uint32_t run = 0; run < runs; ++run) {
    if (copy.atomic.on()) {
      store_to_gm(copy.atomic, context.at(copy.dst_of(run)), context.at(copy.src_of(run)), bytes);
    } else if (copy.dst.space == Space::GM && bytes >= 4_KiB && context.gm_is_large()) {
      copy_past_caches(context.at(copy.dst_of(run)), context.at(copy.src_of(run)), bytes);
    } else {
      std::memmove(context.at(copy.dst_of(run)), context.at(copy.src_of(run)), bytes);
    }
  }
}

void execute(const PaddedCopy& copy, ExecContext& context) {
  if (copy.empty()) return;
  if (copy.compact) {
    execute(copy.side_by_side(), context);
    return repeat_element(context.at(copy.dst + copy.compact_bytes()), copy.compact_tail_bytes(), &copy.pad_value,
                          copy.element_bytes);
  }
  const int64_t tail_bytes = copy.tail_bytes();
  const size_t fill_bytes = copy.padded() ? copy.element_bytes : std::min<size_t>(copy.element_bytes, copy.bytes);
  for (uint32_t burst = 0; burst < copy.count; ++burst) {
    std::byte* data = context.at(copy.dst_of(burst)) + copy.left_bytes;
    std::memcpy(data, context.at(copy.src_of(burst)), copy.bytes);
    const void* fill = copy.padded() ? static_cast<const void*>(&copy.pad_value) : data;
    repeat_element(data - copy.left_bytes, copy.left_bytes, fill, fill_bytes);
    repeat_element(data + copy.bytes, tail_bytes, fill, fill_bytes);
  }
}

void execute(const Nd2NzCopy& copy, ExecContext& context) {
  if (copy.empty()) return;
  if (copy.transposed_bytes != 0 || copy.short_row_bytes != 0) return copy_piecemeal(copy, context);
  constexpr int64_t kBand = 4;
  for (int64_t matrix = 0; matrix < copy.matrices; ++matrix) {
    int64_t row = 0;
    for (; row + kBand <= copy.rows; row += kBand) {
      cut_rows_into_blocks<kBand>(copy, context.at(copy.dst_of(matrix, row)), context.at(copy.src_of(matrix, row)));
    }
    for (; row < copy.rows; ++row) {
      cut_rows_into_blocks<1>(copy, context.at(copy.dst_of(matrix, row)), context.at(copy.src_of(matrix, row)));
    }
  }
}

void execute(const WideningCopy& copy, ExecContext& context) {
  if (copy.empty()) return;
  for (uint32_t burst = 0; burst < copy.count; ++burst) {
    widen(copy.type, context.at(copy.src_of(burst)), context.at<float>(copy.dst_of(burst)), copy.bytes / 2);
  }
}

void execute(const GridCopy& copy, ExecContext& context) {
  copy.for_each_run([&](const Ref& to, const Ref* from, int64_t bytes) {
    std::memcpy(context.at(to), from != nullptr ? static_cast<const void*>(context.at(*from)) : &copy.pad_value, bytes);
  });
}

void execute(const ScalarAtomic& atomic, ExecContext& context) {
  const uint64_t old = atomic.held(context);
  const uint64_t updated = atomic.updated(old);
  std::memcpy(context.at(atomic.at), &updated, atomic.bytes);
  std::memcpy(context.at(ScalarAtomic::kOldValue), &old, atomic.bytes);
}

ASCEMU_DEFINE_KIND(ScalarAtomic);
ASCEMU_DEFINE_KIND(GridCopy);
ASCEMU_DEFINE_KIND(BurstCopy);
ASCEMU_DEFINE_KIND(PaddedCopy);
ASCEMU_DEFINE_KIND(Nd2NzCopy);
ASCEMU_DEFINE_KIND(WideningCopy);

}  // namespace ascemu
