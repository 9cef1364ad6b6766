#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa/host/graph_codes.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

using graphStatus = uint32_t;
inline constexpr graphStatus GRAPH_SUCCESS = 0;
inline constexpr graphStatus GRAPH_FAILED = 0xffffffff;
inline constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
inline constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = 50331644;
inline constexpr graphStatus GRAPH_NULL_PTR = 1343225857;
using Status = uint32_t;
inline constexpr Status SUCCESS = GRAPH_SUCCESS;
inline constexpr Status FAILED = GRAPH_FAILED;

inline constexpr int64_t UNKNOWN_DIM = -1;
inline constexpr int64_t UNKNOWN_DIM_NUM = -2;
inline const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
inline const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};

#define ASCEMU_GE_DATA_TYPE(name, code, bits) name = (code),
#define ASCEMU_GE_FORMAT(name) name,
enum DataType : int { ASCEMU_DATA_TYPES(ASCEMU_GE_DATA_TYPE) };
enum Format : int { ASCEMU_FORMATS(ASCEMU_GE_FORMAT) FORMAT_MAX = 0xff };

// A type narrower than a byte has its bits added to this as its size.
inline constexpr uint32_t kDataTypeSizeBitOffset = 1000;
// Both give -1 for a type without a size.
int GetSizeByDataType(DataType type);
int64_t GetSizeInBytes(int64_t elements, DataType type);

const char* GetFormatName(Format format);
inline int32_t GetPrimaryFormat(int32_t format) { return format & FORMAT_MAX; }

class AscendString {
 public:
  AscendString(const char* text = "") : text_(text != nullptr ? text : "") {}
  const char* GetString() const { return text_.c_str(); }
  size_t GetLength() const { return text_.size(); }
  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator!=(const AscendString& other) const { return text_ != other.text_; }
  bool operator<(const AscendString& other) const { return text_ < other.text_; }

 private:
  std::string text_;
};

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}

  size_t GetDimNum() const { return dims_.size(); }
  int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
  graphStatus SetDim(size_t axis, int64_t size);
  std::vector<int64_t> GetDims() const { return dims_; }
  // 0 if there is no dimension, and -1 if one is unknown.
  int64_t GetShapeSize() const;

 private:
  std::vector<int64_t> dims_;
};

class TypeUtils {
 public:
  // "DT_FLOAT16" and "ND". A string that names nothing gives DT_UNDEFINED or FORMAT_RESERVED.
  static std::string DataTypeToSerialString(DataType type);
  static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
  static DataType SerialStringToDataType(const std::string& name);
  static Format SerialStringToFormat(const std::string& name);
  static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
  static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
  static bool GetDataTypeLength(DataType type, uint32_t& bytes);
};

template <class A, class B, class Result>
bool AddOverflow(A a, B b, Result& result) {
  return __builtin_add_overflow(a, b, &result);
}

template <class A, class B, class Result>
bool MulOverflow(A a, B b, Result& result) {
  return __builtin_mul_overflow(a, b, &result);
}

}  // namespace ge

template <>
struct std::hash<ge::AscendString> {
  size_t operator()(const ge::AscendString& text) const { return hash<string_view>()(text.GetString()); }
};
