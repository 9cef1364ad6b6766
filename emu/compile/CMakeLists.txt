find_program(ASCEMU_LLVM_CONFIG llvm-config-19 REQUIRED)
execute_process(COMMAND ${ASCEMU_LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
# libgcc 12 cannot convert to bfloat16.
execute_process(COMMAND ${ASCEMU_CLANG} --target=${CMAKE_SYSTEM_PROCESSOR}-linux-gnu --rtlib=compiler-rt -print-libgcc-file-name OUTPUT_VARIABLE ASCEMU_BUILTINS
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

include(toolkit.cmake)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/ascemu DESTINATION lib USE_SOURCE_PERMISSIONS)

# Clang provides LLVM's symbols when it loads the plugin. One batch, as LLVM's headers take longer than our code.
file(GLOB sources CONFIGURE_DEPENDS plugin/*.cpp)
add_library(ascemu_plugin MODULE ${sources})
target_include_directories(ascemu_plugin SYSTEM PRIVATE ${llvm_headers})
target_compile_options(ascemu_plugin PRIVATE -O1 -g0 -fno-exceptions -fno-sanitize=all)
target_link_options(ascemu_plugin PRIVATE -fno-sanitize=all)
set_target_properties(ascemu_plugin PROPERTIES UNITY_BUILD ON CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
install(TARGETS ascemu_plugin LIBRARY DESTINATION lib)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ascemu_compile STATIC ${sources})
target_link_libraries(ascemu_compile PUBLIC ascemu PRIVATE xxhash)
target_compile_definitions(ascemu_compile PRIVATE ASCEMU_CLANG="${ASCEMU_CLANG}" ASCEMU_BUILTINS="${ASCEMU_BUILTINS}")
set_target_properties(ascemu_compile PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(ascemu_compile ascemu_plugin)

file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/package package/*)
foreach(file ${package_files})
  configure_file(package/${file} ${PROJECT_BINARY_DIR}/lib/cmake/ASC/${file} @ONLY)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake/ASC DESTINATION lib/cmake)
