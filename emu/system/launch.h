#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "emu/base/ids.h"
#include "emu/system/status.h"
#include "isa/kernel/launch.h"
#include "isa/model/chip/chip.h"
#include "isa/model/finding_kind.h"
#include "isa/model/insn/simt/thread.h"

namespace ascemu {

// A kernel with the values of its parameters. Calling a kernel on the host leaves one.
struct PackedCall {
  // Aligned for any parameter.
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  using Argument = std::vector<Line>;

  const shim::Kernel* kernel = nullptr;
  std::vector<Argument> arguments;
  // Of the call.
  std::vector<uintptr_t> stack;
  // A kernel that was called before this one, and never launched.
  const shim::Kernel* forgotten = nullptr;
  // For a kernel of --enable-simt.
  std::optional<ThreadGrid> thread_grid;
};

// The call that this thread made last. It has no kernel if there was none.
PackedCall take_packed_call();

struct LaunchConfig {
  int64_t blocks = 1;
  int64_t dynamic_ub_bytes = 0;
  StreamId stream = StreamId::Default;
  shim::LaunchSettings settings;
  // The launch starts only when all of its cores are free, whatever the kernel says.
  bool batch_mode = false;
};

struct PreparedLaunch {
  LaunchInfo info;
  // For each core and block. It refers to the call.
  std::function<void(CoreKind)> body;
  bool in_batch_mode = false;
};

struct LaunchRefusal {
  FindingKind kind;
  std::string message;
  std::string fix;
};

// `gm_base` is where pointers into GM count from. Throws LaunchRefusal.
PreparedLaunch prepare_launch(PackedCall& call, const LaunchConfig& config, const Chip& chip, const std::byte* gm_base);

// "add" or "ops::add<half, 8>", from a kernel's symbol.
std::string readable_kernel_name(const char* symbol);

}  // namespace ascemu
