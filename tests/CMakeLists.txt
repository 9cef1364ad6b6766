find_package(GTest REQUIRED)
find_package(hwy REQUIRED)

# Test code is quick to run and slow to optimise.
set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1")

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC ascemu GTest::gmock GTest::gmock_main PRIVATE hwy::hwy)

# A folder of *_test.cpp files is one GoogleTest program. A folder named *_aiv or *_aic is compiled as that core's
# device pass, so its tests can call the shim directly. The pass is for dav-2201 unless the name gives a generation, as in
# *_3510_aiv; the one core of dav-2002 is *_2002_aic.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  if(folder MATCHES "_ai[cv]$" AND NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    message(STATUS "tests/${folder} needs Clang and is left out")
    continue()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  set_target_properties(${folder}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${folder}_test PRIVATE test_support)
  if(folder MATCHES "_ai([cv])$")
    string(REPLACE "c" "CUBE" core ${CMAKE_MATCH_1})
    string(REPLACE "v" "VEC" core ${core})
    set(arch 2201)
    if(folder MATCHES "([0-9][0-9][0-9][0-9])_ai[cv]$")
      set(arch ${CMAKE_MATCH_1})
    endif()
    if(arch EQUAL 2002)
      set(core M200)
    endif()
    target_compile_definitions(${folder}_test PRIVATE __NPU_ARCH__=${arch} __NPU_DEVICE__ __DAV_${core}__)
    target_compile_options(${folder}_test PRIVATE -Wno-c++11-narrowing)
    target_include_directories(${folder}_test PRIVATE ${PROJECT_SOURCE_DIR}/isa/include)
    target_link_options(${folder}_test PRIVATE --rtlib=compiler-rt --unwindlib=libgcc)
  endif()
  add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
endforeach()

target_link_libraries(compile_test PRIVATE ascemu_compile)
add_dependencies(compile_test ascemu_cli)
set_target_properties(compile_test PROPERTIES UNITY_BUILD ON)

if(TARGET reg_3510_aiv_test)
  target_sources(reg_3510_aiv_test PRIVATE lanes_aiv/reference.cpp)
  set_target_properties(reg_3510_aiv_test PROPERTIES UNITY_BUILD ON)
endif()

add_subdirectory(bench)
add_subdirectory(trace)
