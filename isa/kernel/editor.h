#pragma once

// Lets clangd and clang-tidy read Ascend C. They parse it as CUDA, the one language in which Clang knows <<<...>>>.

#pragma clang system_header
// These declare again what Clang has declared for the host.
#include <exception>
#include <new>
#pragma clang force_cuda_host_device begin

#include "isa/kernel/intrinsics.h"
#include "isa/kernel/keywords.h"
#include "isa/kernel/simt/keywords.h"

#undef __global__
#define __global__ __attribute__((global))

// Clang checks a launch's configuration against this.
int cudaConfigureCall(int64_t blocks, ascemu::shim::DynamicUbBytes dynamic_ub = 0, void* stream = nullptr);
int cudaConfigureCall(dim3 blocks, dim3 threads, ascemu::shim::DynamicUbBytes dynamic_ub, void* stream);
