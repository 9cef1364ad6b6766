#pragma once

#include "isa/host/tiling_data.h"
