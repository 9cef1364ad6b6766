set(OPS_DIR ${CMAKE_CURRENT_SOURCE_DIR})
include(cmake/variables.cmake)
include(cmake/func.cmake)
