#include "ui/python/binding.h"

#include <iostream>

#include "emu/api/current.h"
#include "emu/api/embedded.h"
#include "emu/compile/driver.h"
#include "emu/compile/passes.h"
#include "ui/python/callable.h"

namespace ascemu::python {
namespace {

std::string take_word(const char*& words) {
  std::string word = words;
  words += word.size() + 1;
  return word;
}

// Up to the first that is empty.
compile::Words all_words(const char* words) {
  compile::Words all;
  while (*words != '\0') all.push_back(take_word(words));
  return all;
}

Outcome outcome_of(const std::function<void()>& work) {
  const auto failure = [](Outcome outcome, const std::exception& error) {
    api::failure(ACL_ERROR_INVALID_PARAM, error.what());
    return outcome;
  };
  try {
    work();
    return kDone;
  } catch (const compile::BuildError& error) {
    return failure(kBadCode, error);
  } catch (const std::invalid_argument& error) {
    return failure(kBadArgument, error);
  } catch (const std::exception& error) {
    return failure(kFailed, error);
  }
}

Outcome outcome_on(AscemuSystem* system, const std::function<void()>& work) {
  return outcome_of([&] {
    const System::Scope scope(run_of(system).system());
    work();
  });
}

}  // namespace

extern "C" {

Outcome ascemu_load_operator(AscemuSystem* system, const char* folder, const char* type, const char* flags,
                             Callable** loaded) {
  return outcome_on(system, [&] { *loaded = load_operator(folder, type, all_words(flags)).release(); });
}

Outcome ascemu_load_kernel(AscemuSystem* system, const char* file, const char* name, const char* flags,
                           const uint64_t* tiling_key, const char* tiling_struct, Callable** loaded) {
  return outcome_on(system, [&] {
    op::KernelBuild build{.file = file, .kernel = name, .tiling_struct = tiling_struct};
    if (tiling_key != nullptr) build.tiling_key = *tiling_key;
    *loaded = load_kernel(std::move(build), all_words(flags)).release();
  });
}

const char* ascemu_describe(const Callable* callable) { return callable->description.c_str(); }

Outcome ascemu_call(AscemuSystem* system, Callable* callable, Call* call) {
  return outcome_on(system, [&] {
    const ScriptCaller caller({"", call->file, static_cast<uint32_t>(call->line), true});
    std::vector<Argument> arguments;
    arguments.reserve(call->arguments);
    const char* words = call->words;
    for (void* memory : std::span(call->memories, call->arguments)) {
      arguments.push_back(
          {take_word(words), static_cast<Argument::Kind>(take_word(words)[0]), take_word(words), memory});
    }
    size_t launches = SIZE_MAX;
    run_of(system).launch_since(launches);
    callable->call(arguments, call->blocks, call->make_result);
    std::fflush(stdout);
    const LaunchSummary launch = run_of(system).launch_since(launches).value_or(LaunchSummary{});
    call->launched_blocks = launch.blocks;
    call->instructions = static_cast<int64_t>(launch.instructions);
    call->estimated_us = launch.estimated_us.value_or(-1);
  });
}

Outcome ascemu_build_library(const char* words, const char** library) {
  return outcome_of([&] {
    static auto& built = *new std::deque<std::string>;
    compile::Invocation invocation = compile::parse_invocation(all_words(words));
    // The cache then serves every working folder, and outlasts a rebuild of ascemu.
    for (compile::Input& input : invocation.inputs) {
      if (input.is_source()) input.language = compile::Language::HostCxx;
    }
    invocation.product = compile::Product::SharedLibrary;
    invocation.output = aclnn::lasting_folder() / "library.so";
    compile::build(invocation, std::cerr);
    *library = built.emplace_back(invocation.output).c_str();
  });
}

}  // extern "C"
}  // namespace ascemu::python
