# The vendor's commands for a library of kernels that are launched with ACLRT_LAUNCH_KERNEL.

# The generation comes from SOC_VERSION, unless the project names one.
function(ascemu_chip_flag result)
  if(SOC_VERSION AND NOT CMAKE_ASC_ARCHITECTURES)
    set(${result} "--npu-soc=${SOC_VERSION}" PARENT_SCOPE)
  endif()
endfunction()

# The project's options are for the host's compiler, apart from its macros and folders.
function(ascemu_set_kernel_options target)
  get_directory_property(options COMPILE_OPTIONS)
  list(FILTER options INCLUDE REGEX "^-[DUI].")
  set_property(TARGET ${target} PROPERTY COMPILE_OPTIONS ${options} ${ARGN})
endfunction()

function(ascendc_library target type)
  ascemu_chip_flag(chip)
  set(folder "${CMAKE_BINARY_DIR}/include/${target}")
  file(MAKE_DIRECTORY "${folder}")
  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(macros "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>,INCLUDE,^-[DUI].>")
  set(stubs "")
  foreach(source ${ARGN})
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME_WE)
    list(LENGTH stubs number)
    set(stub "${folder}/${name}_${number}.asc")
    add_custom_command(
      OUTPUT "${stub}" DEPENDS "${source}" COMMAND_EXPAND_LISTS VERBATIM
      COMMAND "${CMAKE_ASC_COMPILER}" cc --launch-stubs ${chip} "${macros}"
              "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>" -x asc "${source}" -o "${stub}")
    list(APPEND stubs "${stub}")
  endforeach()
  set_source_files_properties(${stubs} PROPERTIES LANGUAGE ASC)
  add_library(${target} ${type} ${stubs})
  ascemu_set_kernel_options(${target} ${chip})
  target_include_directories(${target} INTERFACE "${folder}")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${ASCEMU_LIBRARIES})
  target_include_directories(${target} SYSTEM INTERFACE ${ASCEMU_HEADERS})
  install(TARGETS ${target})
  install(DIRECTORY "${folder}" TYPE INCLUDE FILES_MATCHING PATTERN *.h)
endfunction()

function(ascendc_compile_definitions target)
  target_compile_definitions(${target} ${ARGN})
endfunction()

function(ascendc_include_directories target)
  target_include_directories(${target} ${ARGN})
endfunction()

# One compiler serves host and device, and CMake would drop a second -mllvm as a repeat.
function(ascendc_compile_options target)
  string(REPLACE "-mllvm;" "SHELL:-mllvm " options "${ARGN}")
  list(FIND options -forward-options-to-host-compiler for_host)
  if(for_host GREATER 0)
    list(SUBLIST options ${for_host} -1 host_options)
    list(SUBLIST options 0 ${for_host} options)
    list(REMOVE_ITEM host_options -forward-options-to-host-compiler)
    list(JOIN host_options " " host_options)
    list(APPEND options "SHELL:-Xhost-start ${host_options} -Xhost-end")
  endif()
  target_compile_options(${target} ${options})
endfunction()

# A binary for aclrtBinaryLoadFromFile, installed as fatbin/TARGET/TARGET.o.
function(ascendc_fatbin_library target)
  ascemu_chip_flag(chip)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX .o)
  ascemu_set_kernel_options(${target} --cce-aicore-only --cce-auto-sync ${chip})
  install(TARGETS ${target} LIBRARY DESTINATION fatbin/${target})
endfunction()
