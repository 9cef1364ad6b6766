#pragma once

#include "isa/include/kernel_operator.h"
#include "isa/library/matmul/matmul.h"
