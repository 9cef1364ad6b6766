#pragma once

#include "isa/host/matmul/tiling.h"
