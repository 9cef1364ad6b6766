#pragma once

// The framework's headers for host code all lead here. That code counts on what they include from the standard library.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstring>
#include <functional>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <sstream>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

// A kernel may share a header with host code, but DT_FLOAT and its kin are macros there.
#ifndef ASCEMU_KERNEL
#include "isa/host/op_def.h"
#include "isa/host/platform_info.h"
#include "isa/host/toolkit_version.h"

// Host code counts on these too.
#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY
namespace AscendC {}
namespace optiling {}
using std::map;
using std::string;
using std::vector;
#endif

// Some host code uses these without their headers, and some has constants of the same names.
#ifdef ASCEMU_OP_HOST
#undef FLT_EPSILON
#undef FLT_MAX
#undef INT_MAX
inline namespace ascemu_limits {
inline constexpr float FLT_EPSILON = __FLT_EPSILON__;
inline constexpr float FLT_MAX = __FLT_MAX__;
inline constexpr int INT_MAX = __INT_MAX__;
}  // namespace ascemu_limits
#endif
