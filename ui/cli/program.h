#pragma once

#include <cxxopts.hpp>
#include <filesystem>

#include "emu/api/process/journal.h"
#include "emu/base/files.h"
#include "emu/base/process.h"
#include "emu/compile/invocation.h"
#include "ui/cli/commands.h"

namespace ascemu {
class System;
}

namespace ascemu::cli {

// The command line of a subcommand that compiles a program and runs it: the subcommand's own options, the options of a
// run, flags and files for the compiler, and after "--" the program's arguments.
class ProgramCall {
 public:
  // Adds the shared options to those that `options` already has.
  ProgramCall(cxxopts::Options& options, Arguments arguments);

  const cxxopts::ParseResult& parsed() const { return parsed_; }
  bool wants_help() const { return parsed_.count("help") != 0; }
  compile::Invocation& invocation() { return invocation_; }
  const std::string& coverage_file() const { return coverage_; }
  const TemporaryFolder& scratch() const { return scratch_; }

  // Compiles the invocation, and returns the executable.
  std::filesystem::path build() const;
  // Returns the exit status of ascemu.
  int run(const std::filesystem::path& executable);

  // Runs a function of ours that loads the user's code, in a process of its own, and returns its status.
  int run_apart(const std::function<int(System&)>& work);
  // On the trace of a run with --gui.
  void open_debugger() const;

 private:
  std::string options_variable() const;
  // Runs `start` in a child, which ends with us. `refusal` is the status that the child's status 2 stands for.
  int supervise(const std::function<int()>& start, int refusal);
  // Runs `start` again with --check-floats, and prints only the findings that are new.
  void find_overflow(const std::function<int()>& start);
  void choose_generation(const Chip& chip);

  cxxopts::ParseResult parsed_;
  compile::Invocation invocation_;
  compile::Words program_arguments_;
  TemporaryFolder scratch_;
  Journal journal_;
  // Each is empty if none is wanted.
  std::string report_;
  std::string coverage_;
  // Both are empty without --gui.
  std::string gui_;
  std::string trace_;
  // What the window runs to record that trace anew.
  std::vector<std::string> rerun_;
};

}  // namespace ascemu::cli
