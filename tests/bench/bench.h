#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/workspace.h"

namespace ascemu::bench {

// One side of a comparison.
struct Contender {
  std::string name;
  // Runs once, and returns seconds.
  std::function<double()> run;
  // The most that it may take, as a multiple of the reference.
  std::optional<double> target;
  // An earlier contender, by name, to which the extra time is also related.
  std::string overhead_on;
};

// Runs the contenders in turn, several times over, and prints their medians. The first is the reference.
void compare(const std::string& title, const std::vector<Contender>& contenders);

// Every contender uses this many.
unsigned threads();
const test::Workspace& workspace();

// These throw if the program fails.
std::string output_of_success(const std::vector<std::string>& command,
                              const std::vector<std::string>& environment = {});
// For programs that time themselves with programs/timing.h.
double reported_seconds(const std::vector<std::string>& command, const std::vector<std::string>& environment = {});

// A program in the build tree, such as "ascemu".
std::string built_program(const std::string& name);
// Compiles programs/NAME.asc, and returns the executable.
std::string compile_kernel_program(const std::string& name, const std::string& arch = "dav-2201");
// Such a program, with or without checks.
std::function<double()> emulated(const std::vector<std::string>& command, bool check, unsigned on_threads = threads());

// A benchmark is a file with one of these at namespace scope.
struct Registration {
  Registration(const char* name, void (*run)());
};

}  // namespace ascemu::bench
