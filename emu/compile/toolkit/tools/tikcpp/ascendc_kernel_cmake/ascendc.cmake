# Older projects include this file from the vendor's toolkit, and then call ascendc_library().

get_filename_component(ascemu_here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${ascemu_here}/../../../../../cmake/ASC/ASCConfig.cmake")
enable_language(ASC)

if(NOT TARGET host_intf_pub)
  add_library(host_intf_pub INTERFACE IMPORTED GLOBAL)
  target_include_directories(host_intf_pub INTERFACE ${ASCEMU_HEADERS})
  target_link_libraries(host_intf_pub INTERFACE ${ASCEMU_LIBRARIES})
endif()
