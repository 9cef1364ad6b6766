# A PyTorch extension with one kernel. See docs/pytorch.md.
cmake_minimum_required(VERSION 3.25)
find_package(ASC REQUIRED)
project(leaky_relu LANGUAGES ASC CXX)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND ${Python3_EXECUTABLE} -c "
import sys, torch, torch_npu
print(torch.__path__[0], torch_npu.__path__[0], sys.prefix, sep=';', end='')"
  OUTPUT_VARIABLE folders COMMAND_ERROR_IS_FATAL ANY)
list(POP_FRONT folders torch torch_npu environment)

add_library(leaky_relu SHARED leaky_relu.asc binding.cpp)
set_target_properties(leaky_relu PROPERTIES CXX_STANDARD 20)
# conda-forge keeps PyTorch's headers with those of the environment.
set_source_files_properties(binding.cpp PROPERTIES INCLUDE_DIRECTORIES "${torch}/include;${torch_npu}/include"
                            COMPILE_OPTIONS "-idirafter;${environment}/include")
target_link_directories(leaky_relu PRIVATE ${torch}/lib ${torch_npu}/lib)
target_link_libraries(leaky_relu PRIVATE torch_cpu c10 torch_npu)
