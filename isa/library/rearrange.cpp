#include "isa/library/rearrange.h"

#include <algorithm>
#include <array>

#include "isa/library/moves.h"
#include "isa/library/tiles.h"

namespace ascemu::library {
namespace {

// The side of a fractal, and the channels in a C0 block.
constexpr int64_t kFractalSide = kFractalRows;

// The positions of some elements of dst, taken apart from the last axis on.
class Positions {
 public:
  explicit Positions(const Matrix& index) : rest_(index) {}

  Matrix next(int64_t size) { return split_off(rest_, size); }
  const Matrix& rest() const { return rest_; }

  // Where `coordinate` is not in [0, limit), dst has padding.
  void keep_within(const Matrix& coordinate, int64_t limit) {
    const Matrix margin = min(coordinate + 1.F, static_cast<float>(limit) - coordinate);
    margin_ = margin_ ? min(*margin_, margin) : margin;
  }
  const std::optional<Matrix>& margin() const { return margin_; }

 private:
  Matrix rest_;
  std::optional<Matrix> margin_;
};

// The index of element `inner` of group `outer`.
Matrix joined(const Matrix& outer, int64_t size, const Matrix& inner) {
  return outer * static_cast<float>(size) + inner;
}

void gather_all(Call& call, const Move& move, int64_t dst_count, int64_t src_count,
                const std::function<Matrix(Positions&)>& source_index, uint64_t padding = 0) {
  call.require(bits_of(move.src.type) >= 8 && (bits_of(move.src.type) < 64 || call.on_registers()),
               "this chip does not move elements of that size");
  const Matrix dst = call.tensor(move.dst, dst_count), given = call.tensor(move.src, src_count);
  // Bytes are gathered as halves.
  const bool bytes = bits_of(dst.type) == 8;
  const Matrix src = bytes && given.aligned() ? convert(given.as(DType::U8), DType::F16) : given;
  for_each_piece(dst_count, bytes ? kUpTo31Values / 2 : kUpTo31Values, [&](const Tile& tile) {
    Positions positions(counting(call, tile.column, tile.columns));
    const Matrix index = source_index(positions);
    const Matrix to = dst[tile].as(src.type == given.type ? dst.type : DType::U8);
    if (!positions.margin()) return store(to, take(src, index));
    const Condition inside = *positions.margin() > 0.F;
    store(to, select(inside, take(src, select(inside, index, 0.F)), filled(call, src.type, padding, 1, tile.columns)));
  });
}

struct BroadcastAxis {
  int64_t size;
  bool repeats;
};

// Neighbouring axes of one kind are joined.
std::vector<BroadcastAxis> broadcast_axes(const Call& call, uint32_t rank, const uint32_t* dst, const uint32_t* src) {
  call.require(rank >= 1 && rank <= kMaxBroadcastRank, "the rank must be from 1 to 9");
  std::vector<BroadcastAxis> axes;
  double elements = 1;
  for (uint32_t i = 0; i < rank; ++i) {
    call.require(src[i] == dst[i] || src[i] == 1, "each axis of srcShape must be 1 or equal to that of dstShape");
    call.require((elements *= dst[i]) <= UINT32_MAX, "dstShape has more elements than UB holds");
    if (dst[i] == 1) continue;
    if (axes.empty() || axes.back().repeats != (src[i] == 1)) axes.push_back({1, src[i] == 1});
    axes.back().size *= dst[i];
  }
  if (axes.empty()) axes.push_back({1, true});
  return axes;
}

// False if the rows do not start on blocks, or there are more than two axes.
bool broadcast_by_strides(Call& call, const Move& move, const std::vector<BroadcastAxis>& axes) {
  const int64_t rows = axes.size() == 1 ? 1 : axes[0].size, columns = axes.back().size;
  const uint32_t bits = bits_of(move.src.type);
  if (axes.size() > 2 || (bits != 16 && bits != 32)) return false;
  const Matrix dst = call.tensor(move.dst, rows, columns, columns);
  const Matrix src = call.tensor(move.src, axes.back().repeats ? rows : columns);
  if (!dst.aligned() || !src.aligned()) return false;
  if (!axes.back().repeats) {
    // In place, the first row is the source already.
    const int64_t first = move.dst.at.offset == move.src.at.offset ? 1 : 0;
    if (first < rows) store(dst[{first, rows - first, 0, columns}], src);
    return true;
  }
  for_each_band(rows, 1, kUpTo7Values,
                [&](const Band& band) { store(dst[{band.row, band.rows, 0, columns}], spread(band.part_of(src))); });
  return true;
}

// An element of a batch of matrices.
struct Place {
  Matrix matrix;
  Matrix row;
  Matrix column;
};

// A batch of matrices, in the NZ format or with padded rows.
struct Batch {
  int64_t count;
  int64_t rows;
  int64_t columns;
  bool is_nz;

