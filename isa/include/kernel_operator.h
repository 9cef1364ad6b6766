#pragma once

#include "isa/shim/tensor.h"
#include "isa/shim/vector/mask.h"
