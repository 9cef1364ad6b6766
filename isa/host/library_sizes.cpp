#include "isa/host/library_sizes.h"

#include <algorithm>

namespace ascemu::host {
namespace {

uint32_t whole_blocks_of(int64_t bytes) { return round_up(std::clamp<int64_t>(bytes, 0, INT32_MAX), kBlockBytes); }

}  // namespace

Rows rows_of(const ge::Shape& shape) {
  Rows result;
  for (const int64_t size : shape.GetDims()) result = {result.rows * result.columns, static_cast<uint32_t>(size)};
  return result;
}

Rows rows_of_bsh(const ge::Shape& shape) {
  return rows_of(ge::Shape({shape.GetDim(0), shape.GetDim(1), shape.GetDim(2)}));
}

TmpSize elementwise_tmp(uint32_t factor, int64_t elements, uint32_t type_bytes) {
  const int64_t bytes = std::max<int64_t>(elements * type_bytes, kRepeatBytes);
  return {static_cast<uint32_t>(std::min<int64_t>(factor * bytes, INT32_MAX)), factor * kRepeatBytes};
}

TmpSize rowwise_tmp(Rows shape, uint32_t element_bytes, uint32_t row_bytes) {
  const uint32_t row = whole_blocks_of(int64_t{shape.columns} * element_bytes + row_bytes);
  return {whole_blocks_of(int64_t{row} * std::max(shape.rows, 1U)), row};
}

TmpSize reduction_tmp(const ge::Shape& shape, ge::DataType type, bool along_rows, bool sums, bool reuses_source) {
  uint32_t type_bytes = 0;
  if (reuses_source || !ge::TypeUtils::GetDataTypeLength(type, type_bytes)) return {};
  const auto [rows, columns] = rows_of(shape);
  // One instruction folds a short row. Otherwise the first step of a fold halves the source.
  if (along_rows && columns * type_bytes <= (sums ? kRepeatBytes : kBlockBytes)) return {};
  const uint32_t bytes = whole_blocks_of(along_rows && !sums ? int64_t{rows} * kBlockBytes
                                                             : ceil_div(shape.GetShapeSize() * type_bytes, 2));
  return {bytes, bytes};
}

TmpSize cumsum_tmp(const ge::Shape& shape, uint32_t type_bytes, bool along_rows) {
  // Rows are transposed sixteen at a time, and halves are added as floats.
  constexpr uint32_t kRowsAtOnce = 16;
  const auto [rows, columns] = rows_of(shape);
  if (along_rows) return rowwise_tmp({ceil_div(rows, kRowsAtOnce), columns}, kRowsAtOnce * (4 + 2), 0);
  return flat_tmp(shape.GetShapeSize(), type_bytes == 2 ? 4 : 0);
}

TmpSize broadcast_tmp(const Platform& platform, const ge::Shape& src, const ge::Shape& dst) {
  const Rows to = rows_of(dst);
  if (platform.chip().generation.has_vector_registers || to.rows == 1 || rows_of(src).columns == to.columns) return {};
  return rowwise_tmp({to.rows, 0}, 0, kBlockBytes);
}

bool on_registers() {
  return platform_ascendc::PlatformAscendCManager::GetInstance()->chip().generation.has_vector_registers;
}

}  // namespace ascemu::host
