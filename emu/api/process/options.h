#pragma once

#include <string>
#include <vector>

#include "emu/machine/schedule.h"
#include "emu/report/baseline.h"
#include "emu/report/suppression.h"
#include "emu/trace/launch_filter.h"
#include "isa/model/chip/chip.h"

namespace cxxopts {
class Options;
class ParseResult;
}  // namespace cxxopts

namespace ascemu {

// How to run a program. `ascemu run` takes these on its command line, and a program reads them from ASCEMU_OPTIONS.
struct RunOptions {
  // Null for the default chip.
  const Chip* chip = nullptr;
  // 0 uses every processor.
  unsigned threads = 0;
  bool check = true;
  bool check_floats = false;
  Schedule schedule;
  std::string report;
  std::string coverage;
  std::vector<Suppression> suppressions;
  // Warnings fail the run too.
  bool strict = false;
  Baseline baseline;
  // Of each severity; 0 prints all.
  unsigned max_findings = 20;
  bool profile = false;
  std::string record;
  LaunchFilter record_filter;
  // That of the command which started the program, if one did.
  std::string journal;
};

// The first of the generation that the running program was compiled for.
const Chip& default_chip();
void set_default_chip(const Chip& chip);

void declare_run_options(cxxopts::Options& options);
// Throws std::invalid_argument, with a message for the user.
RunOptions read_run_options(const cxxopts::ParseResult& parsed);
// The run options among `parsed`, quoted for ASCEMU_OPTIONS.
std::string run_options_variable(const cxxopts::ParseResult& parsed);
RunOptions run_options_from(const std::string& words);
RunOptions run_options_from_environment();

}  // namespace ascemu
