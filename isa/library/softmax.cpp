#include "isa/library/softmax.h"

#include <algorithm>

#include "isa/kernel/state.h"
#include "isa/library/api/tilings.h"
#include "isa/library/formulas.h"
#include "isa/library/moves.h"
#include "isa/library/tiles.h"
#include "isa/model/insn/scalar.h"
#include "isa/model/insn/vector/operands.h"

namespace ascemu::library {
namespace {

constexpr int64_t kNzColumns = kFractalRows;

// The tensors of a call, whichever their layout, as floats.
class SoftmaxTensors {
 public:
  SoftmaxTensors(Call& call, const SoftmaxShape& shape) : call_(call), shape_(shape) {
    call.require(shape.counted <= shape.columns && (shape.counted > 0 || shape.columns == 0),
                 "oriSrcK must be between 1 and srcK");
    call.require(!shape.is_nz || shape.columns % kNzColumns == 0, "in the NZ format, srcK must be a multiple of 16");
  }

  Matrix load(const Operand& operand, const Tile& tile) const {
    if (!shape_.is_nz) return to_float(whole(operand)[tile]);
    Matrix result = call_.result(DType::F32, tile.rows, tile.columns);
    for_each_nz_strip(operand, tile,
                      [&](const Matrix& strip, int64_t at) { store(result.slice(at, kNzColumns), strip); });
    return result;
  }
  void save(const Operand& operand, const Tile& tile, const Matrix& value) const {
    if (!shape_.is_nz) return store(whole(operand)[tile], value);
    for_each_nz_strip(operand, tile,
                      [&](const Matrix& strip, int64_t at) { store(strip, value.slice(at, kNzColumns)); });
  }

  Matrix statistics(const Operand& operand) const {
    call_.accept(operand, kHalfAndFloat);
    if (shape_.compact_statistics) return call_.tensor(operand, shape_.rows);
    const int64_t block = kBlockBytes / bytes_of(operand.type);
    return call_.tensor(operand, shape_.rows, block, block);
  }
  // One row, which stays as it is when the tensor is overwritten.
  Matrix load_statistic(const Operand& operand, const Band& band) const {
    const Matrix all = statistics(operand);
    if (shape_.compact_statistics) return as_result(to_float(realigned(band.part_of(all))));
    return to_float(transposed(all[{band.row, band.rows, 0, 1}]));
  }
  void save_statistic(const Operand& operand, const Band& band, const Matrix& line) const {
    if (!operand.present()) return;
    const Matrix all = statistics(operand);
    if (shape_.compact_statistics) return store_anywhere(band.part_of(all), line);
    store(all[{band.row, band.rows, 0, all.columns}], spread(convert(line, operand.type)));
  }

 private:
  Matrix whole(const Operand& operand) const {
    return call_.tensor(operand, shape_.rows, shape_.columns, shape_.columns);
  }
  void for_each_nz_strip(const Operand& operand, const Tile& tile,
                         const std::function<void(const Matrix&, int64_t)>& action) const {
    const Matrix strips = call_.tensor(operand, shape_.rows * shape_.columns / kNzColumns, kNzColumns, kNzColumns);
    for (int64_t at = 0; at < tile.columns; at += kNzColumns) {
      action(strips[{(tile.column + at) / kNzColumns * shape_.rows + tile.row, tile.rows, 0, kNzColumns}], at);
    }
  }