  int64_t padded_rows() const { return is_nz ? round_up(rows, kFractalSide) : rows; }
  int64_t elements() const { return count * padded_rows() * round_up(columns, kFractalSide); }

  Place locate(Positions& positions) const {
    Matrix column = positions.next(is_nz ? kFractalSide : round_up(columns, kFractalSide));
    const Matrix row = positions.next(padded_rows());
    if (is_nz) column = joined(positions.next(ceil_div(columns, kFractalSide)), kFractalSide, column);
    if (rows != padded_rows()) positions.keep_within(row, rows);
    if (columns % kFractalSide != 0) positions.keep_within(column, columns);
    return {positions.rest(), row, column};
  }
  Matrix nz_index(const Place& place) const {
    Matrix strip = place.column;
    const Matrix within = split_off(strip, kFractalSide);
    return joined(joined(joined(place.matrix, ceil_div(columns, kFractalSide), strip), padded_rows(), place.row),
                  kFractalSide, within);
  }
};

// The scenes that move the heads of attention: [B, N, S, D] on one side.
void transpose_heads(Call& call, const Move& move, uint32_t scene, const uint32_t (&dims)[4]) {
  const int64_t batch = dims[0], heads = dims[1], tokens = dims[2], depth = dims[3];
  const bool to_nz = scene == 2 || scene == 3 || scene == 6, splits = scene == 3 || scene == 4;
  const Batch by_head{batch * heads, tokens, depth, !splits || to_nz};
  const Batch by_token{batch * tokens, heads, depth, to_nz}, merged{batch, tokens, heads * depth, splits || to_nz};
  const Batch& dst = scene <= 2 ? by_token : splits ? by_head : merged;
  const Batch& src = splits ? merged : by_head;
  gather_all(call, move, dst.elements(), src.elements(), [&](Positions& positions) {
    Place at = dst.locate(positions);
    if (splits) {
      const Matrix head = split_off(at.matrix, heads);
      return src.nz_index({at.matrix, at.row, joined(head, depth, at.column)});
    }
    const Matrix peeled = scene <= 2 ? split_off(at.matrix, tokens) : split_off(at.column, depth);
    return src.nz_index(scene <= 2 ? Place{joined(at.matrix, heads, at.row), peeled, at.column}
                                   : Place{joined(at.matrix, heads, at.column), at.row, peeled});
  });
}

// Axis i of dst is axis order[i] of src.
void permute(Call& call, const Move& move, const std::array<int64_t, 3>& dims, const std::array<int, 3>& order) {
  const float steps[] = {static_cast<float>(dims[1] * dims[2]), static_cast<float>(dims[2]), 1};
  const int64_t count = dims[0] * dims[1] * dims[2];
  gather_all(call, move, count, count, [&](Positions& positions) {
    Matrix index = positions.next(dims[order[2]]) * steps[order[2]];
    index = index + positions.next(dims[order[1]]) * steps[order[1]];
    return index + positions.rest() * steps[order[0]];
  });
}

}  // namespace

void broadcast(const Move& move, uint32_t rank, const uint32_t* dst_shape, const uint32_t* src_shape) {
  Call call("Broadcast", move.tmp);
  const std::vector<BroadcastAxis> axes = broadcast_axes(call, rank, dst_shape, src_shape);
  int64_t dst_count = 1, src_count = 1;
  for (const BroadcastAxis& axis : axes) {
    dst_count *= axis.size;
    src_count *= axis.repeats ? 1 : axis.size;
  }
  // Copies of a whole source, made in place, leave the source as it is.
  const bool repeats_whole = src_count == dst_count || (axes.size() <= 2 && axes.front().repeats);
  if (call.tensor(move.dst, dst_count).overlaps(call.tensor(move.src, src_count)) &&
      (move.dst.at.offset != move.src.at.offset || !repeats_whole)) {
    call.warn("give dst a buffer of its own", "dst overlaps the source");
  }
  const int64_t row_bytes = src_count * std::max(bytes_of(move.src.type), bytes_of(DType::F16));
  if (!call.on_registers() && axes.size() == 2 && axes.front().repeats && row_bytes % kBlockBytes != 0)
    call.warn("pad srcShape[1] and dstShape[1] to 32 bytes", "along axis 0, a row must be whole blocks");
  if (dst_count != 0 && !broadcast_by_strides(call, move, axes)) {
    gather_all(call, move, dst_count, src_count, [&](Positions& positions) {
      Matrix index = constant(positions.rest(), 0);
      int64_t step = 1;
      for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
        const Matrix coordinate = positions.next(axis->size);
        if (axis->repeats) continue;
        index = joined(coordinate, step, index);
        step *= axis->size;
      }
      return index;
    });
  }
  call.finish(axes.size() > 1 && axes.back().repeats ? kBlockBytes : 0);
}

