cmake_minimum_required(VERSION 3.20)
project(older LANGUAGES CXX)
# GCC passes this to the linker, and Clang does not know it.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-hno-such-thing>)
include($ENV{ASCEND_HOME_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
ascendc_library(kernels STATIC library_kernels.cpp)
ascendc_fatbin_library(binary mixed.cce)
add_executable(older library_main.cpp)
target_link_libraries(older PRIVATE kernels)
