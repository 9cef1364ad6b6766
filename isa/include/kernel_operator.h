#pragma once

#include "isa/shim/copy/data_copy.h"
#include "isa/shim/copy/intrinsics.h"
#include "isa/shim/copy/reshape.h"
#include "isa/shim/cube/fixpipe.h"
#include "isa/shim/cube/intrinsics.h"
#include "isa/shim/cube/load.h"
#include "isa/shim/cube/load_3d.h"
#include "isa/shim/cube/mmad.h"
#include "isa/shim/tensor.h"
#include "isa/shim/vector/mask.h"
