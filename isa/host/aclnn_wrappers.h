#pragma once

#include "isa/host/aclnn_errors.h"
#include "isa/host/aclnn_objects.h"
#include "isa/host/helpers/log.h"

// What a hand-written aclnn interface uses to check its arguments before it calls the generated aclnnInner form.

namespace op {

using DataType = ge::DataType;
using Format = ge::Format;
using Shape = gert::Shape;

inline aclDataType ToAclDataType(DataType type) { return static_cast<aclDataType>(type); }
inline DataType ToOpDataType(aclDataType type) { return static_cast<DataType>(type); }
inline aclFormat ToAclFormat(Format format) { return static_cast<aclFormat>(format); }
inline Format ToOpFormat(aclFormat format) { return static_cast<Format>(format); }
inline bool IsContiguous(const aclTensor* tensor) { return tensor->is_contiguous(); }

inline ge::AscendString ToString(DataType type) { return Ops::Base::ToString(type).c_str(); }
inline ge::AscendString ToString(Format format) { return Ops::Base::ToString(format).c_str(); }
inline ge::AscendString ToString(const Shape& shape) { return Ops::Base::ToString(shape).c_str(); }
inline ge::AscendString ToString(const std::initializer_list<DataType>& types) {
  std::string text;
  for (const DataType type : types) text.append(text.empty() ? "" : ",").append(Ops::Base::ToString(type));
  return ("[" + text + "]").c_str();
}

inline bool CheckType(DataType type, const std::initializer_list<DataType>& allowed) {
  return std::find(allowed.begin(), allowed.end(), type) != allowed.end();
}

}  // namespace op

// Here only an error has a first argument before its format.
#undef OP_LOGD
#undef OP_LOGI
#undef OP_LOGW
#define OP_LOGD(...) ASCEMU_OP_LOG(Debug, __VA_ARGS__)
#define OP_LOGI(...) ASCEMU_OP_LOG(Info, __VA_ARGS__)
#define OP_LOGW(...) ASCEMU_OP_LOG(Warning, __VA_ARGS__)

// These only feed the vendor's profiler.
#define L2_DFX_PHASE_1(...)
#define L2_DFX_PHASE_2(...)

#define CHECK_COND(condition, result, ...) OP_CHECK_IF(!(condition), OP_LOGE(result, __VA_ARGS__), return result)
#define CHECK_RET(condition, result) CHECK_COND(condition, result, "%s is false", #condition)
#define OP_CHECK(condition, log, leave) OP_CHECK_IF(!(condition), log, leave)

#define ASCEMU_WRAPPER_CHECK(condition, tensor, complaint, leave) \
  OP_CHECK(condition, OP_LOGE(0, "%s %s", #tensor, complaint), leave)
#define OP_CHECK_NULL(pointer, leave) ASCEMU_WRAPPER_CHECK((pointer) != nullptr, pointer, "is null", leave)
#define OP_CHECK_DTYPE_NOT_SUPPORT(tensor, types, leave) \
  ASCEMU_WRAPPER_CHECK(::op::CheckType((tensor)->type, types), tensor, "has none of the types in " #types, leave)
#define OP_CHECK_DTYPE_NOT_MATCH(tensor, wanted, leave) \
  ASCEMU_WRAPPER_CHECK((tensor)->type == (wanted), tensor, "does not have the type " #wanted, leave)
#define OP_CHECK_DTYPE_NOT_SAME(tensor, other, leave) \
  ASCEMU_WRAPPER_CHECK((tensor)->type == (other)->type, tensor, "does not have the type of " #other, leave)
#define OP_CHECK_SHAPE_NOT_EQUAL(tensor, other, leave) \
  ASCEMU_WRAPPER_CHECK((tensor)->shape == (other)->shape, tensor, "does not have the shape of " #other, leave)
#define ASCEMU_WRAPPER_RANK(tensor, relation, rank, complaint, leave)                                               \
  ASCEMU_WRAPPER_CHECK((tensor)->shape.GetDimNum() relation static_cast<size_t>(rank), tensor, complaint " " #rank, \
                       leave)
#define OP_CHECK_WRONG_DIMENSION(tensor, rank, leave) \
  ASCEMU_WRAPPER_RANK(tensor, ==, rank, "has a rank other than", leave)
#define OP_CHECK_MAX_DIM(tensor, rank, leave) ASCEMU_WRAPPER_RANK(tensor, <=, rank, "has a rank above", leave)
#define OP_CHECK_MIN_DIM(tensor, rank, leave) ASCEMU_WRAPPER_RANK(tensor, >=, rank, "has a rank below", leave)
