file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ascemu_isa OBJECT ${sources})
set_target_properties(ascemu_isa PROPERTIES CXX_STANDARD 17)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/ascemu)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/ascemu/isa SYMBOLIC)
install(DIRECTORY ./ DESTINATION include/ascemu/isa FILES_MATCHING PATTERN *.h)
add_subdirectory(include)

# Only an operator's tiling tests find these.
set(generated ${PROJECT_BINARY_DIR}/include/ascemu/generated/testing)
set(builders infer_datatype infer_shape infer_shape_range tiling tiling_parse)
list(TRANSFORM builders REPLACE ".+" "op_\\0_context_builder")
list(TRANSFORM builders PREPEND base/context_builder/ OUTPUT_VARIABLE in_folder)
forward_headers(host/testing/context_builder ${builders} ${in_folder} base/registry/op_impl_space_registry_v2
                ge/ge_api_types graph/utils/op_desc_utils)
forward_headers(host/testing/gtest gtest/gtest gmock/gmock)
