# The folder that stands in for the vendor's toolkit, with the paths that projects look for. Links are relative, so that
# an installation can move.
set(toolkit ${PROJECT_BINARY_DIR}/lib/ascemu/toolkit)
file(GLOB_RECURSE toolkit_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/toolkit toolkit/*)
foreach(file ${toolkit_files})
  configure_file(toolkit/${file} ${toolkit}/${file} @ONLY)
endforeach()

# Makes each of the paths, which start at the toolkit, a link to `target`.
function(toolkit_links target)
  foreach(path ${ARGN})
    get_filename_component(link ${toolkit}/${path} ABSOLUTE)
    get_filename_component(folder ${link} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    file(RELATIVE_PATH relative ${folder} ${target})
    file(CREATE_LINK ${relative} ${link} SYMBOLIC)
  endforeach()
endfunction()

# The vendor's libraries that users link by name. The emulator's one library stands for them all.
foreach(name acl_rt ascend_dump ascend_hal ascendalog ascendc_runtime ascendcl c_sec error_manager exe_graph graph
             graph_base hccl mmpa msprofiler nnopbase opapi platform profapi register runtime runtime_camodel tiling_api
             unified_dlog opapi_cv opapi_math opapi_nn opapi_transformer)
  toolkit_links(${PROJECT_BINARY_DIR}/lib/libascemu.so ../lib${name}.so lib64/lib${name}.so)
endforeach()
toolkit_links(${PROJECT_BINARY_DIR}/lib/libascemu.so lib64/libascemu.so)

# One folder has all headers, for compilers other than ours.
set(headers ${PROJECT_BINARY_DIR}/include/ascemu)
if(IS_SYMLINK ${toolkit}/include)
  file(REMOVE ${toolkit}/include)
endif()
file(GLOB entries RELATIVE ${headers}/generated ${headers}/generated/*)
foreach(entry ${entries})
  toolkit_links(${headers}/generated/${entry} include/${entry})
endforeach()
toolkit_links(${headers}/isa include/isa)

set(host ${CMAKE_SYSTEM_PROCESSOR}-linux)
toolkit_links(${toolkit}/include pkg_inc asc/include)
toolkit_links(${toolkit}/lib64 devlib runtime/lib64)
toolkit_links(${toolkit}/tools compiler)
toolkit_links(${toolkit}/bin tools/ccec_compiler/bin tools/bisheng_compiler/bin)
toolkit_links(${toolkit}/bin/bisheng bin/ccec)
toolkit_links(${toolkit}/set_env.sh bin/setenv.bash)
toolkit_links(${PROJECT_BINARY_DIR}/lib/cmake/ASC cmake)
foreach(folder asc bin devlib include lib64 pkg_inc)
  toolkit_links(${toolkit}/${folder} ${host}/${folder})
endforeach()
foreach(folder ccec_compiler tikcpp)
  toolkit_links(${toolkit}/tools/${folder} ${host}/${folder})
endforeach()
