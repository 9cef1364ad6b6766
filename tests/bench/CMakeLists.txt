file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ascemu_bench EXCLUDE_FROM_ALL ${sources})
target_link_libraries(ascemu_bench PRIVATE test_support)
target_compile_definitions(ascemu_bench PRIVATE ASCEMU_CLANG="${ASCEMU_CLANG}")

# The references are programs of their own, so that each run can have its own environment.
foreach(reference plain_add plain_operations sgemm)
  add_executable(bench_${reference} EXCLUDE_FROM_ALL programs/${reference}.cpp)
  target_compile_options(bench_${reference} PRIVATE -O2 -march=native)
  add_dependencies(ascemu_bench bench_${reference})
endforeach()
target_link_libraries(bench_sgemm PRIVATE openblas)
target_compile_definitions(bench_plain_add PRIVATE HWY_COMPILE_ONLY_STATIC)
add_dependencies(ascemu_bench ascemu_cli)
