#pragma once

#include "isa/shim/copy/data_copy.h"
#include "isa/shim/copy/intrinsics.h"
#include "isa/shim/copy/reshape.h"
#include "isa/shim/tensor.h"
#include "isa/shim/vector/mask.h"
