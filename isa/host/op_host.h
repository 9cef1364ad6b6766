#pragma once

// The framework's headers for host code all lead here. That code counts on what they include from the standard library.

#include <cinttypes>
#include <cmath>
#include <cstring>
#include <functional>
#include <map>
#include <set>
#include <sstream>
#include <unordered_map>

// A kernel may share a header with host code, but DT_FLOAT and its kin are macros there.
#ifndef ASCEMU_KERNEL
#include "isa/host/op_def.h"
#include "isa/host/platform_info.h"

// Host code counts on these too.
#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY
using std::map;
using std::string;
using std::vector;
#endif
