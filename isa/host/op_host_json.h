#pragma once

// What is precompiled for host code that reads JSON, as the tilings of matmul and convolution do.

#include <nlohmann/json.hpp>

#include "isa/host/op_host.h"
