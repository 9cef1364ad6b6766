file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ascemu_isa OBJECT ${sources})
set_target_properties(ascemu_isa PROPERTIES CXX_STANDARD 17)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/ascemu)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/ascemu/isa SYMBOLIC)
install(DIRECTORY ./ DESTINATION include/ascemu/isa FILES_MATCHING PATTERN *.h)
add_subdirectory(include)
