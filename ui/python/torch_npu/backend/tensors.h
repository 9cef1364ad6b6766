#pragma once

// Making tensors in GM, and their formats.

#include <ATen/EmptyTensor.h>
#include <ATen/native/Resize.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/is_set_to_native.h>
#include <ATen/ops/set_native.h>
#include <ATen/ops/unfold_native.h>
#include <ATen/ops/view_as_complex_native.h>
#include <ATen/ops/view_as_real_native.h>
#include <ATen/ops/view_native.h>

#include "allocator.h"

namespace ascemu::npu {

using std::optional;
using torch_npu::description_of;

inline void check_device(c10::Device device) {
  TORCH_CHECK(device.index() <= 0, "device npu:", static_cast<int>(device.index()),
              " does not exist; ascemu has one card");
}

inline c10::intrusive_ptr<c10::StorageImpl> make_storage(c10::StorageImpl::use_byte_size_t tag, c10::SymInt bytes,
                                                         c10::DataPtr memory, c10::Allocator* from, bool resizable) {
  if (memory == nullptr && from != nullptr) memory = from->allocate(bytes.expect_int());
  return c10::make_intrusive<torch_npu::NPUStorageImpl>(tag, bytes, std::move(memory), from, resizable);
}

inline at::Tensor tensor_on(c10::DataPtr memory, size_t bytes, c10::IntArrayRef sizes, c10::IntArrayRef strides,
                            at::ScalarType type) {
  at::Tensor tensor = at::detail::make_tensor<c10::TensorImpl>(
      c10::Storage(make_storage({}, static_cast<int64_t>(bytes), std::move(memory), &allocator(), true)),
      c10::DispatchKey::PrivateUse1, c10::scalarTypeToTypeMeta(type));
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides);
  torch_npu::NPUStorageDesc& description = description_of(tensor);
  description.storage_sizes_ = description.base_sizes_ = sizes;
  description.base_strides_ = strides;
  description.data_type_ = tensor.dtype();
  return tensor;
}

inline at::Tensor empty_strided(c10::IntArrayRef sizes, c10::IntArrayRef strides, optional<at::ScalarType> type,
                                optional<at::Layout> /*layout*/ = {}, optional<at::Device> device = {},
                                optional<bool> /*pinned*/ = {}) {
  if (device) check_device(*device);
  at::detail::check_size_nonnegative(sizes);
  const at::ScalarType element = c10::dtype_or_default(type);
  return tensor_on({}, at::detail::computeStorageNbytes(sizes, strides, c10::elementSize(element)), sizes, strides,
                   element);
}

inline at::Tensor empty(c10::IntArrayRef sizes, optional<at::ScalarType> type, optional<at::Layout> layout,
                        optional<at::Device> device, optional<bool> pinned, optional<c10::MemoryFormat> order) {
  return empty_strided(sizes, at::detail::empty_meta(sizes, at::kByte, order).strides(), type, layout, device, pinned);
}

// Contiguous whatever its model is, as the real one's is.
inline at::Tensor empty_like(const at::Tensor& model, optional<at::ScalarType> type, optional<at::Layout> layout,
                             optional<at::Device> device, optional<bool> pinned, optional<c10::MemoryFormat> order) {
  if (order == c10::MemoryFormat::Preserve) order.reset();
  return at::empty(model.sizes(), type.value_or(model.scalar_type()), layout, device.value_or(model.device()), pinned,
                   order);
}

inline void resize_storage(const c10::Storage& storage, size_t bytes) {
  TORCH_CHECK(storage.resizable(), "the storage cannot be resized");
  const size_t kept = std::min(bytes, storage.nbytes());
  const c10::DataPtr old = storage.set_data_ptr(allocator().allocate(bytes));
  allocator().copy_data(storage.mutable_data(), old.get(), kept);
  storage.set_nbytes(bytes);
}

inline void make_room_for(const at::Tensor& tensor) {
  const size_t bytes =
      at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize(), tensor.storage_offset());
  if (tensor.numel() != 0 && bytes > tensor.storage().nbytes()) resize_storage(tensor.storage(), bytes);
}

