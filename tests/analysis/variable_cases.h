#pragma once

#include "tests/analysis/cases.h"

// The kernels of programs/variables.asc, compiled with their variables.

namespace ascemu::test {

inline std::string variables_source() { return source_folder() / "tests/analysis/programs/variables.asc"; }

inline std::string variables_trace(const std::string& name, const std::string& suffix = "") {
  static const Outcome compiled = cases().ascemu({"cc", "--variables", variables_source(), "-o", "variables"});
  if (compiled.status != 0) throw std::runtime_error(compiled.errors);
  const std::string file = "variables-" + name + suffix + ".atrace";
  if (!std::filesystem::exists(cases() / file))
    cases().run({cases() / "variables", name}, {"ASCEMU_OPTIONS=--record " + file});
  return cases() / file;
}

inline int variables_line(std::string_view text) { return cases().line_of(variables_source(), text); }

}  // namespace ascemu::test
