file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ascemu_aclnn OBJECT ${sources})
target_link_libraries(ascemu_aclnn PUBLIC ascemu_op)
target_compile_options(ascemu_aclnn PRIVATE -O1)
set_target_properties(ascemu_aclnn PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Compiles and runs operators inside a caller's process. Programs that only launch kernels do not load it.
add_library(ascemu_op_library SHARED)
set_target_properties(ascemu_op_library PROPERTIES OUTPUT_NAME ascemu_op)
target_link_libraries(ascemu_op_library PRIVATE ascemu_aclnn)
target_link_options(ascemu_op_library PRIVATE LINKER:-Bsymbolic-functions,-z,nodelete
                    LINKER:--version-script=${PROJECT_BINARY_DIR}/emu/versions.map)
install(TARGETS ascemu_op_library LIBRARY DESTINATION lib)

set(generated ${PROJECT_BINARY_DIR}/include/ascemu/generated)
forward_headers(host/aclnn aclnn/acl_meta aclnn/aclnn_base)
forward_headers(host/aclnn_errors opdev/op_errno aclnn/opdev/op_errno)
set(opdev common_types data_type_utils format_utils make_op_executor op_def op_dfx op_executor op_log shape_utils
          tensor_view_utils)
list(TRANSFORM opdev PREPEND opdev/)
forward_headers(host/aclnn_wrappers ${opdev} aclnn_kernels/common/op_error_check)
