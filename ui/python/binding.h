#pragma once

#include <cstdint>

#include "isa/host/embedding.h"

// What the Python package calls, through ctypes. Lists of words have a null character after each.

namespace ascemu::python {

enum Outcome : int32_t { kDone, kBadArgument, kBadCode, kFailed };

// Makes an array for a result, and returns its memory or null. `tensor` is as an argument's.
using MakeResult = void* (*)(const char* name, const char* tensor);

struct Call {
  // Three words for each argument: its name, which may be empty, the letter of its Argument::Kind, and its text.
  const char* words;
  void* const* memories;
  int64_t arguments;
  int64_t blocks;
  MakeResult make_result;
  // The line of Python that calls.
  const char* file;
  int64_t line;

  // Of the launch, if there was one. The estimate is negative if none was made.
  int64_t launched_blocks;
  int64_t instructions;
  double estimated_us;
};

class Callable;

}  // namespace ascemu::python

// After a failure, aclGetRecentErrMsg has the message.
extern "C" {

ascemu::python::Outcome ascemu_load_operator(AscemuSystem* system, const char* folder, const char* type,
                                             const char* flags, ascemu::python::Callable** loaded);
// `tiling_key` may be null.
ascemu::python::Outcome ascemu_load_kernel(AscemuSystem* system, const char* file, const char* name, const char* flags,
                                           const uint64_t* tiling_key, const char* tiling_struct,
                                           ascemu::python::Callable** loaded);
const char* ascemu_describe(const ascemu::python::Callable* callable);
ascemu::python::Outcome ascemu_call(AscemuSystem* system, ascemu::python::Callable* callable,
                                    ascemu::python::Call* call);

// Compiles as `ascemu cc -shared` does, and gives a file that lasts as long as the process.
ascemu::python::Outcome ascemu_build_library(const char* words, const char** library);
}
