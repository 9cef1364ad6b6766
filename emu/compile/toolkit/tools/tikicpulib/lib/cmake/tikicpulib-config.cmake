# The vendor's CPU mode builds kernels as C++ files, so `ascemu cc` takes over C++ in the folder that asks for it.

include("${CMAKE_CURRENT_LIST_DIR}/../../../tikcpp/ascendc_kernel_cmake/ascendc.cmake")
ascemu_chip_flag(ascemu_chip)
set(CMAKE_CXX_COMPILE_OBJECT
    "\"${CMAKE_ASC_COMPILER}\" cc ${ascemu_chip} <DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -c <SOURCE>")

foreach(ascemu_soc ${SOC_VERSION} ${soc_version} ascend910b ascend910B1 Ascend910B1 Ascend910B2 Ascend910B3 Ascend910B4)
  if(NOT TARGET tikicpulib::${ascemu_soc})
    add_library(tikicpulib::${ascemu_soc} INTERFACE IMPORTED GLOBAL)
    target_compile_definitions(tikicpulib::${ascemu_soc} INTERFACE ASCENDC_CPU_DEBUG=1 __CCE_KT_TEST__=1)
    target_link_libraries(tikicpulib::${ascemu_soc} INTERFACE host_intf_pub)
  endif()
endforeach()
