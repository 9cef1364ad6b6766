#pragma once

#include <map>

#include "isa/host/op_host.h"
#include "isa/host/testing/unit_tests.h"

// The builders with which a repository's test helpers make contexts, and the registry in which they find functions.

namespace ascemu::host {

struct BuiltContext {
  Node node;
  TilingCall call;
  // Every kind of context is only a view of the node.
  gert::TilingContext context{node};
};

class ContextDraft {
 public:
  void add_attribute(bool value);
  void add_attribute(int64_t value);
  void add_attribute(float value);
  void add_attribute(const ge::AscendString& value);
  template <class Item>
  void add_attribute(const std::vector<Item>& items) {
    const size_t first = call.attributes.size();
    for (const Item& item : items) add_attribute(item);
    join_attributes(first);
  }
  std::shared_ptr<BuiltContext> build() const;

  TilingCall call;
  std::vector<gert::Tensor*> inputs;
  std::vector<gert::Tensor*> outputs;
  // Where there is one, only the shape of the tensor may be read: helpers pass a bare shape in its place.
  std::map<size_t, gert::CompileTimeTensorDesc> input_descriptions;
  std::map<size_t, gert::CompileTimeTensorDesc> output_descriptions;

 private:
  void join_attributes(size_t first);
};

}  // namespace ascemu::host

// Helpers and tests count on these.
namespace op {}
using ge::AscendString;

// Tests ask for a fuller log of a tiling, and none runs.
inline int32_t dlog_setlevel(int32_t /*module*/, int32_t /*level*/, int32_t /*events*/) { return 0; }

namespace gert {

class KernelContext;

// A view, whose case is run as a contiguous tensor.
class TensorV2 : public Tensor {
 public:
  TensorV2(const StorageShape& shape, const StorageFormat& format, TensorPlacement place, ge::DataType type,
           const void* data, std::nullptr_t /*manager*/ = nullptr, const Stride& /*stride*/ = {},
           int64_t /*offset*/ = 0)
      : Tensor(shape, format, place, type, data) {}
  using Tensor::Tensor;
  Stride& MutableStride() { return stride_; }
  void SetOffset(int64_t /*offset*/) {}

 private:
  Stride stride_;
};

template <class Context>
class ContextHolder {
 public:
  Context* GetContext() const { return built != nullptr ? reinterpret_cast<Context*>(&built->context) : nullptr; }

  std::shared_ptr<ascemu::host::BuiltContext> built;
};

template <class Builder>
class OpContextBuilderBase {  // NOLINT(bugprone-crtp-constructor-accessibility): its builders are aggregates
 public:
  Builder& OpType(const ge::AscendString& /*type*/) { return self(); }
  Builder& OpName(const ge::AscendString& /*name*/) { return self(); }
  Builder& IONum(size_t inputs, size_t outputs) {
    return IOInstanceNum(std::vector<uint32_t>(inputs, 1), std::vector<uint32_t>(outputs, 1));
  }
  Builder& IOInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs) {
    draft_.call.input_counts = inputs;
    draft_.call.output_counts = outputs;
    return self();
  }
  template <class Value>
  Builder& AppendAttr(const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      draft_.add_attribute(ge::AscendString(value.c_str()));
    } else {
      draft_.add_attribute(value);
    }
    return self();
  }
  Builder& InputTensors(const std::vector<Tensor*>& tensors) {
    draft_.inputs = tensors;
    return self();
  }
  Builder& OutputTensors(const std::vector<Tensor*>& tensors) {
    draft_.outputs = tensors;
    return self();
  }

  // An older release keeps the above in an object of their own.
  Builder& MutableOpInfo() { return self(); }
  template <class Value>
  Builder& Attr(const ge::AscendString& /*name*/, const Value& value) {
    return AppendAttr(value);
  }
  Builder& SetInputTd(size_t index, ge::DataType type, ge::Format origin, ge::Format storage) {
    draft_.input_descriptions[index] = {type, {origin, storage, {}}};
    return self();
  }
  Builder& SetOutputTd(size_t index, ge::DataType type, ge::Format origin, ge::Format storage) {
    draft_.output_descriptions[index] = {type, {origin, storage, {}}};
    return self();
  }

  // The real chip's take the place of these.
  Builder& CompileInfo(const void* /*info*/) { return self(); }
  Builder& PlatformInfo(const void* /*platform*/) { return self(); }

 protected:
  ascemu::host::ContextDraft draft_;

 private:
  Builder& self() { return static_cast<Builder&>(*this); }
};

class OpTilingContextBuilder : public OpContextBuilderBase<OpTilingContextBuilder> {
 public:
  OpTilingContextBuilder& Deterministic(int32_t /*on*/) { return *this; }
  OpTilingContextBuilder& DeterministicLevel(int32_t /*level*/) { return *this; }
  OpTilingContextBuilder& TilingData(const gert::TilingData* /*data*/) { return *this; }
  OpTilingContextBuilder& TilingDataSize(size_t /*bytes*/) { return *this; }
  OpTilingContextBuilder& Workspace(const ContinuousVector* /*sizes*/) { return *this; }
  ContextHolder<TilingContext> Build() { return {draft_.build()}; }
};

class OpTilingParseContextBuilder : public OpContextBuilderBase<OpTilingParseContextBuilder> {
 public:
  OpTilingParseContextBuilder& CompiledJson(const char* /*json*/) { return *this; }
  OpTilingParseContextBuilder& CompiledInfo(const void* /*info*/) { return *this; }
  ContextHolder<TilingParseContext> Build() { return {draft_.build()}; }
};

// Helpers derive from these in the same headers.
class OpInferShapeContextBuilder : public OpContextBuilderBase<OpInferShapeContextBuilder> {};
class OpInferShapeRangeContextBuilder : public OpContextBuilderBase<OpInferShapeRangeContextBuilder> {};
class OpInferDataTypeContextBuilder : public OpContextBuilderBase<OpInferDataTypeContextBuilder> {};

class OpImplSpaceRegistryV2 {
 public:
  // Functions that only take note of the call, and succeed.
  const OpImpl::OpImplFunctions* GetOpImpl(const char* op_type) const;
};

class DefaultOpImplSpaceRegistryV2 {
 public:
  static DefaultOpImplSpaceRegistryV2& GetInstance();
  std::shared_ptr<OpImplSpaceRegistryV2> GetSpaceRegistry() const { return std::make_shared<OpImplSpaceRegistryV2>(); }
};

struct OpImpl::OpImplFunctions {
  OpImpl::TilingKernelFunc tiling;
  ge::graphStatus (*tiling_parse)(void* context);
  ge::graphStatus (*gen_simplifiedkey)(TilingContext*, char*);
  OpImpl::InferShapeKernelFunc infer_shape;
  OpImpl::InferDataTypeKernelFunc infer_datatype;
};

}  // namespace gert
