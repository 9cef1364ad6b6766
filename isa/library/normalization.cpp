#include "isa/library/normalization.h"

#include "isa/library/moves.h"
#include "isa/library/tiles.h"

namespace ascemu::library {
namespace {

Matrix padded_rows(Call& call, const Operand& operand, const RowShape& shape) {
  call.accept(operand, kHalfAndFloat, DType::BF16);
  return call.tensor(operand, shape.rows, shape.columns, shape.columns);
}

Matrix inverse_root(const Matrix& variance, float epsilon) { return 1.F / sqrt(variance + epsilon); }
Matrix squared(const Matrix& value) { return value * value; }
Matrix load_line(const Matrix& line) { return to_float(realigned(line)); }

class Normalizer {
 public:
  Normalizer(Call& call, const NormCall& given)
      : call_(call),
        given_(given),
        src_(padded_rows(call, given.src, given.shape)),
        dst_(padded_rows(call, given.dst, given.shape)) {}

  void across_rows() const {
    const int64_t rows = given_.shape.rows;
    // The forms that give the inverse root take weights with no padding.
    const int64_t columns = given_.rstd.present() ? given_.shape.counted : given_.shape.columns;
    for_each_band(rows, columns, kUpTo7Values, [&](const Band& band) {
      const auto statistic = [&](const Operand& operand) { return band.part_of(call_.tensor(operand, rows)); };
      const auto average = [&](const TileValue& value) {
        return band.fold(LaneOp::Add, given_.shape.counted, value) / static_cast<float>(given_.shape.counted);
      };
      const bool known = given_.kind == NormKind::Normalize;
      TileValue centred = band.kept([this](const Tile& tile) { return input(tile); });
      if (given_.kind != NormKind::RmsNorm) {
        const Matrix mean = known ? load_line(statistic(given_.mean)) : average(centred);
        if (!known && given_.mean.present()) store_anywhere(statistic(given_.mean), mean);
        centred = band.kept([x = centred, middle = spread(mean)](const Tile& tile) { return x(tile) - middle; });
      }
      const Matrix variance = known ? load_line(statistic(given_.variance))
                                    : average([&](const Tile& tile) { return squared(centred(tile)); });
      if (!known && given_.variance.present()) store_anywhere(statistic(given_.variance), variance);
      const Matrix rstd = inverse_root(variance, given_.epsilon), factor = spread(rstd);
      if (given_.rstd.present()) store_anywhere(statistic(given_.rstd), rstd);
      band.for_each_tile([&](const Tile& tile) {
        save(tile, centred(tile) * factor,
             [&](const Operand& it) { return to_float(call_.tensor(it, columns)[tile]); });
      });
    });
  }

  void across_groups() const {
    const int64_t size = given_.channels_in_group, groups = given_.shape.rows / size;
    for (int64_t group = 0; group < groups; ++group) {
      const auto in_group = [&](const Tile& it) { return Tile{group * size + it.row, it.rows, it.column, it.columns}; };
      const auto average = [&](const TileValue& value) {
        Matrix total = filled(call_, DType::F32, 0, 1, 1);
        for_each_band(size, given_.shape.counted, kUpTo7Values, [&](const Band& band) {
          total = total + fold_rows(LaneOp::Add, band.fold(LaneOp::Add, band.columns, value));
        });
        return total / static_cast<float>(size * given_.shape.counted);
      };
      const Matrix mean = average([&](const Tile& tile) { return input(in_group(tile)); }), middle = spread(mean);
      const Matrix variance = average([&](const Tile& tile) { return squared(input(in_group(tile)) - middle); });
      store_anywhere(call_.tensor(given_.mean, groups).slice(group, 1), mean);
      store_anywhere(call_.tensor(given_.variance, groups).slice(group, 1), variance);
      const Matrix factor = spread(inverse_root(variance, given_.epsilon));
      for_each_tile(size, given_.shape.columns, kUpTo7Values, [&](const Tile& tile) {
        save_by_channel(in_group(tile), (input(in_group(tile)) - middle) * factor);
      });
    }
  }

