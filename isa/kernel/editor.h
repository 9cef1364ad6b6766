#pragma once

// Lets clangd and clang-tidy read Ascend C. They parse it as CUDA, the one language in which Clang knows <<<...>>>.

#pragma clang system_header
// These declare again what Clang has declared for the host.
#include <exception>
#include <new>
#pragma clang force_cuda_host_device begin

// CUDA has its own.
#define __syncthreads ascemu_syncthreads

#include "isa/kernel/intrinsics.h"
#include "isa/kernel/keywords.h"
#include "isa/kernel/simt/keywords.h"

#undef __global__
#define __global__ __attribute__((global))

// Clang checks a launch's configuration against one declaration, which has to serve that of SIMT too.
struct AscemuLaunchWord {
  template <class T>
  AscemuLaunchWord(const T& word);
};
int cudaConfigureCall(AscemuLaunchWord blocks, AscemuLaunchWord = 0, AscemuLaunchWord = 0, void* stream = nullptr);
