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
  const int64_t bytes = std::max(whole_blocks_of(elements * type_bytes), kRepeatBytes);
  return {whole_blocks_of(factor * bytes), factor * kRepeatBytes};
}

TmpSize rowwise_tmp(Rows shape, uint32_t element_bytes, uint32_t row_bytes) {
  const uint32_t row = whole_blocks_of(int64_t{shape.columns} * element_bytes + row_bytes);
  return {whole_blocks_of(int64_t{row} * std::max(shape.rows, 1U)), row};
}

TmpSize reduction_tmp(const ge::Shape& shape, ge::DataType type, bool reuses_source) {
  uint32_t type_bytes = 0;
  if (reuses_source || !ge::TypeUtils::GetDataTypeLength(type, type_bytes)) return {};
  // The first step of a fold halves the source.
  const uint32_t bytes = whole_blocks_of(ceil_div(shape.GetShapeSize() * type_bytes, 2));
  return {bytes, bytes};
}

}  // namespace ascemu::host