  void down_columns() const {
    const int64_t columns = given_.shape.columns;
    for_each_strip(given_.shape.rows, columns, kUpTo15Values, [&](const Tile& strip) {
      const auto average = [&](const Operand& output, const TileValue& value) {
        Matrix result = fold_down(LaneOp::Add, strip, kUpTo15Values, value) / static_cast<float>(strip.rows);
        store(call_.tensor(output, columns)[strip], result);
        return result;
      };
      const Matrix mean = average(given_.mean, [&](const Tile& tile) { return input(tile); });
      const Matrix factor = inverse_root(
          average(given_.variance, [&](const Tile& tile) { return squared(input(tile) - mean); }), given_.epsilon);
      for_each_tile_down(strip, kUpTo15Values,
                         [&](const Tile& it) { save_by_channel(it, (input(it) - mean) * factor); });
    });
  }

 private:
  Matrix input(const Tile& tile) const {
    Matrix x = to_float(src_[tile]);
    if (!given_.sublayer.present()) return x;
    x = x * given_.alpha;
    return x + to_float(padded_rows(call_, given_.sublayer, given_.shape)[tile]);
  }

  void save(const Tile& tile, Matrix value, const std::function<Matrix(const Operand&)>& weights) const {
    if (given_.gamma.present()) value = value * weights(given_.gamma);
    if (given_.beta.present()) value = value + weights(given_.beta);
    store(dst_[tile], value);
  }

  void save_by_channel(const Tile& tile, const Matrix& value) const {
    save(tile, value, [&](const Operand& weights) {
      return spread(load_line(call_.tensor(weights, given_.channels).slice(tile.row % given_.channels, tile.rows)));
    });
  }

