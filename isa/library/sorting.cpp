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

// Merges each four adjacent lists of `length` records, in every row. Only the first `kept` of a list are of use.
Matrix merge_lists(const Matrix& records, int64_t length, int64_t kept) {
  Call& call = records.call();
  Matrix merged = call.result(records.type, records.rows, records.columns);
  call.barrier();
  for (int64_t row = 0; row < records.rows; ++row) {
    for (int64_t first = 0; first < records.columns; first += length * VMerge::kLists) {
      const int64_t count = std::min(length * VMerge::kLists, records.columns - first);
      if (count <= length) {
        const Tile lone{row, 1, first, std::min(count, kept)};
        store(merged[lone], records[lone]);
        continue;
      }
      VMerge merge{DType::F32, merged.address(row, first), {}, {}, 0};
      for (int64_t list = 0; list * length < count; ++list) {
        merge.lists[list] = records.address(row, first + list * length);
        merge.lengths[list] = static_cast<uint16_t>(std::min({length, kept, count - list * length}));
        merge.valid |= 1U << list;
      }
      issue(merge);
    }
  }
  return merged;
}

// Records of each row's keys and `positions`, of which the first `kept` are the greatest, in descending order. Equal
// keys keep their order. Several rows must fit in one tile, and `positions` is padded as the records are.
Matrix sorted_records(const Matrix& positions, int64_t columns, const TileValue& keys, int64_t kept) {
  Call& call = positions.call();
  Matrix records = call.result(DType::U64, positions.rows, round_up(columns, VSort::kRecords));
  Band{0, positions.rows, columns, kUpTo31Values}.for_each_tile([&](const Tile& tile) {
    const int64_t padded = round_up(tile.columns, VSort::kRecords);
    const Matrix scores = constant(records.slice(0, padded), -std::numeric_limits<float>::infinity());
    store(scores.slice(0, tile.columns), keys(tile));
    call.barrier();
    issue(VSort{DType::F32, records.address(0, tile.column), scores.at, positions.address(0, tile.column),
                static_cast<int32_t>(tile.rows * padded / VSort::kRecords)});
  });
  for (int64_t length = VSort::kRecords; length < records.columns; length *= VMerge::kLists) {
    records = merge_lists(records, length, kept);
  }
  return records;
}

// Puts the positions `order` in descending order of their keys.
void sort_by(const Matrix& order, const TileValue& keys) {
  const Matrix records = sorted_records(order, order.columns, keys, order.columns);
  for_each_piece(order.columns, kUpTo31Values, [&](const Tile& tile) {
    store(order[tile], take(records.as(DType::F32), counting(order.call(), tile.column, tile.columns) * 2.F + 1.F));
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

// The first `k` positions of each row in the order of its elements. The rows fit in one tile.
Matrix first_in_order(const Matrix& rows, int64_t k, bool descending) {
  Call& call = rows.call();
  if (is_float(rows.type)) {
    const auto keys = [&](const Tile& tile) { return to_float(rows[tile]) * (descending ? 1.F : -1.F); };
    const Matrix positions = index_grid(call, rows.rows, 0, round_up(rows.columns, VSort::kRecords), 1);
    const Matrix records = sorted_records(positions, rows.columns, keys, k).as(DType::F32);
    return take(records.flat(), index_grid(call, rows.rows, records.stride(), k, 2) + 1.F);
  }
  Matrix orders = call.result(DType::F32, rows.rows, k);
  for (int64_t row = 0; row < rows.rows; ++row)
    store(orders.row(row), sorted_order(rows.row(row), descending).slice(0, k));
  return orders;
}

// `indices` has no columns if the source has none.
Matrix indices_at(const Matrix& indices, const Matrix& positions) {
  return indices.columns != 0 ? take(indices, positions) : convert(positions, DType::I32);
}

// Of rows that fit in one tile, or of one long row.
void top_k_of_rows(Call& call, const TopKCall& given, const Matrix& src, const Band& band) {
  const SortTensors& tensors = given.tensors;
  const auto results = [&](const Operand& it) {
    return call.tensor(it, given.rows, given.k,
                       round_up(given.k, kBlockBytes / bytes_of(it.type)))[{band.row, band.rows, 0, given.k}];
  };
  const Matrix indices = call.tensor(tensors.src_indices, tensors.src_indices.present() ? given.counted : 0);
  const Matrix rows = src[{band.row, band.rows, 0, src.columns}];
  const Matrix order =
      src.columns <= kUpTo31Values ? first_in_order(rows, given.k, given.largest) : sorted_order(rows, given.largest);
  Band{0, band.rows, given.k, kUpTo31Values}.for_each_tile([&](const Tile& tile) {
    const Matrix starts = index_grid(call, band.rows, rows.stride(), tile.columns, 0);
    store(results(tensors.values)[tile], take(rows.flat(), starts + order[tile]));
    Matrix chosen = indices_at(indices, order[tile]);
    if (given.finished.present()) {
      const Matrix finished = take(call.tensor(given.finished, given.rows).slice(band.row, 1), constant(chosen, 0));
      chosen = select(to_float(finished) == 0.F, chosen, filled(call, DType::I32, given.counted, 1, tile.columns));
    }
    store(results(tensors.indices)[tile], chosen);
  });
}

// The band's results start on a block.
void top_k_of_small_rows(Call& call, const TopKCall& given, const Matrix& src, const Band& band) {
  const SortTensors& tensors = given.tensors;
  const Matrix orders = first_in_order(src[{band.row, band.rows, 0, src.columns}], given.k, given.largest);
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
  const int64_t step = given.small                ? kBlockBytes
                       : given.finished.present() ? 1
                                                  : std::max<int64_t>(kUpTo31Values / given.columns, 1);
  for (int64_t row = 0; row < given.rows; row += step) {
    (given.small ? top_k_of_small_rows : top_k_of_rows)(call, given, src, {row, std::min(step, given.rows - row)});
  }
  if (given.reuses_source && src.type == DType::F32 && call.on_registers())
    call.overwrite_source(src, {call.tensor(given.tensors.values, given.rows * given.k)});
  call.require_tmp(given.columns * kRecordBytes, kBlockBytes);
  call.finish(given.columns * kRecordBytes);
}

}  // namespace ascemu::library
