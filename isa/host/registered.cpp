#include "isa/host/registered.h"

#include <cstdio>
#include <mutex>

#include "isa/host/tiling_data.h"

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

void save_tiling(const char* name, const void* tiling, size_t bytes, size_t alignment, void* buffer, size_t capacity) {
  if (buffer == nullptr || capacity + alignment <= bytes) {
    std::fprintf(stderr, "ascemu: error: %s::SaveToBuffer needs %zu bytes, and the buffer has %zu\n", name, bytes,
                 buffer == nullptr ? 0 : capacity);
    return;
  }
  std::memcpy(buffer, tiling, std::min(bytes, capacity));
  for (const auto& [owner, reflection] : registered().tiling_structs) {
    if (std::strcmp(reflection.name, name) == 0) note_tiling_struct(reflection);
  }
}

namespace {

struct BoundTiling {
  size_t bytes;
  void* buffer;
};

// By address and name, as a struct shares its address with its first member. Static structs outlast any destructor.
std::map<std::pair<const void*, std::string_view>, BoundTiling>& bound_tilings() {
  static auto& bound = *new std::map<std::pair<const void*, std::string_view>, BoundTiling>;
  return bound;
}

std::mutex bound_tilings_mutex;

}  // namespace

void bind_tiling(const char* name, const void* tiling, size_t bytes, void* buffer) {
  const std::lock_guard lock(bound_tilings_mutex);
  bound_tilings()[{tiling, name}] = {bytes, buffer};
}

void flush_tiling(const void* tiling, const char* name, bool ends) {
  const std::lock_guard lock(bound_tilings_mutex);
  const auto bound = bound_tilings().find({tiling, name});
  if (bound == bound_tilings().end()) return;
  const auto [bytes, buffer] = bound->second;
  save_tiling(name, tiling, bytes, 1, buffer, bytes);
  if (ends) bound_tilings().erase(bound);
}

}  // namespace ascemu::host

optiling::TilingDef& optiling::TilingDef::kept() const {
  thread_local std::map<std::pair<const void*, std::string_view>, TilingDef> views;
  return views[{tiling, name}] = *this;
}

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
