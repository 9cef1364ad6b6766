// The `npu` device. It is compiled against the user's PyTorch when it is first imported, as one file, since PyTorch's
// headers take far longer than this code.

#include <torch/library.h>

#include "caller.h"
#include "device.h"
#include "fallback.h"

at::Tensor ascemu_npu_format_cast(const at::Tensor& tensor, int64_t format) {
  return ascemu::npu::format_cast(tensor, format);
}

namespace ascemu::npu {

C10_REGISTER_GUARD_IMPL(PrivateUse1, Guard);

TORCH_LIBRARY(ascemu, library) {
  library.def("format_cast", format_cast);
  library.def("format_of", at_npu::native::get_npu_format);
  library.def("empty_cache", [] { allocator().release_all(); });
  library.def("memory_in_use", [](bool peak) { return allocator().bytes_in_use(peak); });
  library.def("reset_peak", [] { allocator().reset_peak(); });
  library.def("locate_calls", locate_calls);
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
  library.impl("empty_like", empty_like);
  library.impl("resize_", resize);
  library.impl("_copy_from", copy);
  library.impl("record_stream", [](at::Tensor& tensor, c10::Stream stream) {
    allocator().record_stream(tensor.storage().data(), stream);
  });
  library.impl("convolution_overrideable", convolution);

  // These touch no element, and a fallback would give a copy.
  library.impl("as_strided", at::native::as_strided_tensorimpl);
  library.impl("view", at::native::view);
  library.impl("view_as_real", at::native::view_as_real);
  library.impl("view_as_complex", at::native::view_as_complex);
  library.impl("_reshape_alias", at::native::_reshape_alias);
  library.impl("unfold", at::native::unfold);
  library.impl("is_set_to", at::native::is_set_to);
  library.impl("set_.source_Tensor", at::native::set_tensor_);
  library.impl("set_.source_Storage", at::native::set_);
  library.impl("set_.source_Storage_storage_offset", set_storage);
}

// These would resolve the copy's source by another copy, without end.
TORCH_LIBRARY_IMPL(aten, Conjugate, library) { library.impl("_copy_from", torch::CppFunction::makeFallthrough()); }
TORCH_LIBRARY_IMPL(aten, Negative, library) { library.impl("_copy_from", torch::CppFunction::makeFallthrough()); }

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<&fall_back>());
}

const bool registered = [] {
  c10::SetAllocator(kNpu, &allocator());
  c10::SetStorageImplCreate(kNpu, make_storage);
  at::RegisterPrivateUse1HooksInterface(new Hooks);
  return true;
}();

}  // namespace ascemu::npu
