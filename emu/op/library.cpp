#include "emu/op/library.h"

#include <dlfcn.h>

#include <cstring>
#include <iostream>

#include "emu/compile/driver.h"
#include "emu/compile/toolchain.h"
#include "emu/op/companions.h"
#include "emu/system/system.h"

namespace ascemu::op {
namespace {

// The user's flags come last, and so override.
compile::Invocation with_flags_before(compile::Invocation users, const compile::Words& own) {
  const compile::Invocation first = compile::parse_invocation(own);
  users.flags.insert(users.flags.begin(), first.flags.begin(), first.flags.end());
  compile::append(users.forced_headers, first.forced_headers);
  std::ranges::copy(first.header_folders, std::back_inserter(users.header_folders));
  return users;
}

void build_kernel(const Request& request, const KernelBuild& build, bool generates_structs,
                  const std::filesystem::path& library) {
  compile::Words own = build.flags;
  compile::append(own, {"-Wno-macro-redefined", "-DASCEMU_KERNEL_NAME=" + build.kernel});
  if (build.tiling_key) own.push_back(fmt::format("-DASCEMU_TILING_KEY={}UL", *build.tiling_key));
  if (!build.tiling_struct.empty()) own.push_back("-DASCEMU_SHOWN_TILING=" + build.tiling_struct);
  if (generates_structs) own.push_back("-DASCEMU_TILING_STRUCTS=" + build.generated_structs);
  // The user's own -include must come between these two.
  compile::append(own, {"-include", "isa/op/prelude.h"});
  compile::Invocation invocation = with_flags_before(request.flags, own);
  compile::append(invocation.flags, {"-include", build.file});
  invocation.forced_headers.push_back(build.file);
  // The headers test these. They are the same for every kernel, so that one precompiled header serves all.
  invocation.flags.emplace_back("-DASCEMU_KERNEL=ASCEMU_KERNEL_NAME");
  if (build.tiling_key) invocation.flags.emplace_back("-DTILING_KEY_VAR=ASCEMU_TILING_KEY");
  invocation.overlay = build.overlay;
  invocation.keeps_launches = false;
  invocation.auto_sync &= build.auto_sync;
  invocation.inputs.insert(invocation.inputs.begin(),
                           {compile::toolchain().headers / "isa/op/entry_source.h", compile::Language::Asc});
  // Code that nothing uses may call what the user has not added. A kernel named like a C function stays itself.
  invocation.inputs.push_back({"-Wl,--gc-sections,-z,defs,-Bsymbolic"});
  invocation.product = compile::Product::SharedLibrary;
  invocation.output = library;
  compile::build(invocation, std::cerr);
}

// Only the preprocessor knows whether the kernel declares the tiling structs itself, so a guess may have to be turned.
void* load_kernel(const Request& request, const KernelBuild& build) {
  const std::filesystem::path library = request.scratch / "kernel.so";
  const bool has_structs = !build.generated_structs.empty();
  try {
    build_kernel(request, build, has_structs && !build.has_own_structs, library);
  } catch (const compile::BuildError& error) {
    const std::string_view text = error.what();
    const bool may_help = build.has_own_structs || text.find("redefinition of") != text.npos;
    if (!has_structs || !may_help) throw with_missing_companion(error);
    try {
      build_kernel(request, build, build.has_own_structs, library);
    } catch (const compile::BuildError& second) {
      const bool is_redefined = std::string_view(second.what()).find("redefinition of") != text.npos;
      throw with_missing_companion(is_redefined ? error : second);
    }
  }
  return load_library(library);
}

}  // namespace

void* load_library(const std::filesystem::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) throw std::runtime_error(dlerror());
  return handle;
}

LoadedKernel::LoadedKernel(const Request& request, const KernelBuild& build) {
  void* library = load_kernel(request, build);
  reinterpret_cast<void (*)(shim::KernelEntry*)>(dlsym(library, "ascemu_kernel_entry"))(&entry_);
  settings_ = {{build.tiling_key.has_value(), build.tiling_key.value_or(0)},
               {build.kernel_type.has_value(), build.kernel_type.value_or(0)}};

  // Only the record of a call has the names. The calling convention may split a parameter in two.
  pack(std::vector<std::string>(parameters().size()));
  const shim::Kernel* called = take_packed_call().kernel;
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

Status LoadedKernel::launch(const std::vector<std::string>& values, LaunchConfig config,
                            Temporaries& temporaries) const {
  std::fflush(stdout);
  if (entry_.tables.size != 0) {
    *entry_.tables_in_gm =
        temporaries.keep(upload_bytes("the constant tables", {entry_.tables.first, entry_.tables.size}));
  }
  System& system = System::current();
  if (Status status = system.set_default_device(0); !status.ok()) return status;
  pack(values);
  config.stream = temporaries.stream();
  config.settings = settings_;
  return system.launch(take_packed_call(), config);
}

std::string pointer_value(const void* pointer) { return {reinterpret_cast<const char*>(&pointer), sizeof(pointer)}; }

}  // namespace ascemu::op