  Call& call_;
  const SoftmaxShape& shape_;
};

void simple_softmax(const SoftmaxCall& given, const SoftmaxTensors& tensors, const Band& band) {
  const Matrix top = spread(tensors.load_statistic(given.in_max, band));
  const Matrix sum = spread(tensors.load_statistic(given.in_sum, band));
  band.for_each_tile(
      [&](const Tile& it) { tensors.save(given.dst, it, exp(tensors.load(given.src, it) - top) / sum); });
}

// How far SoftmaxFlashV3's running mean moves the maximum of these columns, and that of the earlier ones.
struct MeanShifts {
  Matrix own;
  Matrix earlier;
};

void exponentiate(const SoftmaxCall& given, const SoftmaxTensors& tensors, const Band& band, const TileValue& x,
                  const std::optional<MeanShifts>& shifts) {
  const bool updates = given.in_max.present();
  const Matrix own_top = band.fold(LaneOp::Max, given.shape.counted, x);
  Matrix top = own_top;
  std::optional<Matrix> decay;
  if (updates) {
    Matrix earlier = tensors.load_statistic(given.in_max, band);
    if (shifts) earlier = earlier + shifts->earlier;
    top = max(shifts ? top + shifts->own : top, earlier);
    decay = exp(earlier - top);
  }
  const Matrix subtracted = spread(shifts ? top - shifts->own : top);
  const TileValue powers = band.kept([&](const Tile& tile) { return exp(x(tile) - subtracted); });
  Matrix sum = band.fold(LaneOp::Add, given.shape.counted, powers);
  if (decay) {
    const Matrix carried = *decay * tensors.load_statistic(given.in_sum, band);
    sum = carried + sum;
    tensors.save_statistic(given.exp_max, band, given.kind == SoftmaxKind::SoftmaxFlash ? carried / sum : *decay);
    tensors.save_statistic(given.own_max, band, own_top);
  }
  tensors.save_statistic(given.max, band, top);
  tensors.save_statistic(given.sum, band, sum);

  std::optional<Matrix> divisor;
  if (given.kind <= SoftmaxKind::SoftmaxFlash) divisor = spread(sum);
  band.for_each_tile([&](const Tile& tile) {
    const Matrix value = divisor ? powers(tile) / *divisor : powers(tile);
    tensors.save(given.dst, tile, given.kind == SoftmaxKind::LogSoftMax ? formula::log10(value) : value);
  });
}

// Pseudo-average shifting: each eighth of a row moves by how far its mean is from that of the row.
void flash_v3(const SoftmaxCall& given, const SoftmaxTensors& tensors, const Band& band) {
  constexpr int64_t kParts = 8, kHead = 512, kStep = 64;
  const int64_t part_columns = band.columns / kParts;
  const float gain = given.alpha / (1 - given.alpha);
  const auto columns = [&](int64_t first, int64_t count) {
    return tensors.load(given.src, {band.row, band.rows, first, count});
  };
  // The documented sums are not those of the eighths: each takes 64 of the first 512 columns, and 8 of each later 64.
  std::optional<Matrix> tail;
  for (int64_t at = kHead; at < band.columns; at += kStep)
    tail = tail ? *tail + columns(at, kStep) : columns(at, kStep);
  std::vector<Matrix> means;
  for (int64_t part = 0; part < kParts; ++part) {
    Matrix sum = fold_rows(LaneOp::Add, columns(part * kStep, kStep));
    if (tail) sum = sum + fold_rows(LaneOp::Add, tail->slice(part * kParts, kParts));
    means.push_back(sum / static_cast<float>(part_columns));
  }
  Matrix own_mean = means[0];
  for (int64_t part = 1; part < kParts; ++part) own_mean = own_mean + means[part];
  own_mean = own_mean * (1.F / kParts);

  const Matrix earlier_mean = given.in_mean.present() ? tensors.load_statistic(given.in_mean, band) : own_mean;
  const auto loops = static_cast<float>(given.loop_count);
  const Matrix mean = given.in_mean.present() ? (own_mean + earlier_mean * (loops - 1)) / loops : own_mean;
  tensors.save_statistic(given.mean, band, mean);
  const TileValue shifted = band.kept([&](const Tile& tile) {
    Matrix x = as_result(tensors.load(given.src, tile));
    for (int64_t at = 0, count = 0; at < tile.columns; at += count) {
      const int64_t part = (tile.column + at) / part_columns;
      count = std::min((part + 1) * part_columns - tile.column, tile.columns) - at;
      const Matrix piece = x.slice(at, count), shift = spread((own_mean - means[part]) * gain);
      apply(LaneOp::Sub, piece, &piece, &shift);
    }
    return x;
  });
  exponentiate(given, tensors, band, shifted, MeanShifts{(own_mean - mean) * gain, (earlier_mean - mean) * gain});
}

}  // namespace

void softmax(const SoftmaxCall& given) {
  Call call(name_of(given.kind), given.tmp);
  call.accept(given.src, kHalfAndFloat);
  const SoftmaxShape& shape = given.shape;
  call.require(given.kind != SoftmaxKind::SoftmaxFlashV3 || (shape.columns >= 512 && shape.columns % 64 == 0),
               "srcK must be a multiple of 64, and at least 512");
  const SoftmaxTensors tensors(call, shape);
  for_each_band(shape.rows, shape.columns, kUpTo7Values, [&](const Band& band) {
    if (given.kind == SoftmaxKind::SimpleSoftMax) return simple_softmax(given, tensors, band);
    if (given.kind == SoftmaxKind::SoftmaxFlashV3) return flash_v3(given, tensors, band);
    exponentiate(given, tensors, band, band.kept([&](const Tile& it) { return tensors.load(given.src, it); }), {});
  });
  // The plain kinds hold a whole row as floats.
  const bool holds_row = !shape.is_nz && (given.kind == SoftmaxKind::SoftMax || given.kind == SoftmaxKind::LogSoftMax);
  const int64_t least = holds_row ? shape.columns * bytes_of(DType::F32) : kSoftmaxRowBytes;
  if (shape.rows > 0 && given.kind != SoftmaxKind::SimpleSoftMax) call.require_tmp(least, least);
  call.finish(given.kind == SoftmaxKind::SimpleSoftMax ? 0 : kRepeatBytes);
}

void softmax_grad(const Operand& tmp, const SoftmaxShape& shape, const Operand& dst, const Operand& grad,
                  const Operand& src, bool front) {
  Call call(front ? "SoftmaxGradFront" : "SoftmaxGrad", tmp);
  call.accept(src, kHalfAndFloat);
  const SoftmaxTensors tensors(call, shape);
  for_each_band(shape.rows, shape.columns, kUpTo7Values, [&](const Band& band) {
    const TileValue dy = band.kept([&](const Tile& tile) { return tensors.load(grad, tile); });
    const TileValue y = band.kept([&](const Tile& tile) { return tensors.load(src, tile); });
    const Matrix sum = band.fold(LaneOp::Add, shape.counted, [&](const Tile& tile) { return dy(tile) * y(tile); });
    if (front) return tensors.save_statistic(dst, band, sum);
    const Matrix subtracted = spread(sum);
    band.for_each_tile([&](const Tile& tile) { tensors.save(dst, tile, (dy(tile) - subtracted) * y(tile)); });
  });
  call.require_tmp(kSoftmaxRowBytes, kSoftmaxRowBytes);
  call.finish(kRepeatBytes);
}

bool adjust_softmax(const SoftmaxShape& shape, const Operand& result, const Operand& max, uint32_t from,
                    const Operand& to) {
  Call call("AdjustSoftMaxRes", {});
  call.accept(result, kHalfAndFloat);
  const SoftmaxTensors tensors(call, shape);
  const Matrix maxima = tensors.statistics(max);
  const auto bytes = static_cast<uint8_t>(bytes_of(max.type));
  shim::order_pipes(Pipe::V, Pipe::S);
  bool any = false;
  for (int64_t row = 0; row < shape.rows; ++row) {
    const Ref at = shape.compact_statistics ? maxima.address(0, row) : maxima.address(row);
    if (load_scalar({{at, bytes}}) != (from & low_bits(bits_of(max.type)))) continue;
    any = true;
    Band{row, 1, shape.columns, kUpTo7Values}.for_each_tile(
        [&](const Tile& tile) { tensors.save(result, tile, filled(call, to.type, to.bits, 1, tile.columns)); });
  }
  shim::order_pipes(Pipe::S, Pipe::V);
  call.finish(0);
  return any;
}

}  // namespace ascemu::library