void pad(const Move& move, int64_t rows, int64_t width, int64_t valid, int64_t left, int64_t right,
         const Operand& value) {
  Call call("Pad", move.tmp);
  call.accept(move.src, kHalfAndFloat | DTypeSet{DType::I16, DType::U16, DType::I32, DType::U32});
  const int64_t padded = round_up(width, kBlockBytes / bytes_of(move.src.type));
  const int64_t kept = padded == width ? valid : width;
  call.require(left + kept + right <= padded, "the padded rows would go past the next multiple of 32 bytes");
  call.require(padded != width || left == 0, "rows of whole blocks can be padded only on the right");
  const auto source_index = [&](Positions& positions) {
    const Matrix column = positions.next(padded) - static_cast<float>(left);
    // In rows of whole blocks, whatever follows the padding stays.
    const bool stays = padded == width && kept + right < width;
    positions.keep_within(stays ? select(column < static_cast<float>(kept + right), column, 0.F) : column, kept);
    return joined(positions.rest(), width, column);
  };
  gather_all(call, move, rows * padded, rows * width, source_index, value.bits);
  call.finish(padded == width ? 0 : kBlockBytes);
}

void unpad(const Move& move, int64_t rows, int64_t width, int64_t right) {
  Call call("UnPad", move.tmp);
  call.require(right <= width && width * bytes_of(move.src.type) % kBlockBytes == 0,
               "the rows must be whole 32-byte blocks, and longer than rightPad");
  gather_all(call, move, rows * (width - right), rows * width, [&](Positions& positions) {
    const Matrix column = positions.next(width - right);
    return joined(positions.rest(), width, column);
  });
  call.finish(kBlockBytes);
}

void transpose(const Move& move, uint32_t scene, const uint32_t (&dims)[4]) {
  Call call("Transpose", move.tmp);
  double elements = 1;
  for (const uint32_t dim : dims) elements *= std::max(dim, 1U);
  call.require(dims[2] != 0 && elements <= UINT32_MAX, "the tiling does not come from GetTransposeTilingInfo");
  if (scene >= 1 && scene <= 6) {
    call.require(bits_of(move.src.type) >= 16, "these types of transposition take no bytes");
    transpose_heads(call, move, scene, dims);
  } else if (scene == 7) {
    permute(call, move, {1, dims[1], dims[2]}, {0, 2, 1});
  } else {
    if (scene == 16) call.refuse("TRANSPOSE_ND2NZ_WITH_INTLV");
    call.require(scene >= 13 && scene <= 15 && call.on_registers(), "this chip does not have that TransposeType");
    constexpr std::array<int, 3> kOrders[] = {{0, 2, 1}, {1, 0, 2}, {2, 1, 0}};
    permute(call, move, {dims[0], dims[1], dims[2]}, kOrders[scene - 13]);
  }
  call.finish(scene <= 6 ? kRepeatBytes : 0);
}

void trans_data(const Move& move, const int64_t (&plain)[5], bool fractal, bool to_plain) {
  Call call("TransData", move.tmp);
  call.accept(move.src, {DType::I16, DType::U16, DType::F16, DType::BF16});
  const int64_t batch = plain[0], channels = plain[1], depth = plain[2], plane = plain[3] * plain[4];
  const int64_t padded_plane = round_up(plane, kFractalSide), blocks = ceil_div(channels, kFractalSide);
  const int64_t padded_batch = fractal ? round_up(batch, kFractalSide) : batch;
  const int64_t plain_count = batch * channels * depth * padded_plane;
  const int64_t blocked_count = padded_batch * depth * blocks * plane * kFractalSide;
  const auto from_blocked = [&](Positions& positions) {
    const Matrix pixel = positions.next(padded_plane), slice = positions.next(depth);
    positions.keep_within(pixel, plane);
    Matrix block = positions.next(channels);
    const Matrix within = split_off(block, kFractalSide), middle = joined(joined(slice, blocks, block), plane, pixel);
    const Matrix& item = positions.rest();
    return joined(fractal ? joined(middle, padded_batch, item) : joined(item, depth * blocks * plane, middle),
                  kFractalSide, within);
  };
  const auto from_plain = [&](Positions& positions) {
    const Matrix within = positions.next(kFractalSide), inner_item = positions.next(fractal ? padded_batch : 1);
    const Matrix pixel = positions.next(plane), channel = joined(positions.next(blocks), kFractalSide, within);
    const Matrix slice = positions.next(depth), item = fractal ? inner_item : positions.rest();
    positions.keep_within(channel, channels);
    positions.keep_within(item, batch);
    return joined(joined(joined(item, channels, channel), depth, slice), padded_plane, pixel);
  };
  to_plain ? gather_all(call, move, plain_count, blocked_count, from_blocked)
           : gather_all(call, move, blocked_count, plain_count, from_plain);
  call.finish(kRepeatBytes);
}

}  // namespace ascemu::library
