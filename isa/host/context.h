#pragma once

#include <memory>

#include "isa/host/platform.h"
#include "isa/host/registry.h"
#include "isa/host/securec.h"
#include "isa/host/shape.h"

// What the framework hands to an operator's shape inference and tiling.

namespace gert {

// The tensors of one declared input or output: none if it is optional and absent, any number if it is a list.
class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}
  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }

 private:
  size_t start_;
  size_t count_;
};

class RuntimeAttrs {
 public:
  // By the order of declaration.
  std::vector<const void*> values;

  size_t GetAttrNum() const { return values.size(); }
  template <class T>
  const T* GetAttrPointer(size_t index) const {
    return static_cast<const T*>(value(index));
  }
  const int64_t* GetInt(size_t index) const;
  const float* GetFloat(size_t index) const;
  const bool* GetBool(size_t index) const;
  const char* GetStr(size_t index) const;
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const;
  const TypedContinuousVector<float>* GetListFloat(size_t index) const;
  const ContinuousVectorVector* GetListListInt(size_t index) const;

 private:
  const void* value(size_t index) const;
};

class TilingData {
 public:
  static constexpr size_t kCapacity = 256 << 10;

  TilingData();
#ifdef ASCEMU_TILING_TEST
  static std::unique_ptr<uint8_t[]> CreateCap(size_t /*capacity*/) {
    return std::make_unique<uint8_t[]>(sizeof(TilingData));
  }
#endif
  size_t GetCapacity() const { return kCapacity; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t bytes) { size_ = bytes; }
  void* GetData() { return words_.data(); }
  const void* GetData() const { return words_.data(); }

  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    return append_bytes(values, count * sizeof(T));
  }
  template <class T>
  ge::graphStatus Append(const T& value) {
    return append_bytes(&value, sizeof(T));
  }

 private:
  ge::graphStatus append_bytes(const void* data, size_t bytes);

  std::vector<uint64_t> words_;
  size_t size_ = 0;
};

}  // namespace gert

namespace ascemu::host {

// An operator's inputs, or its outputs.
struct Operands {
  std::vector<gert::Tensor> tensors;
  std::vector<gert::AnchorInstanceInfo> declared;

  // These give null where there is none.
  gert::Tensor* tensor(size_t index);
  gert::Tensor* tensor(size_t declared_index, size_t instance);
  const gert::AnchorInstanceInfo* instances(size_t declared_index) const;
};

// One call of an operator: what its host code is told, and what it decides.
struct Node {
  std::string type;
  Operands inputs;
  Operands outputs;
  gert::RuntimeAttrs attributes;
  fe::PlatFormInfos platform;
  std::shared_ptr<void> compile_info;

  gert::TilingData tiling;
  uint64_t tiling_key = 0;
  uint32_t blocks = 0;
  std::vector<size_t> workspaces;
  uint32_t local_memory_bytes = 0;
  uint32_t schedule_mode = 0;
};

}  // namespace ascemu::host

namespace gert {

// It answers for the node's ComputeNodeInfo too.
class ExtendedKernelContext {
 public:
  explicit ExtendedKernelContext(ascemu::host::Node& node) : node_(&node) {}

  const char* GetNodeName() const { return node_->type.c_str(); }
  const char* GetNodeType() const { return node_->type.c_str(); }
  const RuntimeAttrs* GetAttrs() const { return &node_->attributes; }
  const ExtendedKernelContext* GetComputeNodeInfo() const { return this; }

  size_t GetComputeNodeInputNum() const;
  size_t GetComputeNodeOutputNum() const;
  size_t GetInputsNum() const { return GetComputeNodeInputNum(); }
  size_t GetOutputsNum() const { return GetComputeNodeOutputNum(); }
  size_t GetIrInputsNum() const;
  size_t GetIrOutputsNum() const;
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t index) const { return inputs().instances(index); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t index) const { return outputs().instances(index); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t index) const { return inputs().instances(index); }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t index) const { return outputs().instances(index); }

  // A plain index counts the tensors that are present. The others count declarations.
  const Tensor* GetInputTensor(size_t index) const { return inputs().tensor(index); }
  const Tensor* GetOptionalInputTensor(size_t index) const { return inputs().tensor(index, 0); }
  const Tensor* GetRequiredInputTensor(size_t index) const { return inputs().tensor(index, 0); }
  const Tensor* GetDynamicInputTensor(size_t index, size_t instance) const { return inputs().tensor(index, instance); }

  using Description = const CompileTimeTensorDesc*;
  Description GetInputDesc(size_t index) const { return inputs().tensor(index); }
  Description GetOptionalInputDesc(size_t index) const { return inputs().tensor(index, 0); }
  Description GetRequiredInputDesc(size_t index) const { return inputs().tensor(index, 0); }
  Description GetDynamicInputDesc(size_t index, size_t instance) const { return inputs().tensor(index, instance); }
  Description GetOutputDesc(size_t index) const { return outputs().tensor(index); }
  Description GetInputTdInfo(size_t index) const { return GetInputDesc(index); }
  Description GetOutputTdInfo(size_t index) const { return GetOutputDesc(index); }
  CompileTimeTensorDesc* MutableOutputTdInfo(size_t index) const { return outputs().tensor(index); }

 protected:
  ascemu::host::Operands& inputs() const { return node_->inputs; }
  ascemu::host::Operands& outputs() const { return node_->outputs; }
  static StorageShape* shapes_of(Tensor* tensor) { return tensor != nullptr ? &tensor->GetShape() : nullptr; }

  ascemu::host::Node* node_;
};

