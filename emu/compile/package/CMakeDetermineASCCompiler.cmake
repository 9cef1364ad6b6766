# The compiler is always the `ascemu cc` of this package, so there is nothing to detect.
include("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake")
file(WRITE "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake"
     "include([==[${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake]==])\n")

# A project with no other language has nothing else that finds ar.
include(CMakeFindBinUtils)
