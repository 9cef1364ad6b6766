#pragma once

#include "op_tiling_context_builder.h"

// Tiles Scale for one input and one output of these shapes.
ge::graphStatus tile_scale(const gert::StorageShape& x, const gert::StorageShape& y, float factor, int64_t slip = 0,
                           bool with_rows = false);
