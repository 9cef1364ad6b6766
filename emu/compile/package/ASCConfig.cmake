# find_package(ASC): the ASC language, and the vendor's libraries. It may come before project().

# CMake may come by way of /lib, which is a link to /usr/lib.
get_filename_component(ASCEMU_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(ASCEMU_PREFIX "${ASCEMU_PREFIX}/../../.." ABSOLUTE)
set(ASCEMU_HEADERS "${ASCEMU_PREFIX}/include/ascemu/isa/include" "${ASCEMU_PREFIX}/include/ascemu/generated"
                   "${ASCEMU_PREFIX}/include/ascemu")
set(ASCEMU_LIBRARIES "${ASCEMU_PREFIX}/lib/libascemu.so" "@ASCEMU_BUILTINS@")
list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

# Projects find acl/acl.h for their C++ files under this folder.
set(ENV{ASCEND_HOME_PATH} "${ASCEMU_PREFIX}/lib/ascemu/toolkit")
include_directories(SYSTEM ${ASCEMU_HEADERS})

# Names such as tiling_api are files here, not targets, so that they cannot collide with a project's own.
link_directories("${ASCEMU_PREFIX}/lib/ascemu" "${ASCEMU_PREFIX}/lib")

# Under FetchContent, the compiler has to be built before it is used.
if(TARGET ascemu_built)
  link_libraries(ascemu_built)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/AscendCLibrary.cmake")
