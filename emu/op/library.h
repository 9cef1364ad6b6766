#pragma once

#include "emu/op/buffer.h"
#include "emu/op/request.h"
#include "emu/system/launch.h"
#include "isa/op/entry.h"

// Compiling the user's code and loading it into this process, for good.

namespace ascemu::op {

void* load_library(const std::filesystem::path& library);

struct KernelBuild {
  std::filesystem::path file;
  // With any template arguments.
  std::string kernel;
  std::optional<uint64_t> tiling_key;
  compile::Words flags;
  bool auto_sync = true;
  // The struct whose fields we need to know, if any.
  std::string tiling_struct;
  std::string overlay;
  // Declarations of the host's tiling structs, and whether the kernel seems to have its own of those names instead.
  std::string generated_structs;
  bool has_own_structs = false;
  // A KernelMetaType that outranks the kernel's own.
  std::optional<uint64_t> kernel_type;
};

class LoadedKernel {
 public:
  LoadedKernel(const Request& request, const KernelBuild& build);

  std::span<const shim::EntryParameter> parameters() const { return {entry_.parameters.first, entry_.parameters.size}; }
  const std::vector<std::string>& names() const { return names_; }
  const host::Reflection& tiling_struct() const { return entry_.tiling; }

  // The kernel gets what follows the system's part of this argument.
  void take_as_workspace(size_t parameter) const;
  // `values` holds the bytes of each parameter's value. The stream is that of the temporaries.
  Status launch(const std::vector<std::string>& values, LaunchConfig config, Temporaries& temporaries) const;

 private:
  void pack(const std::vector<std::string>& values) const;

  shim::KernelEntry entry_{};
  shim::LaunchSettings settings_;
  std::string kernel_;
  std::vector<std::string> names_;
};

// A pointer as the value of a parameter.
std::string pointer_value(const void* pointer);

}  // namespace ascemu::op
