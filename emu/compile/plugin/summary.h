#pragma once

// Each pass leaves the driver a sorted list of lines. The host pass lists the kernels of the file, and a device pass
// those that need no other device pass. If the two lists are equal, the driver skips the other one.

namespace ascemu::plugin {

// Another file may call a device function on either kind of core, so these two never match.
inline constexpr const char* kHostSeesExports = "(device functions for other files)";
inline constexpr const char* kDeviceHasExports = "(device functions for other files, compiled)";

// The driver is to repeat the host pass with -g.
inline constexpr const char* kNeedsDebugInformation = "(a struct argument of unknown size)";

}  // namespace ascemu::plugin
