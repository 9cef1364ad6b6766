# Python cannot load a library whose sanitizer it lacks, or one for another processor.
if(ASCEMU_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

add_test(NAME python COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} arrays)
add_test(NAME pytorch COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} pytorch)
set_tests_properties(pytorch PROPERTIES SKIP_RETURN_CODE 77 COST 100)
