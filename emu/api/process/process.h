#pragma once

#include "emu/api/process/run.h"

// The one Run that a process gets without asking, set up by ASCEMU_OPTIONS.
//
// A program that is linked with the library also gets its exit status and signal handlers from here. A host that loads
// the library with dlopen keeps its own.

namespace ascemu::process {

// Reads the options, and takes part in the run from now on. It need not be called before the others.
void begin();
// If it cannot be set up, a program of ours ends with status 2, and in any other host this throws.
Run& run();

}  // namespace ascemu::process
