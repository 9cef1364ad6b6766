execute_process(COMMAND ${ASCEMU_LLVM_CONFIG} --prefix OUTPUT_VARIABLE llvm OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${ASCEMU_CLANG} -print-resource-dir OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
target_include_directories(api_names_test SYSTEM PRIVATE ${llvm}/include)
target_link_libraries(api_names_test PRIVATE ${llvm}/lib/libclang.so)
target_compile_definitions(api_names_test PRIVATE ASCEMU_CLANG_RESOURCES="${resources}")
