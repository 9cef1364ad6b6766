cmake_minimum_required(VERSION 3.25)

# Kernels need Clang 19 anyway, so it is also the default for the emulator.
find_program(ASCEMU_CLANG clang++-19 REQUIRED)
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_CXX_COMPILER ${ASCEMU_CLANG})
endif()

project(ascemu VERSION 0.2.0 LANGUAGES CXX)

option(ASCEMU_GUI "Build the debugger's window, which needs SDL2 and Dear ImGui" ON)
option(ASCEMU_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(ASCEMU_SANITIZE "" CACHE STRING "Sanitizers to build with, as for Clang's -fsanitize")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The build tree has the layout of an installation, so that one way of finding our files serves both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")

# Contraction would make results depend on the instruction set. Frame pointers give each instruction its call stack.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-strict-aliasing
                    -fno-omit-frame-pointer -fno-semantic-interposition)
# A project that fetches ascemu may use any compiler.
set(CMAKE_COMPILE_WARNING_AS_ERROR ${PROJECT_IS_TOP_LEVEL})
# libstdc++ 12 calls a function that it deprecates, from std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# g++ 12 sees overruns on paths that never run, as in std::sort of a short array.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds>)
add_link_options(-fuse-ld=lld)
include_directories(${PROJECT_SOURCE_DIR})
if(ASCEMU_SANITIZE)
  # The poll detector looks for a loop's variables on the real stack.
  add_compile_options(-fsanitize=${ASCEMU_SANITIZE} -fno-sanitize-recover=all -fsanitize-address-use-after-return=never
                      -Wno-unused-command-line-argument)
  add_compile_definitions(ASCEMU_SANITIZE="${ASCEMU_SANITIZE}")
  add_link_options(-fsanitize=${ASCEMU_SANITIZE})
endif()

add_subdirectory(isa)
add_subdirectory(emu)
add_subdirectory(emu/api/aclnn)
add_subdirectory(emu/compile)
add_subdirectory(emu/op)
add_subdirectory(ui)

# All that a user runs. Under FetchContent, find_package(ASC) finds it here and makes targets wait for it.
add_custom_target(ascemu_product)
add_dependencies(ascemu_product ascemu_cli)
if(TARGET ascemu_gui)
  add_dependencies(ascemu_product ascemu_gui)
endif()
if(PROJECT_IS_TOP_LEVEL)
  install(FILES LICENSE README.md DESTINATION share/doc/ascemu)
  install(DIRECTORY docs DESTINATION share/doc/ascemu)
  include(ui/deb.cmake)
else()
  set(ASC_DIR ${PROJECT_BINARY_DIR}/lib/cmake/ASC CACHE PATH "Where find_package(ASC) looks" FORCE)
  # CMake wants a compiler to exist before it is built.
  if(NOT EXISTS ${PROJECT_BINARY_DIR}/bin/ascemu)
    file(WRITE ${PROJECT_BINARY_DIR}/bin/ascemu "")
  endif()
  add_library(ascemu_built INTERFACE)
  add_dependencies(ascemu_built ascemu_product)
endif()

if(ASCEMU_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
