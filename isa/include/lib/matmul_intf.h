#pragma once

#include "isa/include/kernel_operator.h"
#include "isa/shim/matmul/matmul.h"