inline const at::Tensor& resize(const at::Tensor& tensor, c10::IntArrayRef sizes, optional<c10::MemoryFormat> order) {
  if (tensor.sizes() == sizes && !order) return tensor;
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, at::detail::empty_meta(sizes, at::kByte, order).strides());
  make_room_for(tensor);
  return tensor;
}

inline at::Tensor& set_storage(at::Tensor& tensor, at::Storage storage, int64_t offset, c10::IntArrayRef sizes,
                               c10::IntArrayRef strides) {
  at::native::checkSetStorage(tensor, std::move(storage), offset, sizes, strides);
  const c10::DimVector packed = c10::contiguous_strides(sizes);
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides.empty() ? c10::IntArrayRef(packed) : strides,
                                                      offset);
  make_room_for(tensor);
  return tensor;
}

inline bool is_fractal(const at::Tensor& tensor) {
  return tensor.is_privateuseone() && description_of(tensor).npu_format_ == ACL_FORMAT_FRACTAL_NZ;
}

inline constexpr int64_t kFractalRows = 16;

// The storage has the shape [..., columns / width, rows / 16, 16, width], and the tensor keeps its own.
inline at::Tensor to_fractals(const at::Tensor& tensor) {
  TORCH_CHECK(tensor.dim() >= 2, "FRACTAL_NZ takes a tensor of two axes or more");
  const int64_t width = tensor.itemsize() == 1 ? 32 : 16;
  const int64_t down = (tensor.size(-2) + kFractalRows - 1) / kFractalRows,
                across = (tensor.size(-1) + width - 1) / width;
  const at::Tensor padded =
      at::constant_pad_nd(tensor, {0, across * width - tensor.size(-1), 0, down * kFractalRows - tensor.size(-2)});
  const at::Tensor fractals = padded.unflatten(-1, {across, width})
                                  .transpose(-2, -3)
                                  .unflatten(-2, {down, kFractalRows})
                                  .clone(c10::MemoryFormat::Contiguous);
  at::Tensor result = fractals.as_strided(tensor.sizes(), c10::contiguous_strides(tensor.sizes()));
  description_of(result).base_sizes_ = result.sizes();
  description_of(result).base_strides_ = result.strides();
  description_of(result).npu_format_ = ACL_FORMAT_FRACTAL_NZ;
  return result;
}

// The tensor itself, or a copy of it in rows if it is in fractals.
inline at::Tensor in_rows(const at::Tensor& tensor) {
  if (!is_fractal(tensor)) return tensor;
  const torch_npu::NPUStorageDesc& stored = description_of(tensor);
  TORCH_CHECK(stored.data_type_ == tensor.dtype(),
              "ascemu does not model a view of a FRACTAL_NZ tensor as another type");
  const at::Tensor fractals =
      tensor_on({tensor.storage().mutable_data(), tensor.device()}, tensor.storage().nbytes(), stored.storage_sizes_,
                c10::contiguous_strides(stored.storage_sizes_), tensor.scalar_type());
  const c10::IntArrayRef sizes = stored.base_sizes_;
  const at::Tensor padded = fractals.flatten(-3, -2).transpose(-2, -3).flatten(-2, -1);
  const at::Tensor whole =
      padded.narrow(-2, 0, sizes[sizes.size() - 2]).narrow(-1, 0, sizes.back()).clone(c10::MemoryFormat::Contiguous);
  return whole.as_strided(tensor.sizes(), tensor.strides(), tensor.storage_offset());
}

inline at::Tensor format_cast(const at::Tensor& tensor, int64_t format) {
  if (description_of(tensor).npu_format_ == format) return tensor;
  if (format == ACL_FORMAT_FRACTAL_NZ) return to_fractals(tensor);
  TORCH_CHECK(format == ACL_FORMAT_ND || format == ACL_FORMAT_NCHW || format == ACL_FORMAT_NCDHW,
              "ascemu does not model the npu format ", format, "; it has ND, NCHW, NCDHW and FRACTAL_NZ");
  at::Tensor plain = tensor.clone(c10::MemoryFormat::Contiguous);
  description_of(plain).npu_format_ = static_cast<aclFormat>(format);
  return plain;
}

}  // namespace ascemu::npu
