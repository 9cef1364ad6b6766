# CMake requires this file. The compiler comes with the package and needs no trial.
set(CMAKE_ASC_COMPILER_WORKS TRUE)
