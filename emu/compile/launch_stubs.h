#pragma once

#include "emu/compile/invocation.h"

namespace ascemu::compile {

// What the vendor's ascendc_library() generates for a file of kernels. The invocation's output becomes a source file
// that includes it and defines aclrtlaunch_NAME for each kernel, and beside that goes aclrtlaunch_NAME.h.
void write_launch_stubs(const Invocation& invocation, const Input& source);

}  // namespace ascemu::compile
