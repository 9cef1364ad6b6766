// Makes the kernel torch.ops.example.leaky_relu. It is a file of its own, so that only the host's compiler reads
// PyTorch's headers.

#include <ATen/ops/empty.h>
#include <torch/library.h>

#include "torch_npu/csrc/core/npu/NPUStream.h"

void launch_leaky_relu(float* x, float* y, int64_t count, float slope, void* stream);

namespace {

at::Tensor leaky_relu(const at::Tensor& x, double slope) {
  TORCH_CHECK_TYPE(x.scalar_type() == at::kFloat, "x must be float32, not ", x.scalar_type());
  const at::Tensor packed = x.contiguous();
  at::Tensor y = at::empty(x.sizes(), x.options());
  if (y.numel() == 0) return y;
  launch_leaky_relu(packed.data_ptr<float>(), y.data_ptr<float>(), y.numel(), static_cast<float>(slope),
                    c10_npu::getCurrentNPUStream().stream());
  return y;
}

}  // namespace

TORCH_LIBRARY(example, library) { library.def("leaky_relu(Tensor x, float slope) -> Tensor"); }
TORCH_LIBRARY_IMPL(example, PrivateUse1, library) { library.impl("leaky_relu", leaky_relu); }
