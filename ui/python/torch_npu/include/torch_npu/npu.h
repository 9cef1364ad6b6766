#pragma once

// All that the stand-in's headers declare, under whichever name they are included. See docs/pytorch.md.

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/StreamGuard.h>

#include <functional>

#include "acl/acl.h"

#define NPU_CHECK_ERROR(call, ...) ::c10_npu::check_acl(call)

namespace c10_npu {

inline constexpr c10::DeviceType kNpu = c10::DeviceType::PrivateUse1;

inline void check_acl(aclError status) {
  if (status == ACL_SUCCESS) return;
  const char* message = aclGetRecentErrMsg();
  TORCH_CHECK(false, "npu error ", status, ": ", message != nullptr ? message : "");
}

inline const c10::impl::DeviceGuardImplInterface& backend() { return *c10::impl::getDeviceGuardImpl(kNpu); }

// Its id is acl's handle, and 0 for the default stream.
class NPUStream {
 public:
  explicit NPUStream(c10::Stream stream) : stream_(stream) {
    TORCH_CHECK(stream.device_type() == kNpu, "not a stream of the npu");
  }

  aclrtStream stream(bool /*flush_queue*/ = true) const {
    auto* handle = reinterpret_cast<aclrtStream>(id());
    if (handle == nullptr) check_acl(aclrtCtxGetCurrentDefaultStream(&handle));
    return handle;
  }
  operator aclrtStream() const { return stream(); }
  operator c10::Stream() const { return stream_; }
  c10::Stream unwrap() const { return stream_; }
  c10::StreamId id() const { return stream_.id(); }
  c10::Device device() const { return stream_.device(); }
  c10::DeviceType device_type() const { return kNpu; }
  c10::DeviceIndex device_index() const { return stream_.device_index(); }
  bool query() const { return stream_.query(); }
  void synchronize() const { stream_.synchronize(); }
  bool operator==(const NPUStream& other) const { return stream_ == other.stream_; }
  bool operator!=(const NPUStream& other) const { return stream_ != other.stream_; }

 private:
  c10::Stream stream_;
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex device = -1) {
  return NPUStream(backend().getStream({kNpu, device}));
}
inline NPUStream getDefaultNPUStream(c10::DeviceIndex device = -1) {
  return NPUStream(backend().getDefaultStream({kNpu, device}));
}
inline NPUStream getNPUStreamFromPool(c10::DeviceIndex device = -1) {
  return NPUStream(backend().getNewStream({kNpu, device}));
}
inline NPUStream getStreamFromPool(bool /*high_priority*/ = false, c10::DeviceIndex device = -1) {
  return getNPUStreamFromPool(device);
}
inline void setCurrentNPUStream(NPUStream stream) { backend().exchangeStream(stream); }

inline c10::DeviceIndex device_count() { return backend().deviceCount(); }
inline c10::DeviceIndex current_device() { return backend().getDevice().index(); }
inline void set_device(c10::DeviceIndex device) { backend().setDevice({kNpu, device}); }
inline aclError SetDevice(c10::DeviceIndex device) { return set_device(device), ACL_SUCCESS; }
inline aclError GetDevice(int32_t* device) { return *device = current_device(), ACL_SUCCESS; }
inline void device_synchronize() { backend().synchronizeDevice(current_device()); }
inline bool npuSynchronizeDevice(bool /*check*/ = true) { return device_synchronize(), true; }

struct NPUGuard : c10::DeviceGuard {
  using DeviceGuard::DeviceGuard;
  explicit NPUGuard(c10::DeviceIndex device) : DeviceGuard({kNpu, device}) {}
  void set_device(c10::Device device) { reset_device(device); }
};

struct OptionalNPUGuard : c10::OptionalDeviceGuard {
  using OptionalDeviceGuard::OptionalDeviceGuard;
  OptionalNPUGuard() = default;
  explicit OptionalNPUGuard(c10::DeviceIndex device) : OptionalDeviceGuard(c10::Device(kNpu, device)) {}
  void set_device(c10::Device device) { reset_device(device); }
  void set_index(c10::DeviceIndex device) { reset_device({kNpu, device}); }
};

using NPUStreamGuard = c10::StreamGuard;

namespace NPUCachingAllocator {
inline void recordStream(const c10::DataPtr& memory, NPUStream stream) {
  backend().recordDataPtrOnStream(memory, stream);
}
}  // namespace NPUCachingAllocator

}  // namespace c10_npu

