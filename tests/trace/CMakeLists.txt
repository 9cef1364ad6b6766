target_link_libraries(trace_test PRIVATE ascemu_analysis pugixml)

file(GLOB_RECURSE traces CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/traces/*.atrace)
foreach(trace ${traces})
  add_test(NAME ${trace} COMMAND ascemu_cli replay ${PROJECT_SOURCE_DIR}/${trace})
endforeach()

# It has its own instrumented copy of the reader, and takes the rest from the library.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  get_target_property(reader ascemu_trace SOURCES)
  add_executable(trace_fuzzer EXCLUDE_FROM_ALL fuzz/trace_fuzzer.cpp open_chunks.cpp ${reader}
                 ${PROJECT_SOURCE_DIR}/emu/analysis/player.cpp)
  set_target_properties(trace_fuzzer PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(trace_fuzzer PRIVATE -O1 -fsanitize=fuzzer,address)
  target_link_options(trace_fuzzer PRIVATE -fsanitize=fuzzer,address)
  target_link_libraries(trace_fuzzer PRIVATE ascemu_analysis xxhash zstd)
endif()
