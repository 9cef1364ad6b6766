# `cpack --config build/CPackConfig.cmake` makes a Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The ascemu project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Functional emulator and debugger for Ascend C kernels")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs unmodified Ascend C on an ordinary CPU, and finds its races and memory faults.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
# Libraries are found from the binaries. These compile and link kernels, and find their source lines.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, clang-19, libclang-rt-19-dev, lld, lld-19, llvm-19")
if(TARGET ascemu_gui)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", fonts-dejavu-core, fonts-wqy-microhei")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, make, nlohmann-json3-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clangd-19, gdb")
include(CPack)
