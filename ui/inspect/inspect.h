#pragma once

#include <iosfwd>
#include <optional>
#include <string>

#include "emu/analysis/debug/debugger.h"

// The answers of `ascemu inspect`.

namespace ascemu::inspect {

// The words of the command line, not yet looked up. Those that are empty were not given.
struct Question {
  std::string verb = "summary";
  std::string subject;
  std::optional<uint32_t> launch;
  std::string at;
  std::string core;
  std::optional<int64_t> count;
  bool json = false;

  // For `list`.
  std::string pipe;
  std::string line;
  std::string match;

  // For `dump` and `who`.
  std::string type;
  std::string layout;
  std::string shape;
  bool hex = false;
  std::string save;
  std::string compare;
  std::optional<double> tolerance;
};

// Throws std::invalid_argument for a question that can be seen to be wrong before the trace is read.
void check(const Question& question);
// Returns the exit status. Throws std::exception, with a message for the user.
int answer(debug::Debugger& debugger, const Question& question, std::ostream& to);

}  // namespace ascemu::inspect
