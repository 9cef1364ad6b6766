#include <cstring>

#include "isa/host/graph_types.h"

namespace ge {
namespace {

struct DataTypeRow {
  DataType type;
  const char* name;
  int bits;
};

#define ASCEMU_DATA_TYPE_ROW(name, code, bits) {name, #name, bits},
#define ASCEMU_FORMAT_NAME(name) #name,
constexpr DataTypeRow kDataTypes[] = {ASCEMU_DATA_TYPES(ASCEMU_DATA_TYPE_ROW)};
constexpr const char* kFormatNames[] = {ASCEMU_FORMATS(ASCEMU_FORMAT_NAME)};

const DataTypeRow& row_of(DataType type) {
  for (const DataTypeRow& row : kDataTypes) {
    if (row.type == type) return row;
  }
  return row_of(DT_UNDEFINED);
}

}  // namespace

int GetSizeByDataType(DataType type) {
  const int bits = row_of(type).bits;
  if (bits == 0) return -1;
  return bits < 8 ? static_cast<int>(kDataTypeSizeBitOffset) + bits : bits / 8;
}

int64_t GetSizeInBytes(int64_t elements, DataType type) {
  int64_t bits = row_of(type).bits;
  if (bits == 0 || elements < 0 || MulOverflow(elements, bits, bits)) return -1;
  return bits / 8 + (bits % 8 != 0 ? 1 : 0);
}

const char* GetFormatName(Format format) {
  const int32_t primary = GetPrimaryFormat(format);
  return kFormatNames[primary < FORMAT_END ? primary : FORMAT_RESERVED] + std::strlen("FORMAT_");
}

graphStatus Shape::SetDim(size_t axis, int64_t size) {
  if (axis >= dims_.size()) return GRAPH_FAILED;
  dims_[axis] = size;
  return GRAPH_SUCCESS;
}

int64_t Shape::GetShapeSize() const {
  int64_t size = dims_.empty() ? 0 : 1;
  for (const int64_t dim : dims_) {
    if (dim < 0) return UNKNOWN_DIM;
    if (MulOverflow(size, dim, size)) return 0;
  }
  return size;
}

std::string TypeUtils::DataTypeToSerialString(DataType type) { return row_of(type).name; }

DataType TypeUtils::SerialStringToDataType(const std::string& name) {
  for (const DataTypeRow& row : kDataTypes) {
    if (name == row.name) return row.type;
  }
  return DT_UNDEFINED;
}

Format TypeUtils::SerialStringToFormat(const std::string& name) {
  for (int code = 0; code < FORMAT_END; ++code) {
    if (name == GetFormatName(static_cast<Format>(code))) return static_cast<Format>(code);
  }
  return FORMAT_RESERVED;
}

bool TypeUtils::GetDataTypeLength(DataType type, uint32_t& bytes) {
  const int size = GetSizeByDataType(type);
  if (size > 0) bytes = size;
  return size > 0;
}

}  // namespace ge
