#include "emu/data/element_type.h"

#include <strings.h>

#include <algorithm>

namespace ascemu {
namespace {

// Where several share a NumPy type or a DType, the first is what that stands for.
constexpr ElementType kElementTypes[] = {
    {ge::DT_FLOAT, "float32", DType::F32, {'f', 4}},
    {ge::DT_FLOAT16, "float16", DType::F16, {'f', 2}},
    {ge::DT_BF16, "bfloat16", DType::BF16, {'V', 2}},
    {ge::DT_DOUBLE, "float64", DType::F64, {'f', 8}},
    {ge::DT_INT8, "int8", DType::I8, {'i', 1}},
    {ge::DT_INT16, "int16", DType::I16, {'i', 2}},
    {ge::DT_INT32, "int32", DType::I32, {'i', 4}},
    {ge::DT_INT64, "int64", DType::I64, {'i', 8}},
    {ge::DT_UINT8, "uint8", DType::U8, {'u', 1}},
    {ge::DT_UINT16, "uint16", DType::U16, {'u', 2}},
    {ge::DT_UINT32, "uint32", DType::U32, {'u', 4}},
    {ge::DT_UINT64, "uint64", DType::U64, {'u', 8}},
    {ge::DT_BOOL, "bool", DType::U8, {'b', 1}, "bool"},
    {ge::DT_COMPLEX32, "complex32", DType::F16, {'c', 4}, spelling_of(DType::C32)},
    {ge::DT_COMPLEX64, "complex64", DType::F32, {'c', 8}, spelling_of(DType::C64)},
    {ge::DT_COMPLEX128, "complex128", DType::F64, {'c', 16}, "complex128"},
    {ge::DT_FLOAT8_E4M3FN, "float8_e4m3fn", DType::F8E4M3, {'V', 1}},
    {ge::DT_FLOAT8_E5M2, "float8_e5m2", DType::F8E5M2, {'V', 1}},
    {ge::DT_FLOAT8_E8M0, "float8_e8m0", DType::F8E8M0, {'V', 1}},
    {ge::DT_HIFLOAT8, "hifloat8", DType::HiF8, {'V', 1}},
    {ge::DT_FLOAT4_E2M1, "float4_e2m1", DType::F4E2M1, {'V', 1}},
    {ge::DT_FLOAT4_E1M2, "float4_e1m2", DType::F4E1M2, {'V', 1}},
    {ge::DT_INT4, "int4", DType::I4, {'V', 1}},
    {ge::DT_UINT1, "uint1", DType::U8, {'V', 1}, "uint1b_t"},
};

template <class Matches>
const ElementType* first_element_type(Matches matches) {
  const ElementType* found = std::ranges::find_if(kElementTypes, matches);
  return found != std::end(kElementTypes) ? found : nullptr;
}

}  // namespace

const ElementType* find_element_type(std::string_view name) {
  const auto is = [name](std::string_view other) {
    return name.size() == other.size() && strncasecmp(name.begin(), other.begin(), name.size()) == 0;
  };
  return first_element_type([&](const ElementType& type) {
    const std::string_view spelling = type.spelling;
    const std::optional<DType> dtype = dtype_of_element(type);
    return is(type.name) || is(spelling) || is(spelling.substr(0, spelling.rfind("_t"))) ||
           (dtype && is(name_of(*dtype)));
  });
}

const ElementType* find_element_type(ge::DataType code) {
  return first_element_type([code](const ElementType& type) { return code == type.code; });
}

const ElementType* find_element_type(NpyType npy) {
  if (npy == NpyType{'V', 1}) return nullptr;
  return first_element_type([npy](const ElementType& type) { return npy == type.npy; });
}

const ElementType& element_type_of(DType type) {
  return *first_element_type([type](const ElementType& it) { return dtype_of_element(it) == type; });
}

std::optional<DType> dtype_of_element(const ElementType& type) {
  if (type.parts() == 1) return type.part;
  if (type.part == DType::F64) return std::nullopt;
  return type.part == DType::F16 ? DType::C32 : DType::C64;
}

}  // namespace ascemu
