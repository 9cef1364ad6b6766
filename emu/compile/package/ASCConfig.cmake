# find_package(ASC): the ASC language, and the vendor's libraries as link targets. It may come before project().

get_filename_component(ASCEMU_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(ASCEMU_HEADERS "${ASCEMU_PREFIX}/include/ascemu/isa/include" "${ASCEMU_PREFIX}/include/ascemu/generated"
                   "${ASCEMU_PREFIX}/include/ascemu")
set(ASCEMU_LIBRARIES "${ASCEMU_PREFIX}/lib/libascemu.so" "@ASCEMU_BUILTINS@")
list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

# Projects find acl/acl.h for their C++ files under this folder.
set(ENV{ASCEND_HOME_PATH} "${ASCEMU_PREFIX}/include/ascemu/isa")
include_directories(SYSTEM ${ASCEMU_HEADERS})

foreach(ascemu_name @ASCEMU_VENDOR_LIBRARIES@)
  if(NOT TARGET ${ascemu_name})
    add_library(${ascemu_name} INTERFACE IMPORTED)
    set_target_properties(${ascemu_name} PROPERTIES INTERFACE_LINK_LIBRARIES "${ASCEMU_LIBRARIES}")
  endif()
endforeach()
