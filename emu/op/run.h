#pragma once

#include <functional>

#include "emu/op/request.h"

// `ascemu op` and `ascemu launch`. Each loads the user's code into this process, for good, and runs it on the System
// that it is given, which the rest of this folder knows as System::current(). They return false if the launch failed or
// a comparison differed, and throw for a wrong call or a compile error.

namespace ascemu {
class System;
}

namespace ascemu::op {

ASCEMU_ENUM(Stage, HostBuild, Arguments, Reference, Tiling, KernelBuild, Launch)

struct OperatorRequest : Request {
  std::filesystem::path folder;
  // Needed if the project defines several.
  std::string op_type;
  std::vector<std::filesystem::path> host_sources;
  std::vector<Named> inputs;
  std::vector<Named> attributes;
  // Outputs, each with the input whose memory it shares.
  std::vector<Named> in_place;
  std::function<void(Stage)> on_stage = [](Stage /*stage*/) {};
  // For a program that calls the operator: its inputs are `empty`, and this says where host code can read each.
  std::function<const void*(const std::string& name)> values_of;
  bool describe_only = false;
  bool chip_was_chosen = false;
};

bool run_operator(System& system, const OperatorRequest& request);

struct LaunchRequest : Request {
  std::filesystem::path file;
  int64_t blocks = 1;
  // Those without a name fill the remaining parameters in order.
  std::vector<Named> arguments;
  std::optional<uint64_t> tiling_key;
  std::string tiling_struct;
};

bool run_kernel(System& system, const LaunchRequest& request);

}  // namespace ascemu::op