namespace torch_npu {

// Extensions cast a storage to their own copy of these two, so the members must stay in this order.
struct NPUStorageDesc {
  c10::SmallVector<int64_t, 5> base_sizes_;
  c10::SmallVector<int64_t, 5> base_strides_;
  c10::SmallVector<int64_t, 5> storage_sizes_;
  int64_t base_offset_ = 0;
  char base_dtype_ = 0;
  aclFormat origin_format_ = ACL_FORMAT_ND;
  aclFormat npu_format_ = ACL_FORMAT_ND;
  caffe2::TypeMeta data_type_;
};

struct NPUStorageImpl : c10::StorageImpl {
  using StorageImpl::StorageImpl;
  NPUStorageDesc get_npu_desc() const { return npu_desc_; }

  NPUStorageDesc npu_desc_;
};

inline NPUStorageDesc& description_of(const at::Tensor& tensor) {
  TORCH_CHECK(tensor.is_privateuseone(), "expected a tensor on the npu, not one on ", tensor.device());
  return static_cast<NPUStorageImpl*>(tensor.storage().unsafeGetStorageImpl())->npu_desc_;
}

namespace utils {
inline c10::DeviceType get_npu_device_type() { return c10_npu::kNpu; }
inline bool is_npu(const at::Tensor& tensor) { return tensor.is_privateuseone(); }
inline bool is_npu(const c10::Device& device) { return device.is_privateuseone(); }
inline bool is_npu(const at::TensorOptions& options) { return is_npu(options.device()); }
}  // namespace utils

}  // namespace torch_npu

// The backend has this, and is loaded before any extension.
at::Tensor ascemu_npu_format_cast(const at::Tensor& tensor, int64_t format)
    __attribute__((weak, visibility("default")));

namespace at_npu::native {

// The real one hands its function to a thread that launches. This calls it at once.
class OpCommand {
 public:
  using Handler = std::function<int()>;

  OpCommand& Name(const std::string& name) { return name_ = name, *this; }
  OpCommand& SetCustomHandler(Handler handler) { return handler_ = std::move(handler), *this; }
  void Run() {
    TORCH_CHECK(handler_, "ascemu does not model the vendor's built-in operator ", name_);
    RunOpApi(name_, handler_);
  }

  static void RunOpApi(const std::string& name, const Handler& handler, bool waits = false) {
    const int status = handler();
    TORCH_CHECK(status == 0, name, " returned ", status);
    if (waits) c10_npu::getCurrentNPUStream().synchronize();
  }
  static void RunOpApiV2(const std::string& name, const Handler& handler, bool waits = false) {
    RunOpApi(name, handler, waits);
  }

 private:
  std::string name_;
  Handler handler_;
};

inline int64_t get_npu_format(const at::Tensor& tensor) { return torch_npu::description_of(tensor).npu_format_; }

inline std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& tensor) {
  const auto& sizes = torch_npu::description_of(tensor).storage_sizes_;
  return {sizes.begin(), sizes.end()};
}

inline at::Tensor npu_format_cast(const at::Tensor& tensor, int64_t format) {
  return ascemu_npu_format_cast(tensor, format);
}

inline at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                                    bool /*keep_format*/ = false) {
  return npu_format_cast(at::empty(sizes, options), format);
}

struct OpPreparation {
  static at::Tensor apply_tensor_without_format(c10::IntArrayRef sizes, const c10::TensorOptions& options) {
    return at::empty(sizes, options);
  }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like, c10::IntArrayRef sizes) {
    return at::empty(sizes, like.options());
  }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like) {
    return at::empty(like.sizes(), like.options());
  }
};

using at::from_blob;

}  // namespace at_npu::native
