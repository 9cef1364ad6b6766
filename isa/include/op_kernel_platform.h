#pragma once

#include "isa/include/kernel_operator.h"
#include "isa/op/platform_util.h"
