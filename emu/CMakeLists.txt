find_package(Boost REQUIRED COMPONENTS context)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# Shared, so that linking a user's program takes no time.
add_library(ascemu SHARED $<TARGET_OBJECTS:ascemu_isa>)
target_link_libraries(ascemu PUBLIC fmt::fmt PRIVATE Boost::context hwy::hwy Threads::Threads xxhash zstd)
# Programs hold the layouts of our structs, so the loader must refuse one that another version has built.
file(CONFIGURE OUTPUT versions.map CONTENT "ASCEMU_${PROJECT_VERSION} { global: *; };\n")
# It is never unloaded, since it leaves handlers for exit and fork.
target_link_options(ascemu PRIVATE LINKER:-Bsymbolic-functions,-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/versions.map)
# The runtime of a sanitizer comes with the program.
if(NOT ASCEMU_SANITIZE)
  target_link_options(ascemu PRIVATE LINKER:--no-undefined)
endif()
install(TARGETS ascemu LIBRARY DESTINATION lib)

foreach(job api base check data execute issue machine report system timing trace)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${job}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/api/aclnn/[^/]*$")
  add_library(ascemu_${job} OBJECT ${sources})
  target_link_libraries(ascemu_${job} PRIVATE fmt::fmt hwy::hwy)
  target_sources(ascemu PRIVATE $<TARGET_OBJECTS:ascemu_${job}>)
endforeach()

set_source_files_properties(api/older_programs.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fno-plt)
set_source_files_properties(api/process/file_calls.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# These include themselves once per instruction set: AVX-512, AVX2 or NEON, and portable code.
file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS *_simd.cpp)
set_source_files_properties(${simd_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# Apart from the library that users' programs load, which has no use for it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS analysis/*.cpp)
add_library(ascemu_analysis STATIC ${sources})
target_link_libraries(ascemu_analysis PUBLIC ascemu PRIVATE xxhash)
configure_file(analysis/debug/printers.py ${PROJECT_BINARY_DIR}/lib/ascemu/printers.py COPYONLY)
