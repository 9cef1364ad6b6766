#include "isa/host/registered.h"

namespace ascemu::host {

Registered& registered() {
  static Registered all;
  return all;
}

bool register_definition(const char* type, ops::OpDef (*make)(const char* type)) {
  return registered().definitions.emplace(type, make).second;
}

bool register_config(const char* type, const char* soc, ops::OpAICoreConfig (*make)()) {
  registered().configs.emplace(type, std::pair(soc, make));
  return true;
}

bool register_tiling_struct(const char* owner, const Reflection& tiling) {
  return registered().tiling_structs.emplace(owner, tiling).second;
}

void note_tiling_struct(const Reflection& tiling) { registered().filled_struct = tiling; }

}  // namespace ascemu::host

namespace gert {

using Registration = const OpImplRegisterV2&;

OpImplRegisterV2::OpImplRegisterV2(const char* type) : record_(&ascemu::host::registered().functions[type]) {}

Registration OpImplRegisterV2::InferShape(OpImpl::InferShapeKernelFunc function) const {
  record_->infer_shape = function;
  return *this;
}

Registration OpImplRegisterV2::InferDataType(OpImpl::InferDataTypeKernelFunc function) const {
  record_->infer_type = function;
  return *this;
}

Registration OpImplRegisterV2::Tiling(OpImpl::TilingKernelFunc function, size_t /*capacity*/) const {
  record_->tiling = function;
  return *this;
}

Registration OpImplRegisterV2::InputsDataDependency(std::initializer_list<int32_t> inputs) const {
  for (const int32_t input : inputs) record_->host_inputs |= uint64_t{1} << (input & 63);
  return *this;
}

}  // namespace gert
