// A kernel binary is a shared library, in which the compiler plugin has left records under each kernel's name.

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <map>
#include <mutex>

#include "emu/api/current.h"
#include "emu/base/files.h"
#include "isa/host/rt.h"

namespace ascemu::api {
namespace {

struct LoadedBinary {
  void* library = nullptr;
};

struct BinaryKernel {
  const LoadedBinary* binary = nullptr;
  shim::Kernel kernel;
};

struct ArgumentList {
  struct Place {
    size_t offset = 0;
    size_t bytes = 0;
  };

  const BinaryKernel* function = nullptr;
  std::string bytes;
  std::list<Place> places;
  bool finalized = false;
};

// Handles are addresses of elements.
struct Binaries {
  std::recursive_mutex mutex;
  // Code stays mapped, since findings name its lines; so each distinct binary is mapped once.
  std::map<std::string, void*, std::less<>> libraries;
  std::list<LoadedBinary> loaded;
  std::list<BinaryKernel> kernels;
  std::list<ArgumentList> argument_lists;
  std::map<const void*, const BinaryKernel*> by_stub;
};

Binaries& binaries() {
  static auto* const all = new Binaries;
  return *all;
}

template <class Element>
Element* element_at(std::list<Element>& list, const void* handle) {
  const auto found = std::ranges::find(list, handle, [](const Element& one) -> const void* { return &one; });
  return found == list.end() ? nullptr : &*found;
}

aclError no_such(std::string_view what) {
  return failure(ACL_ERROR_RT_INVALID_HANDLE, fmt::format("there is no such {}, or it has been unloaded", what));
}

// A card would run something, or nothing, without a word.
aclError misuse(aclError code, const std::string& message, const std::string& fix) {
  call([&](System& system) { return system.report(FindingKind::BadOperand, message, fix), Status{}; });
  return failure(code, message);
}

aclError load_binary(std::string_view image, void** handle) {
  if (handle == nullptr) return null_result();
  const std::lock_guard lock(binaries().mutex);
  auto known = binaries().libraries.find(image);
  if (known == binaries().libraries.end()) {
    const int file = memfd_create("kernel binary", MFD_CLOEXEC);
    const std::string path = fmt::format("/proc/{}/fd/{}", getpid(), file);
    void* library =
        write(file, image.data(), image.size()) == std::ssize(image) ? dlopen(path.c_str(), RTLD_NOW) : nullptr;
    if (library == nullptr) {
      const char* why = dlerror();
      close(file);
      return misuse(ACL_ERROR_INVALID_FILE,
                    fmt::format("the kernel binary cannot be loaded ({})", why != nullptr ? why : "no memory"),
                    "compile and link it with ascemu's toolkit; a card's binary does not run here");
    }
    known = binaries().libraries.emplace(image, library).first;
  }
  *handle = &binaries().loaded.emplace_back(LoadedBinary{known->second});
  return ACL_SUCCESS;
}

aclError launch_by_handle(const void* handle, uint32_t blocks, std::string_view bytes, int64_t dynamic_ub_bytes,
                          aclrtStream stream) {
  std::unique_lock lock(binaries().mutex);
  const BinaryKernel* function = element_at(binaries().kernels, handle);
  if (function == nullptr || function->binary == nullptr) return no_such("kernel");
  lock.unlock();
  std::vector<const void*> values;
  size_t offset = 0;
  for (const shim::KernelParameter& parameter : function->kernel.parameters) {
    const size_t alignment = parameter.bytes % 8 == 0 ? 8 : 4;
    offset = (offset + alignment - 1) / alignment * alignment;
    if (offset + parameter.bytes > bytes.size()) {
      return misuse(ACL_ERROR_RT_PARAM_INVALID,
                    fmt::format("the {} bytes of arguments for {} end before its parameter {}", bytes.size(),
                                function->kernel.symbol, parameter.name),
                    "pass a value for each parameter");
    }
    values.push_back(bytes.data() + offset);
    offset += parameter.bytes;
  }
  ascemu_pack(&function->kernel, values.data());
  return launch(take_packed_call(), blocks, dynamic_ub_bytes, stream);
}

template <class Work>
aclError with_arguments(aclrtArgsHandle handle, const Work& work) {
  const std::lock_guard lock(binaries().mutex);
  ArgumentList* list = element_at(binaries().argument_lists, handle);
  return list == nullptr ? no_such("list of arguments") : work(*list);
}

}  // namespace
}  // namespace ascemu::api

