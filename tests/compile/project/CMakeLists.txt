cmake_minimum_required(VERSION 3.16)
set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "")
find_package(ASC REQUIRED)
project(mixed LANGUAGES ASC CXX)

add_library(vector_kernel STATIC vector.asc)
# Named like one of the vendor's libraries.
add_library(runtime SHARED cube.asc)
target_compile_options(runtime PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>)
add_library(host OBJECT main.cc)

add_executable(linked_as_asc)
target_link_libraries(linked_as_asc PRIVATE host vector_kernel runtime tiling_api register platform m dl)

add_executable(linked_as_cxx)
set_target_properties(linked_as_cxx PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(linked_as_cxx PRIVATE host vector_kernel runtime ascendcl)
