#include "isa/host/context.h"

#include <cstring>

namespace ascemu::host {

gert::Tensor* Operands::tensor(size_t index) { return index < tensors.size() ? &tensors[index] : nullptr; }

gert::Tensor* Operands::tensor(size_t declared_index, size_t instance) {
  const gert::AnchorInstanceInfo* info = instances(declared_index);
  return info != nullptr && instance < info->GetInstanceNum() ? tensor(info->GetInstanceStart() + instance) : nullptr;
}

const gert::AnchorInstanceInfo* Operands::instances(size_t declared_index) const {
  return declared_index < declared.size() ? &declared[declared_index] : nullptr;
}

}  // namespace ascemu::host

namespace gert {

int64_t Shape::GetShapeSize() const {
  int64_t size = 1;
  for (size_t axis = 0; axis < rank_; ++axis) {
    if (ge::MulOverflow(size, dims_[axis], size)) return kInvalidDimValue;
  }
  return size;
}

void Shape::SetDim(size_t axis, int64_t size) {
  if (axis >= kMaxDimNum) return;
  dims_[axis] = size;
  // As with the vendor's, the axis itself is not counted.
  rank_ = std::max(rank_, axis);
}

Shape& Shape::AppendDim(int64_t size) {
  if (rank_ < kMaxDimNum) dims_[rank_++] = size;
  return *this;
}

Tensor::Tensor(const Shape& shape, const CompileTimeTensorDesc& description, const void* data)
    : CompileTimeTensorDesc(description), data_(data) {
  shape_.MutableOriginShape() = shape_.MutableStorageShape() = shape;
}

const void* RuntimeAttrs::value(size_t index) const { return index < values.size() ? values[index] : nullptr; }
const int64_t* RuntimeAttrs::GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
const float* RuntimeAttrs::GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
const bool* RuntimeAttrs::GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
const char* RuntimeAttrs::GetStr(size_t index) const { return GetAttrPointer<char>(index); }

const TypedContinuousVector<int64_t>* RuntimeAttrs::GetListInt(size_t index) const {
  return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
}

const TypedContinuousVector<float>* RuntimeAttrs::GetListFloat(size_t index) const {
  return GetAttrPointer<TypedContinuousVector<float>>(index);
}

const ContinuousVectorVector* RuntimeAttrs::GetListListInt(size_t index) const {
  return GetAttrPointer<ContinuousVectorVector>(index);
}

TilingData::TilingData() : words_(kCapacity / sizeof(uint64_t)) {}

ge::graphStatus TilingData::append_bytes(const void* data, size_t bytes) {
  if (size_ > kCapacity || bytes > kCapacity - size_) return ge::GRAPH_FAILED;
  std::memcpy(static_cast<char*>(GetData()) + size_, data, bytes);
  size_ += bytes;
  return ge::GRAPH_SUCCESS;
}

size_t ExtendedKernelContext::GetComputeNodeInputNum() const { return inputs().tensors.size(); }
size_t ExtendedKernelContext::GetComputeNodeOutputNum() const { return outputs().tensors.size(); }
size_t ExtendedKernelContext::GetIrInputsNum() const { return inputs().declared.size(); }
size_t ExtendedKernelContext::GetIrOutputsNum() const { return outputs().declared.size(); }

ge::graphStatus InferDataTypeContext::SetOutputDataType(size_t index, ge::DataType type) {
  Tensor* output = outputs().tensor(index);
  if (output == nullptr) return ge::GRAPH_FAILED;
  output->SetDataType(type);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TilingContext::SetTilingKey(uint64_t key) {
  node_->tiling_key = key;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TilingContext::SetBlockDim(uint32_t blocks) {
  node_->blocks = blocks;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TilingContext::SetLocalMemorySize(uint32_t bytes) {
  node_->local_memory_bytes = bytes;
  return ge::GRAPH_SUCCESS;
}

size_t* TilingContext::GetWorkspaceSizes(size_t count) {
  // Earlier results must stay valid.
  constexpr size_t kMostWorkspaces = 16;
  if (count > kMostWorkspaces) return nullptr;
  node_->workspaces.reserve(kMostWorkspaces);
  node_->workspaces.resize(count);
  return node_->workspaces.data();
}

size_t TilingContext::GetWorkspaceNum() const { return node_->workspaces.size(); }

}  // namespace gert
