#pragma once

// The driver forces this name in, since -include looks in the current folder first, and that may be another copy of
// ascemu's sources.
#include "isa/kernel/intrinsics.h"
#include "isa/kernel/keywords.h"
#include "isa/kernel/simt/keywords.h"
