file(GLOB sources CONFIGURE_DEPENDS inspect/*.cpp)
add_library(ascemu_inspect STATIC ${sources})
set_target_properties(ascemu_inspect PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Its time goes to the debugger, and its JSON is slow to optimise.
target_compile_options(ascemu_inspect PRIVATE -O0)
target_link_libraries(ascemu_inspect PUBLIC ascemu_analysis)

file(GLOB sources CONFIGURE_DEPENDS dap/*.cpp)
add_library(ascemu_dap STATIC ${sources})
set_target_properties(ascemu_dap PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(ascemu_dap PRIVATE -O0)
target_link_libraries(ascemu_dap PUBLIC ascemu_inspect)
install(DIRECTORY dap/vscode DESTINATION share/ascemu)

# One batch, as each command would otherwise compile the option parser again.
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(ascemu_cli ${sources})
set_target_properties(ascemu_cli PROPERTIES OUTPUT_NAME ascemu UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(ascemu_cli PRIVATE -O1)
target_compile_definitions(ascemu_cli PRIVATE ASCEMU_VERSION="${PROJECT_VERSION}")
target_link_libraries(ascemu_cli PRIVATE ascemu_aclnn ascemu_compile ascemu_dap ascemu_inspect ascemu_cases pugixml)
# Packages link with it.
add_dependencies(ascemu_cli ascemu_op_library)
install(TARGETS ascemu_cli RUNTIME DESTINATION bin)
install(FILES cli/completion.bash DESTINATION share/bash-completion/completions RENAME ascemu)

add_subdirectory(python)
if(ASCEMU_GUI)
  add_subdirectory(gui)
endif()
