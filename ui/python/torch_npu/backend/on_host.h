#pragma once

// Tensors of GM as the CPU's operators see them, and copies.

#include <ATen/MemoryOverlap.h>
#include <ATen/ops/convolution.h>

#include "tensors.h"

namespace ascemu::npu {

inline View view_of(const at::Tensor& tensor) {
  View view{tensor.data_ptr(), static_cast<int64_t>(tensor.itemsize())};
  for (int64_t axis = 0; axis < tensor.dim(); ++axis)
    view.axes.push_back({tensor.size(axis), tensor.stride(axis) * view.element_bytes});
  return view;
}

// A CPU tensor like the model, on other memory.
inline at::Tensor cpu_tensor_at(void* bytes, const at::Tensor& model) {
  at::Tensor tensor = at::from_blob(bytes, model.sizes(), model.strides(), model.options().device(at::kCPU));
  tensor._set_conj(model.is_conj());
  tensor._set_neg(model.is_neg());
  return tensor;
}

// On the very bytes of GM. The checks see nothing that goes through it.
inline at::Tensor on_host(const at::Tensor& tensor, std::vector<ViewBytes>& uninitialized) {
  if (!tensor.is_privateuseone()) return tensor;
  if (tensor.numel() == 0) return at::empty(tensor.sizes(), tensor.options().device(at::kCPU));
  void* bytes = nullptr;
  check_acl(framework::find_view(view_of(tensor), bytes, uninitialized));
  return cpu_tensor_at(bytes, tensor);
}

inline at::Tensor on_host(const at::Tensor& tensor) {
  std::vector<ViewBytes> ignored;
  return on_host(tensor, ignored);
}

inline void check_writable(const at::Tensor& tensor) {
  TORCH_CHECK(!is_fractal(tensor), "ascemu does not model PyTorch's operators writing into a FRACTAL_NZ tensor");
}

inline void wait_for_stream() { check_acl(aclrtSynchronizeStream(current_stream)); }

inline at::Tensor copy(const at::Tensor& source, const at::Tensor& to, bool non_blocking) {
  check_writable(to);
  const at::Tensor from = in_rows(source).expand(to.sizes());
  if (to.numel() == 0) return to;
  at::assert_no_internal_overlap(to);
  const bool within_gm = from.device() == to.device();
  if (within_gm && from.dtype() == to.dtype() && from.is_conj() == to.is_conj() && from.is_neg() == to.is_neg()) {
    at::assert_no_partial_overlap(to, from);
    check_acl(framework::copy(view_of(to), view_of(from), current_stream));
    return to;
  }
  // A launch that has failed is told before its output is found unwritten.
  const bool waits = !within_gm && !non_blocking;
  if (waits) wait_for_stream();
  on_host(to).copy_(on_host(from));
  std::vector<ViewUse> uses;
  if (from.is_privateuseone()) uses.push_back({ViewUse::Kind::Read, view_of(from)});
  if (to.is_privateuseone()) uses.push_back({ViewUse::Kind::Write, view_of(to)});
  check_acl(framework::note_work("the copy", uses, current_stream));
  if (waits) wait_for_stream();
  return to;
}

// The CPU has no kernel of this name. The copies do not wait, as a convolution on the card would not.
inline at::Tensor convolution(const at::Tensor& input, const at::Tensor& weight, const optional<at::Tensor>& bias,
                              c10::IntArrayRef stride, c10::IntArrayRef padding, c10::IntArrayRef dilation,
                              bool transposed, c10::IntArrayRef output_padding, int64_t groups) {
  const auto on = [](c10::Device device, const at::Tensor& tensor) {
    return tensor.defined() ? tensor.to(device, tensor.scalar_type(), /*non_blocking=*/true) : tensor;
  };
  return on(input.device(),
            at::convolution(on(at::kCPU, input), on(at::kCPU, weight), on(at::kCPU, bias.value_or(at::Tensor())),
                            stride, padding, dilation, transposed, output_padding, groups));
}

}  // namespace ascemu::npu
