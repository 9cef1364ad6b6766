file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ascemu_op STATIC ${sources})
target_link_libraries(ascemu_op PUBLIC ascemu_compile)
target_compile_options(ascemu_op PRIVATE -O1)
set_target_properties(ascemu_op PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Its time goes to the processes that it starts, and its JSON is slow to optimise.
file(GLOB sources CONFIGURE_DEPENDS cases/*.cpp)
add_library(ascemu_cases STATIC ${sources})
target_link_libraries(ascemu_cases PUBLIC ascemu_op PRIVATE csv)
target_compile_options(ascemu_cases PRIVATE -O0)
set_target_properties(ascemu_cases PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
configure_file(cases/reference.py ${PROJECT_BINARY_DIR}/lib/ascemu/reference.py COPYONLY)