using ComputeNodeInfo = ExtendedKernelContext;

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const { return shape_of(inputs().tensor(index)); }
  const Shape* GetOptionalInputShape(size_t index) const { return GetDynamicInputShape(index, 0); }
  const Shape* GetRequiredInputShape(size_t index) const { return GetDynamicInputShape(index, 0); }
  const Shape* GetDynamicInputShape(size_t index, size_t instance) const {
    return shape_of(inputs().tensor(index, instance));
  }
  Shape* GetOutputShape(size_t index) { return shape_of(outputs().tensor(index)); }

 private:
  static Shape* shape_of(Tensor* tensor) { return tensor != nullptr ? &tensor->GetShape().MutableShape() : nullptr; }
};

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const { return type_of(inputs().tensor(index)); }
  ge::DataType GetOptionalInputDataType(size_t index) const { return GetDynamicInputDataType(index, 0); }
  ge::DataType GetRequiredInputDataType(size_t index) const { return GetDynamicInputDataType(index, 0); }
  ge::DataType GetDynamicInputDataType(size_t index, size_t instance) const {
    return type_of(inputs().tensor(index, instance));
  }
  ge::DataType GetOutputDataType(size_t index) const { return type_of(outputs().tensor(index)); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type);

 private:
  static ge::DataType type_of(Tensor* tensor) { return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED; }
};

// Shapes are always known here, so the functions that take this are compiled and never called.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  const Range<Shape>* GetInputShapeRange(size_t /*index*/) const { return nullptr; }
  const Range<Shape>* GetOptionalInputShapeRange(size_t /*index*/) const { return nullptr; }
  const Range<Shape>* GetRequiredInputShapeRange(size_t /*index*/) const { return nullptr; }
  const Range<Shape>* GetDynamicInputShapeRange(size_t /*index*/, size_t /*instance*/) const { return nullptr; }
  const Range<Tensor>* GetInputTensorRange(size_t /*index*/) const { return nullptr; }
  Range<Shape>* GetOutputShapeRange(size_t /*index*/) { return nullptr; }
};

using TensorRange = Range<Tensor>;

class TilingParseContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  fe::PlatFormInfos* GetPlatformInfo() const { return &node_->platform; }
  const char* GetCompiledJson() const { return "{}"; }
  template <class T>
  T* GetCompiledInfo() {
    return static_cast<T*>(node_->compile_info.get());
  }
};

class TilingContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const StorageShape* GetInputShape(size_t index) const { return shapes_of(inputs().tensor(index)); }
  const StorageShape* GetOptionalInputShape(size_t index) const { return GetDynamicInputShape(index, 0); }
  const StorageShape* GetRequiredInputShape(size_t index) const { return GetDynamicInputShape(index, 0); }
  const StorageShape* GetDynamicInputShape(size_t index, size_t instance) const {
    return shapes_of(inputs().tensor(index, instance));
  }
  const StorageShape* GetOutputShape(size_t index) const { return shapes_of(outputs().tensor(index)); }

  // Every tensor is contiguous here.
  bool InputIsView(size_t /*index*/) const { return false; }
  bool DynamicInputIsView(size_t /*index*/, size_t /*instance*/) const { return false; }
  int64_t GetInputOffset(size_t /*index*/) const { return 0; }
  const Stride* GetInputStride(size_t /*index*/) const { return nullptr; }
  const Stride* GetDynamicInputStride(size_t /*index*/, size_t /*instance*/) const { return nullptr; }

  fe::PlatFormInfos* GetPlatformInfo() const { return &node_->platform; }
  template <class T = void>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(node_->compile_info.get());
  }
  int32_t GetDeterministic() const { return 0; }
  int32_t GetDeterministicLevel() const { return 0; }

  uint64_t GetTilingKey() const { return node_->tiling_key; }
  ge::graphStatus SetTilingKey(uint64_t key);
  uint32_t GetBlockDim() const { return node_->blocks; }
  uint32_t GetSimdNumBlocks() const { return node_->blocks; }
  ge::graphStatus SetBlockDim(uint32_t blocks);
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
  uint32_t GetLocalMemorySize() const { return node_->local_memory_bytes; }
  ge::graphStatus SetLocalMemorySize(uint32_t bytes);
  ge::graphStatus SetDynUBufSize(uint32_t bytes) { return SetLocalMemorySize(bytes); }
  size_t* GetWorkspaceSizes(size_t count);
  size_t GetWorkspaceNum() const;
  // Launches never overlap, and an output with an InitValue is always filled.
  ge::graphStatus SetScheduleMode(uint32_t mode) {
    node_->schedule_mode = mode;
    return ge::GRAPH_SUCCESS;
  }
  uint32_t GetScheduleMode() const { return node_->schedule_mode; }
  ge::graphStatus SetNeedAtomic(bool /*needed*/) { return ge::GRAPH_SUCCESS; }

#ifdef ASCEMU_TILING_TEST
  template <class T>
  T* GetOutputPointer(size_t /*index*/) {
    static T result;
    return &result;
  }
#endif

  TilingData* GetRawTilingData() { return &node_->tiling; }
  template <class T>
  T* GetTilingData() {
    if (sizeof(T) > TilingData::kCapacity) return nullptr;
    ascemu::host::note_tiling_struct(ascemu::host::reflect<T>());
    node_->tiling.SetDataSize(sizeof(T));
    return static_cast<T*>(node_->tiling.GetData());
  }
};

}  // namespace gert