  Call& call_;
  const NormCall& given_;
  Matrix src_;
  Matrix dst_;
};

void check_norm_shape(const Call& call, const RowShape& shape) {
  call.require(shape.counted > 0 && shape.counted <= shape.columns,
               "the length of a row must be between 1 and its padded length; check that the tiling was filled in");
}

}  // namespace

void normalize(const NormCall& given, bool reuses_source) {
  Call call(name_of(given.kind), given.tmp);
  check_norm_shape(call, given.shape);
  call.require(given.channels_in_group > 0 && given.channels % given.channels_in_group == 0,
               "the groups must share the channels equally");
  const Normalizer normalizer(call, given);
  if (given.kind == NormKind::GroupNorm) {
    normalizer.across_groups();
  } else if (given.kind == NormKind::BatchNorm) {
    normalizer.down_columns();
  } else {
    normalizer.across_rows();
  }
  if (reuses_source && given.src.type == DType::F32 && !call.on_registers())
    call.overwrite_source(padded_rows(call, given.src, given.shape), {padded_rows(call, given.dst, given.shape)});
  const int64_t row_bytes = given.shape.counted * bytes_of(DType::F32);
  const bool by_rows = given.kind != NormKind::GroupNorm && given.kind != NormKind::BatchNorm;
  call.require_tmp(by_rows ? row_bytes : kBlockBytes, kBlockBytes);
  call.finish(row_bytes);
}

void layer_norm_grad(const NormGradCall& given) {
  Call call("LayerNormGrad", given.tmp);
  const RowShape& shape = given.shape;
  check_norm_shape(call, shape);
  const auto rows_of = [&](const Operand& operand) { return padded_rows(call, operand, shape); };
  const float share = 1.F / static_cast<float>(shape.counted);
  for_each_band(shape.rows, shape.columns, kUpTo15Values, [&](const Band& band) {
    const auto statistic = [&](const Operand& it) { return load_line(band.part_of(call.tensor(it, shape.rows))); };
    const auto sum = [&](const TileValue& value) { return band.fold(LaneOp::Add, shape.counted, value); };
    const Matrix mean = spread(statistic(given.mean)), rstd = inverse_root(statistic(given.variance), given.epsilon);
    const TileValue centred = band.kept([&](const Tile& tile) { return to_float(rows_of(given.x)[tile]) - mean; });
    const TileValue weighted = band.kept([&](const Tile& tile) {
      return to_float(rows_of(given.dy)[tile]) * to_float(call.tensor(given.gamma, shape.columns)[tile]);
    });
    const Matrix slope =
        sum([&](const Tile& it) { return weighted(it) * centred(it); }) * squared(rstd) * rstd * -share;
    const Matrix offset = spread((sum(weighted) * rstd + slope * sum(centred)) * -share);
    const Matrix slopes = spread(slope), factor = spread(rstd);
    band.for_each_tile([&](const Tile& tile) {
      const Matrix distance = centred(tile);
      store(rows_of(given.dx)[tile], weighted(tile) * factor + distance * slopes + offset);
      store(rows_of(given.normalized)[tile], distance * factor);
    });
  });
  if (given.reuses_sources && given.x.type == DType::F32) {
    for (const Operand* source : {&given.dy, &given.x})
      call.overwrite_source(rows_of(*source), {rows_of(given.dx), rows_of(given.normalized)});
  }
  call.require_tmp(shape.counted * bytes_of(DType::F32), kBlockBytes);
  call.finish(shape.counted * bytes_of(DType::F32));
}

void layer_norm_grad_beta(const Operand& tmp, const RowShape& shape, const Operand& dgamma, const Operand& dbeta,
                          const Operand& normalized, const Operand& dy, bool reuses_sources) {
  Call call("LayerNormGradBeta", tmp);
  check_norm_shape(call, shape);
  const Matrix gradients = padded_rows(call, dy, shape), values = padded_rows(call, normalized, shape);
  for_each_strip(shape.rows, shape.columns, kUpTo15Values, [&](const Tile& strip) {
    const auto sum = [&](const TileValue& value) {
      return as_result(fold_down(LaneOp::Add, strip, kUpTo15Values, value));
    };
    const Matrix of_gamma = sum([&](const Tile& tile) { return to_float(gradients[tile]) * to_float(values[tile]); });
    const Matrix of_beta = sum([&](const Tile& tile) { return to_float(gradients[tile]); });
    store(call.tensor(dgamma, shape.columns)[strip], of_gamma);
    store(call.tensor(dbeta, shape.columns)[strip], of_beta);
  });
  if (reuses_sources && dy.type == DType::F32 && !call.on_registers()) {
    for (const Matrix* source : {&gradients, &values})
      call.overwrite_source(*source, {call.tensor(dgamma, shape.columns), call.tensor(dbeta, shape.columns)});
  }
  call.finish(kBlockBytes);
}

void welford_update(const Operand& tmp, const RowShape& shape, const WelfordState& out, const WelfordState& in,
                    const Operand& x, float weight, bool copies_rest) {
  Call call("WelfordUpdate", tmp);
  call.accept(x, kHalfAndFloat, DType::BF16);
  call.require(shape.counted <= shape.columns, "abComputeLength is more than abLength");
  for (const auto part : {&WelfordState::mean, &WelfordState::squares}) {
    if (!copies_rest || shape.counted == shape.columns || (out.*part).at.offset == (in.*part).at.offset) continue;
    store(call.tensor(out.*part, shape.columns), call.tensor(in.*part, shape.columns));
  }
  for_each_piece(shape.counted, kUpTo15Values, [&](const Tile& tile) {
    const auto piece = [&](const Operand& operand) { return call.tensor(operand, shape.counted)[tile]; };
    const Matrix sample = to_float(piece(x)), distance = sample - piece(in.mean);
    const Matrix mean = piece(in.mean) + distance * weight, squares = piece(in.squares) + distance * (sample - mean);
    store(piece(out.mean), mean);
    store(piece(out.squares), squares);
  });
  call.finish(kBlockBytes);
}

void welford_finalize(const WelfordFinalCall& given) {
  Call call("WelfordFinalize", given.tmp);
  call.require(given.length > 0, "abLength is 0");
  const Band all{0, 1, given.length, kUpTo15Values};
  const auto piece = [&](const Operand& operand, const Tile& tile) { return call.tensor(operand, given.length)[tile]; };
  const TileValue counts = all.kept([&](const Tile& tile) {
    if (given.counts.present()) return to_float(piece(given.counts, tile));
    const Matrix position = counting(call, tile.column, tile.columns);
    return select(position < static_cast<float>(given.head_length),
                  constant(position, static_cast<float>(given.head_count)), static_cast<float>(given.tail_count));
  });
  const Matrix mean = all.fold(LaneOp::Add, given.length, [&](const Tile& tile) {
    return piece(given.in.mean, tile) * counts(tile);
  }) * given.mean_factor;
  const Matrix middle = spread(mean);
  const Matrix squares = all.fold(LaneOp::Add, given.length, [&](const Tile& tile) {
    return piece(given.in.squares, tile) + squared(piece(given.in.mean, tile) - middle) * counts(tile);
  });
  store_anywhere(call.tensor(given.out.mean, 1), mean);
  store_anywhere(call.tensor(given.out.squares, 1), squares * given.variance_factor);
  call.finish(kBlockBytes);
}

}  // namespace ascemu::library
