#pragma once

#include "isa/host/helpers/log.h"

// The shape inference and the constant inputs that the public operator repositories share.

namespace Ops::Base {

// A scalar counts as having one axis.
template <class Rank, class Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
  const int64_t axes = std::max<int64_t>(rank, 1);
  return -axes <= static_cast<int64_t>(axis) && static_cast<int64_t>(axis) < axes;
}

void SetUnknownRank(gert::Shape& shape);
bool IsUnknownRank(const gert::Shape& shape);
void SetUnknownShape(int64_t rank, gert::Shape& shape);
bool IsUnknownShape(const gert::Shape& shape);

bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result);
bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result);

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs);
// The axes are the second input, and whether to keep them is the first attribute.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

ge::graphStatus reduce_shape(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keep,
                             gert::Shape& result);

template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
  return reduce_shape(*shape, {axes, axes + count}, true, *result);
}

template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
  return reduce_shape(*shape, {axes, axes + count}, false, *result);
}

template <class T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, bool keep,
                           gert::Shape* result) {
  return reduce_shape(*shape, {axes->GetData<T>(), axes->GetData<T>() + count}, keep, *result);
}

template <class T>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
  shape.SetScalar();
  for (int64_t i = 0; i < tensor->GetShapeSize(); ++i) shape.AppendDim(tensor->GetData<T>()[i]);
  return true;
}

// These fail unless the input holds integers of 32 or 64 bits.
bool GetConstIntToShape(const gert::ExtendedKernelContext* context, int64_t input, gert::Shape& shape);

template <class Context>
bool GetConstIntToShape(const Context* context, int64_t input, gert::Shape& shape) {
  return GetConstIntToShape(context->GetComputeNodeInfo(), input, shape);
}

template <class Context, class T>
bool GetConstInt(const Context* context, int64_t input, T& value) {
  gert::Shape values;
  if (!GetConstIntToShape(context, input, values) || values.IsScalar()) return false;
  value = static_cast<T>(values[0]);
  return true;
}

}  // namespace Ops::Base
