#pragma once

// The release of the vendor's toolkit that ascemu stands for.
#define ASCEMU_TOOLKIT_MAJOR 9
#ifndef ASCEMU_TOOLKIT_MINOR
#define ASCEMU_TOOLKIT_MINOR 1
#endif
#define ASCEMU_TOOLKIT_VERSION (ASCEMU_TOOLKIT_MAJOR * 10000000 + ASCEMU_TOOLKIT_MINOR * 100000)

// Every package has that version.
extern "C" inline int aclsysGetVersionNum(const char* /*package*/, int* version) {
  *version = ASCEMU_TOOLKIT_VERSION;
  return 0;
}