using ascemu::api::ArgumentList;
using ascemu::api::binaries;
using ascemu::api::BinaryKernel;
using ascemu::api::deliver;
using ascemu::api::element_at;
using ascemu::api::failure;
using ascemu::api::no_such;
using ascemu::api::with_arguments;

aclError aclrtBinaryLoadFromData(const void* data, size_t bytes, const aclrtBinaryLoadOptions* options,
                                 aclrtBinHandle* binary) {
  if (data == nullptr) return failure(ACL_ERROR_INVALID_PARAM, "the binary is null");
  for (size_t i = 0; options != nullptr && i < options->numOpt; ++i) {
    if (options->options[i].type == ACL_RT_BINARY_LOAD_OPT_CPU_KERNEL_MODE)
      return ascemu::api::unsupported("the AI CPU");
  }
  return ascemu::api::load_binary({static_cast<const char*>(data), bytes}, binary);
}

aclError aclrtBinaryLoadFromFile(const char* path, aclrtBinaryLoadOptions* options, aclrtBinHandle* binary) {
  if (path == nullptr) return failure(ACL_ERROR_INVALID_PARAM, "the path is null");
  try {
    const std::string image = ascemu::read_file(path);
    return aclrtBinaryLoadFromData(image.data(), image.size(), options, binary);
  } catch (const std::exception& error) {
    return failure(ACL_ERROR_INVALID_FILE, error.what());
  }
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binary) {
  const std::lock_guard lock(binaries().mutex);
  if (binaries().loaded.remove_if([=](const auto& one) { return &one == binary; }) == 0) return no_such("binary");
  binaries().argument_lists.remove_if([=](const ArgumentList& list) { return list.function->binary == binary; });
  // A launch that is under way still needs its kernel's record.
  for (BinaryKernel& function : binaries().kernels) {
    if (function.binary == binary) function.binary = nullptr;
  }
  return ACL_SUCCESS;
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binary, const char* kernel, aclrtFuncHandle* function) {
  using ascemu::shim::DeviceCode;
  const std::lock_guard lock(binaries().mutex);
  const auto* loaded = element_at(binaries().loaded, binary);
  if (loaded == nullptr) return no_such("binary");
  if (kernel == nullptr) return failure(ACL_ERROR_INVALID_PARAM, "the kernel's name is null");
  for (BinaryKernel& known : binaries().kernels) {
    if (known.binary == loaded && std::strcmp(known.kernel.symbol, kernel) == 0) return deliver(function, &known);
  }
  const auto record = [&](const char* ending) {
    return dlsym(loaded->library, (std::string(kernel) + ending).c_str());
  };
  const auto* description = static_cast<const ascemu::shim::Kernel*>(record(".kernel"));
  if (description == nullptr) {
    return failure(ACL_ERROR_RT_KERNEL_LOOKUP, fmt::format("the binary has no extern \"C\" kernel named {}", kernel));
  }
  // The halves of a mixed kernel may come from two compilations.
  BinaryKernel& found = binaries().kernels.emplace_back(BinaryKernel{loaded, *description});
  found.kernel.on_cube = static_cast<const DeviceCode*>(record(".code.aic"));
  found.kernel.on_vector = static_cast<const DeviceCode*>(record(".code.aiv"));
  return deliver(function, &found);
}

aclError aclrtKernelArgsInit(aclrtFuncHandle function, aclrtArgsHandle* arguments) {
  const std::lock_guard lock(binaries().mutex);
  const BinaryKernel* found = element_at(binaries().kernels, function);
  if (found == nullptr || found->binary == nullptr) return no_such("kernel");
  return deliver(arguments, &binaries().argument_lists.emplace_front(ArgumentList{.function = found}));
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle arguments, void* value, size_t bytes, aclrtParamHandle* parameter) {
  return with_arguments(arguments, [&](ArgumentList& list) {
    if (value == nullptr || list.finalized) {
      return failure(ACL_ERROR_RT_PARAM_INVALID, "the value is null, or the arguments have been finalized");
    }
    constexpr size_t kAlignment = 8;
    list.bytes.resize((list.bytes.size() + kAlignment - 1) / kAlignment * kAlignment);
    list.places.push_back({list.bytes.size(), bytes});
    list.bytes.append(static_cast<const char*>(value), bytes);
    return deliver(parameter, &list.places.back());
  });
}

aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle arguments, aclrtParamHandle parameter, void* value, size_t bytes) {
  return with_arguments(arguments, [&](ArgumentList& list) {
    const ArgumentList::Place* place = element_at(list.places, parameter);
    if (place == nullptr || value == nullptr || place->bytes != bytes) {
      return failure(ACL_ERROR_RT_PARAM_INVALID, "the arguments have no such parameter of this size");
    }
    list.bytes.replace(place->offset, bytes, static_cast<const char*>(value), bytes);
    list.finalized = false;
    return ACL_SUCCESS;
  });
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle arguments) {
  return with_arguments(arguments, [](ArgumentList& list) { return list.finalized = true, ACL_SUCCESS; });
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle function, uint32_t blocks, aclrtStream stream,
                                     aclrtLaunchKernelCfg* config, aclrtArgsHandle arguments, void* /*reserved*/) {
  int64_t dynamic_ub_bytes = 0;
  for (size_t i = 0; config != nullptr && i < config->numAttrs; ++i) {
    const aclrtLaunchKernelAttr& attribute = config->attrs[i];
    if (attribute.id != ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE) {
      return ascemu::api::unsupported(fmt::format("launch attribute {}", static_cast<int>(attribute.id)));
    }
    dynamic_ub_bytes = attribute.value.dynUBufSize;
  }
  std::string bytes;
  const aclError error = with_arguments(arguments, [&](const ArgumentList& list) {
    bytes = list.bytes;
    return list.finalized ? ACL_SUCCESS : failure(ACL_ERROR_RT_PARAM_INVALID, "call aclrtKernelArgsFinalize first");
  });
  return error != ACL_SUCCESS ? error
                              : ascemu::api::launch_by_handle(function, blocks, bytes, dynamic_ub_bytes, stream);
}

aclError aclrtLaunchKernel(aclrtFuncHandle function, uint32_t blocks, const void* arguments, size_t bytes,
                           aclrtStream stream) {
  std::string copy(bytes, '\0');
  if (const aclError error = aclrtMemcpy(copy.data(), bytes, arguments, bytes, ACL_MEMCPY_DEVICE_TO_HOST)) return error;
  return ascemu::api::launch_by_handle(function, blocks, copy, 0, stream);
}

rtError_t rtDevBinaryRegister(const rtDevBinary_t* binary, void** handle) {
  if (binary == nullptr) return failure(ACL_ERROR_RT_PARAM_INVALID, "the binary is null");
  return aclrtBinaryLoadFromData(binary->data, binary->length, nullptr, handle);
}

rtError_t rtDevBinaryUnRegister(void* handle) { return aclrtBinaryUnLoad(handle); }

rtError_t rtFunctionRegister(void* handle, const void* stub, const char_t* /*stub_name*/, const void* kernel,
                             uint32_t /*mode*/) {
  const std::lock_guard lock(binaries().mutex);
  aclrtFuncHandle function = nullptr;
  if (const aclError error = aclrtBinaryGetFunction(handle, static_cast<const char*>(kernel), &function)) return error;
  binaries().by_stub[stub] = static_cast<const BinaryKernel*>(function);
  return RT_ERROR_NONE;
}

rtError_t rtKernelLaunch(const void* stub, uint32_t blocks, void* arguments, uint32_t bytes, rtSmDesc_t* /*l2_control*/,
                         rtStream_t stream) {
  std::unique_lock lock(binaries().mutex);
  const BinaryKernel* function = binaries().by_stub[stub];
  lock.unlock();
  return ascemu::api::launch_by_handle(
      function, blocks, {static_cast<const char*>(arguments), arguments != nullptr ? bytes : 0}, 0, stream);
}
