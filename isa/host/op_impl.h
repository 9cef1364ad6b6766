#pragma once

#include "isa/host/context.h"

namespace gert {

// An operator's host functions. Each registration for the same type adds to the same record.
struct OpImpl {
  struct OpImplFunctions;
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
  using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
  using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
  using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);

  InferShapeKernelFunc infer_shape = nullptr;
  InferDataTypeKernelFunc infer_type = nullptr;
  TilingKernelFunc tiling = nullptr;
  TilingParseFunc parse_tiling = nullptr;
  void* (*new_compile_info)() = nullptr;
  void (*delete_compile_info)(void*) = nullptr;
  // A bit for each declared input whose values the host may read.
  uint64_t host_inputs = 0;
};

using OpImplKernelRegistry = OpImpl;

enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  using Self = const OpImplRegisterV2&;
  explicit OpImplRegisterV2(const char* type);

  Self InferShape(OpImpl::InferShapeKernelFunc function) const;
  Self InferDataType(OpImpl::InferDataTypeKernelFunc function) const;
  Self Tiling(OpImpl::TilingKernelFunc function, size_t capacity = 0) const;
  template <class CompileInfo>
  Self TilingParse(OpImpl::TilingParseFunc function) const {
    record_->parse_tiling = function;
    record_->new_compile_info = []() -> void* { return new CompileInfo(); };
    record_->delete_compile_info = [](void* info) { delete static_cast<CompileInfo*>(info); };
    return *this;
  }
  Self InputsDataDependency(std::initializer_list<int32_t> inputs) const;
  Self TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                  std::initializer_list<TilingPlacement> /*placements*/ = {}) const {
    return InputsDataDependency(inputs);
  }
  Self HostInputs(std::initializer_list<int32_t> inputs) const { return InputsDataDependency(inputs); }

  // These serve the compilation of graphs.
  Self InferShapeRange(OpImpl::InferShapeRangeKernelFunc /*function*/) const { return *this; }
  Self OutputShapeDependOnCompute(std::initializer_list<int32_t> /*outputs*/) const { return *this; }
  template <class... Default>
  Self PrivateAttr(const char* /*name*/, const Default&... /*value*/) const {
    return *this;
  }
  Self InferOutDataTypeSameWithFirstInput() const { return *this; }
  template <class Function>
  Self GenSimplifiedKey(Function /*function*/) const {
    return *this;
  }

  OpImpl& record() const { return *record_; }

 private:
  OpImpl* record_;
};

}  // namespace gert

#ifndef VAR_UNUSED
#define VAR_UNUSED __attribute__((unused))
#endif
#define IMPL_OP(type) ASCEMU_AT_LOAD = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP_INFERSHAPE(type) IMPL_OP(type)
#define IMPL_OP_OPTILING(type) IMPL_OP(type)
// Tiling that a card would run on its AI CPU runs on the host.
#define DEVICE_IMPL_OP_OPTILING(type) IMPL_OP(type)
