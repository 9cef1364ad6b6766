#include "isa/library/sorting.h"

#include <algorithm>
#include <limits>

#include "isa/library/moves.h"
#include "isa/library/tiles.h"
#include "isa/model/insn/reorder/sort.h"

namespace ascemu::library {
namespace {

// One merge takes four lists of 2048.
constexpr int64_t kMostSorted = 8192;

// Merges each four adjacent lists of `length` records.
Matrix merge_lists(const Matrix& records, int64_t length) {
  Call& call = records.call();
  Matrix merged = call.result(records.type, 1, records.columns);
  for (int64_t first = 0; first < records.columns; first += length * VMerge::kLists) {
    const int64_t count = std::min(length * VMerge::kLists, records.columns - first);
    if (count <= length) {
      store(merged.slice(first, count), records.slice(first, count));
      continue;
    }
    VMerge merge{DType::F32, merged.address(0, first), {}, {}, 0};
    for (int64_t list = 0; list * length < count; ++list) {
      merge.lists[list] = records.address(0, first + list * length);
      merge.lengths[list] = static_cast<uint16_t>(std::min(length, count - list * length));
      merge.valid |= 1U << list;
    }
    call.barrier();
    issue(merge);
  }
  return merged;
}

// Puts the positions `order` in descending order of their keys. Equal keys keep their order.
void sort_by(const Matrix& order, const TileValue& keys) {
  Call& call = order.call();
  Matrix records = call.result(DType::U64, 1, round_up(order.columns, VSort::kRecords));
  for_each_piece(order.columns, kUpTo31Values, [&](const Tile& tile) {
    const int64_t padded = round_up(tile.columns, VSort::kRecords);
    const Matrix scores = constant(records.slice(0, padded), -std::numeric_limits<float>::infinity());
    store(scores.slice(0, tile.columns), keys(tile));
    call.barrier();
    issue(VSort{DType::F32, records.address(0, tile.column), scores.at, order.address(0, tile.column),
                static_cast<int32_t>(padded / VSort::kRecords)});
  });
  for (int64_t length = VSort::kRecords; length < records.columns; length *= VMerge::kLists) {
    records = merge_lists(records, length);
  }
  for_each_piece(order.columns, kUpTo31Values, [&](const Tile& tile) {
    store(order[tile], take(records.as(DType::F32), counting(call, tile.column, tile.columns) * 2.F + 1.F));
  });
}

// The positions in one row, in the order of their elements.
Matrix sorted_order(const Matrix& row, bool descending) {
  Call& call = row.call();
  if (row.columns > kMostSorted) call.refuse("more than 8192 elements in a row");
  Matrix order = counting(call, 0, round_up(row.columns, VSort::kRecords)).slice(0, row.columns);
  const float direction = descending ? 1.F : -1.F;
  if (is_float(row.type) || bits_of(row.type) == 8) {
    sort_by(order, [&](const Tile& tile) { return to_float(row[tile]) * direction; });
    return order;
  }
  // The instructions sort floats, so integers go by 16 bits at a time, from the lowest.
  const int64_t digits = bits_of(row.type) / 16;
  for (int64_t digit = 0; digit < digits; ++digit) {
    sort_by(order, [&](const Tile& tile) {
      const Matrix value =
          to_float(take(row.as(DType::I16), order[tile] * static_cast<float>(digits) + static_cast<float>(digit)));
      const bool has_sign = digit == digits - 1 && kSignedTypes.contains(row.type);
      return (has_sign ? value : select(value < 0.F, value + 65536.F, value)) * direction;
    });
  }
  return order;
}

// `indices` has no columns if the source has none.
Matrix indices_at(const Matrix& indices, const Matrix& positions) {
  return indices.columns != 0 ? take(indices, positions) : convert(positions, DType::I32);
}

void top_k_of_row(Call& call, const TopKCall& given, const Matrix& src, int64_t row) {
  const SortTensors& tensors = given.tensors;
  const auto result_row = [&](const Operand& it) {
    return call.tensor(it, given.rows, given.k, round_up(given.k, kBlockBytes / bytes_of(it.type))).row(row);
  };
  const Matrix indices = call.tensor(tensors.src_indices, tensors.src_indices.present() ? given.counted : 0);
  const Matrix order = sorted_order(src.row(row), given.largest);
  for_each_piece(given.k, kUpTo31Values, [&](const Tile& tile) {
    store(result_row(tensors.values)[tile], take(src.row(row), order[tile]));
    Matrix chosen = indices_at(indices, order[tile]);
    if (given.finished.present()) {
      const Matrix finished = take(call.tensor(given.finished, given.rows).slice(row, 1), constant(chosen, 0));
      chosen = select(to_float(finished) == 0.F, chosen, filled(call, DType::I32, given.counted, 1, tile.columns));
    }
    store(result_row(tensors.indices)[tile], chosen);
  });
}

// The band's results start on a block.
void top_k_of_small_rows(Call& call, const TopKCall& given, const Matrix& src, const Band& band) {
  const SortTensors& tensors = given.tensors;
  const Matrix orders = call.result(DType::F32, band.rows, given.k);
  for (int64_t row = 0; row < band.rows; ++row) {
    store(orders.row(row), sorted_order(src.row(band.row + row), given.largest).slice(0, given.k));
  }
  Matrix row = counting(call, 0, band.rows * given.k);
  const Matrix rank = split_off(row, given.k);
  const Matrix column = take(orders.flat(), row * static_cast<float>(orders.stride()) + rank);
  const Matrix element = (row + static_cast<float>(band.row)) * static_cast<float>(given.columns) + column;
  const auto results = [&](const Operand& it) {
    return call.tensor(it, given.rows * given.k).slice(band.row * given.k, rank.columns);
  };
  store(results(tensors.values), take(src.flat(), element));
  const bool indexed = tensors.src_indices.present();
  const Matrix indices = call.tensor(tensors.src_indices, indexed ? given.rows * given.columns : 0);
  store(results(tensors.indices), indices_at(indices, indexed ? element : column));
}

}  // namespace

void sort(const SortTensors& given, int64_t count, bool descending) {
  Call call("Sort", given.tmp);
  call.accept(given.src, {}, kNumbers);
  const Matrix src = call.tensor(given.src, count);
  const Matrix indices = call.tensor(given.src_indices, given.src_indices.present() ? count : 0);
  const Matrix order = sorted_order(src, descending);
  for_each_piece(count, kUpTo31Values, [&](const Tile& tile) {
    store(call.tensor(given.values, count)[tile], take(src, order[tile]));
    if (!given.indices.present()) return;
    const Matrix chosen = indices_at(indices, order[tile]);
    store(call.tensor(given.indices, count)[tile], chosen.as(given.indices.type));
  });
  call.finish(kBlockBytes);
}

void top_k(const TopKCall& given) {
  Call call("TopK", given.tensors.tmp);
  call.accept(given.tensors.src, kHalfAndFloat, kNumbers);
  call.require(given.k >= 1 && given.k <= given.counted, "k must be from 1 to n");
  call.require(given.small ? given.columns == VSort::kRecords : given.columns % VSort::kRecords == 0,
               "inner must be a multiple of 32, and exactly 32 in TOPK_NSMALL mode");
  const Matrix src = call.tensor(given.tensors.src, given.rows, given.counted, given.columns);
  const int64_t step = given.small ? kBlockBytes : 1;
  for (int64_t row = 0; row < given.rows; row += step) {
    given.small ? top_k_of_small_rows(call, given, src, {row, std::min(step, given.rows - row)})
                : top_k_of_row(call, given, src, row);
  }
  call.finish(given.columns * kRecordBytes);
}

}  // namespace ascemu::library
