file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ascemu_python OBJECT ${sources})
target_link_libraries(ascemu_python PRIVATE ascemu_op)
target_compile_options(ascemu_python PRIVATE -O1)
set_target_properties(ascemu_python PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(ascemu_op_library PRIVATE ascemu_python)

# The folder that set_env.sh and `pytest --ascemu` put on Python's path.
set(python ${PROJECT_BINARY_DIR}/lib/ascemu/python)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ascemu/*.py ascemu/py.typed
     torch_npu/*.py torch_npu/*.h torch_npu/*.cpp)
foreach(file ${files})
  configure_file(${file} ${python}/${file} COPYONLY)
endforeach()

# Like the real one, the stand-in is imported with torch.
set(metadata ${python}/torch_npu-0.dist-info)
file(CONFIGURE OUTPUT ${metadata}/METADATA CONTENT "Metadata-Version: 2.1\nName: torch_npu\nVersion: 0\n")
file(CONFIGURE OUTPUT ${metadata}/entry_points.txt CONTENT "[torch.backends]\ntorch_npu = torch_npu:_autoload\n")

set(generated ${python}/torch_npu/include/torch_npu/csrc)
set(core DeviceUtils NPUCachingAllocator NPUException NPUFormat NPUFunctions NPUGuard NPUStream)
list(TRANSFORM core PREPEND core/npu/)
generate_headers("#include \"torch_npu/npu.h\"" ${core} core/NPUStorageImpl)
generate_headers("#include <ATen/ATen.h>\n#include <unistd.h>\n#include \"torch_npu/npu.h\"" aten/NPUNativeFunctions
                 aten/common/from_blob framework/OpCommand framework/interface/EnvVariables framework/utils/CalcuOpUtil
                 framework/utils/OpAdapter framework/utils/OpPreparation npu/Module)

# All of the stand-in that an extension calls is in those headers, or in acl.
set(toolkit ${python}/torch_npu)
toolkit_links(${PROJECT_BINARY_DIR}/lib/libascemu.so lib/libtorch_npu.so)
toolkit_links(${PROJECT_BINARY_DIR}/include/ascemu/generated/acl include/acl)
toolkit_links(${PROJECT_BINARY_DIR}/include/ascemu/isa include/isa)

if(SKBUILD)
  install(DIRECTORY ascemu DESTINATION ${SKBUILD_PLATLIB_DIR} PATTERN __pycache__ EXCLUDE)
  install(SCRIPT list_links.cmake)
endif()
