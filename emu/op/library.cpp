#include "emu/op/library.h"

#include <dlfcn.h>

#include <cstring>
#include <iostream>

#include "emu/compile/driver.h"
#include "emu/compile/toolchain.h"
#include "emu/system/launch.h"

namespace ascemu::op {
namespace {

// Code that nothing uses may call what the user has not added. A kernel named like a C function stays itself.
void* build_and_load(const Request& request, const compile::Words& own_flags, std::vector<compile::Input> sources,
                     bool auto_sync, const char* name) {
  compile::Invocation invocation = request.flags;
  const compile::Invocation own = compile::parse_invocation(own_flags);
  invocation.flags.insert(invocation.flags.begin(), own.flags.begin(), own.flags.end());
  compile::append(invocation.forced_headers, own.forced_headers);
  std::ranges::copy(own.header_folders, std::back_inserter(invocation.header_folders));
  std::ranges::copy(invocation.inputs, std::back_inserter(sources));
  invocation.inputs = std::move(sources);
  invocation.inputs.push_back({"-Wl,--gc-sections,-z,defs,-Bsymbolic"});
  invocation.auto_sync &= auto_sync;
  invocation.product = compile::Product::SharedLibrary;
  invocation.output = request.scratch / name;
  compile::build(invocation, std::cerr);
  void* library = dlopen(invocation.output.c_str(), RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return library;
}

}  // namespace

void load_host_code(const Request& request, const std::vector<std::filesystem::path>& sources,
                    const compile::Words& flags) {
  // Host code is written for g++, which forgives more than Clang, and it runs once.
  compile::Words own = {"-DASCEMU_OP_HOST",
                        "-O0",
                        "-w",
                        "-Wno-c++11-narrowing",
                        "-Wno-non-pod-varargs",
                        "-Wno-reserved-user-defined-literal",
                        "-fno-strict-return",
                        "-fvisibility=hidden",
                        "-ffunction-sections"};
  compile::append(own, flags);
  std::vector<compile::Input> inputs;
  inputs.reserve(sources.size());
  for (const std::filesystem::path& source : sources) inputs.push_back({source, compile::Language::HostCxx});
  build_and_load(request, own, std::move(inputs), true, "host.so");
}

LoadedKernel::LoadedKernel(const Request& request, const KernelBuild& build) {
  compile::Words own = build.flags;
  compile::append(own, {"-Wno-macro-redefined", "-DASCEMU_KERNEL=" + build.kernel});
  if (build.tiling_key) own.push_back(fmt::format("-DTILING_KEY_VAR={}UL", *build.tiling_key));
  if (!build.tiling_struct.empty()) own.push_back("-DASCEMU_SHOWN_TILING=" + build.tiling_struct);
  // The user's own -include must come between these two.
  compile::append(own, {"-include", "isa/op/prelude.h"});
  Request with_file = request;
  with_file.flags.overlay = build.overlay;
  with_file.flags.keeps_launches = false;
  compile::append(with_file.flags.flags, {"-include", build.file});
  with_file.flags.forced_headers.push_back(build.file);
  const compile::Input entry{compile::toolchain().headers / "isa/op/entry_source.h", compile::Language::Asc};
  void* library = build_and_load(with_file, own, {entry}, build.auto_sync, "kernel.so");
  reinterpret_cast<void (*)(shim::KernelEntry*)>(dlsym(library, "ascemu_kernel_entry"))(&entry_);
  shim::launch_settings().tiling_key = {build.tiling_key.has_value(), build.tiling_key.value_or(0)};

  // Only the record of a call has the names. The calling convention may split a parameter in two.
  pack(std::vector<std::string>(parameters().size()));
  const shim::Kernel* called = take_packed_kernel();
  if (called == nullptr) refuse("{} is not a kernel; mark it __global__", build.kernel);
  kernel_ = readable_kernel_name(called->symbol);
  for (const shim::KernelParameter& parameter : called->parameters) {
    if (names_.empty() || names_.back() != parameter.name) names_.emplace_back(parameter.name);
  }
  if (names_.size() == parameters().size()) return;
  names_.resize(parameters().size());
  for (size_t i = 0; i < names_.size(); ++i) names_[i] = fmt::format("argument{}", i + 1);
}

void LoadedKernel::take_as_workspace(size_t parameter) const {
  shim::mark_workspace(kernel_.c_str(), names_[parameter].c_str());
}

void LoadedKernel::pack(const std::vector<std::string>& values) const {
  struct alignas(64) Line {
    char bytes[64];
  };
  std::vector<std::vector<Line>> aligned;
  std::vector<void*> addresses;
  for (size_t i = 0; i < values.size(); ++i) {
    const size_t bytes = std::max(values[i].size(), parameters()[i].type.type.bytes);
    addresses.push_back(aligned.emplace_back(bytes / sizeof(Line) + 1).data());
    std::memcpy(addresses.back(), values[i].data(), values[i].size());
  }
  entry_.call(addresses.data());
}

void LoadedKernel::launch(const std::vector<std::string>& values, int64_t blocks, uint32_t dynamic_ub_bytes) const {
  std::fflush(stdout);
  pack(values);
  shim::launch(blocks, dynamic_ub_bytes);
}

std::string pointer_value(const void* pointer) { return {reinterpret_cast<const char*>(&pointer), sizeof(pointer)}; }

}  // namespace ascemu::op
