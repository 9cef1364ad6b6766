#pragma once

#include "emu/op/library.h"
#include "emu/op/operator_call.h"

namespace ascemu::op {

inline size_t workspace_bytes(const host::Node& node) { return node.workspaces.empty() ? 0 : node.workspaces[0]; }

// Launches a tiled call, whose buffers are in GM, on the stream of the temporaries. Without a workspace it makes one.
// It waits only if the kernel computes the shapes of outputs, which those then get.
Status launch_operator(const LoadedKernel& kernel, OperatorCall& call, void* workspace, Temporaries& temporaries);

}  // namespace ascemu::op
