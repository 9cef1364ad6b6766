#include "emu/op/element_type.h"

#include <algorithm>

namespace ascemu::op {
namespace {

// Where several share a NumPy type, the first is what a file of that type holds.
constexpr ElementType kElementTypes[] = {
    {ge::DT_FLOAT, "float32", "float", {'f', 4}},
    {ge::DT_FLOAT16, "float16", "half", {'f', 2}},
    {ge::DT_BF16, "bfloat16", "bfloat16_t", {'V', 2}},
    {ge::DT_DOUBLE, "float64", "double", {'f', 8}},
    {ge::DT_INT8, "int8", "int8_t", {'i', 1}},
    {ge::DT_INT16, "int16", "int16_t", {'i', 2}},
    {ge::DT_INT32, "int32", "int32_t", {'i', 4}},
    {ge::DT_INT64, "int64", "int64_t", {'i', 8}},
    {ge::DT_UINT8, "uint8", "uint8_t", {'u', 1}},
    {ge::DT_UINT16, "uint16", "uint16_t", {'u', 2}},
    {ge::DT_UINT32, "uint32", "uint32_t", {'u', 4}},
    {ge::DT_UINT64, "uint64", "uint64_t", {'u', 8}},
    {ge::DT_BOOL, "bool", "bool", {'b', 1}},
    {ge::DT_COMPLEX32, "complex32", "complex32", {'c', 4}},
    {ge::DT_COMPLEX64, "complex64", "complex64", {'c', 8}},
    {ge::DT_COMPLEX128, "complex128", "complex128", {'c', 16}},
    {ge::DT_FLOAT8_E4M3FN, "float8_e4m3fn", "fp8_e4m3fn_t", {'V', 1}},
    {ge::DT_FLOAT8_E5M2, "float8_e5m2", "fp8_e5m2_t", {'V', 1}},
    {ge::DT_FLOAT8_E8M0, "float8_e8m0", "fp8_e8m0_t", {'V', 1}},
    {ge::DT_HIFLOAT8, "hifloat8", "hifloat8_t", {'V', 1}},
    {ge::DT_FLOAT4_E2M1, "float4_e2m1", "fp4x2_e2m1_t", {'V', 1}},
    {ge::DT_FLOAT4_E1M2, "float4_e1m2", "fp4x2_e1m2_t", {'V', 1}},
    {ge::DT_INT4, "int4", "int4b_t", {'V', 1}},
    {ge::DT_UINT1, "uint1", "uint1b_t", {'V', 1}},
};

template <class Matches>
const ElementType* first_element_type(Matches matches) {
  const ElementType* found = std::ranges::find_if(kElementTypes, matches);
  return found != std::end(kElementTypes) ? found : nullptr;
}

}  // namespace

const ElementType* find_element_type(std::string_view name) {
  if (name == "bf16") name = "bfloat16";
  return first_element_type([name](const ElementType& type) { return name == type.name || name == type.spelling; });
}

const ElementType* find_element_type(ge::DataType code) {
  return first_element_type([code](const ElementType& type) { return code == type.code; });
}

const ElementType* find_element_type(NpyType npy) {
  if (npy == NpyType{'V', 1}) return nullptr;
  return first_element_type([npy](const ElementType& type) { return npy == type.npy; });
}

}  // namespace ascemu::op
