#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "emu/data/npy.h"
#include "tests/support/workspace.h"

// The kernels of programs/cases.asc, compiled once for each test program.

namespace ascemu::test {

inline const std::string& cases_source() {
  static const std::string path = source_folder() / "tests/analysis/programs/cases.asc";
  return path;
}

inline const Workspace& cases() {
  static const Workspace workspace;
  static const Outcome compiled = workspace.ascemu({"cc", "-g", "-O0", cases_source(), "-o", "cases"});
  if (compiled.status != 0) throw std::runtime_error(compiled.errors);
  return workspace;
}

inline std::string trace_of(const std::string& name, const std::string& schedule = "program") {
  const std::string file = name + "-" + schedule + ".atrace";
  if (!std::filesystem::exists(cases() / file)) {
    cases().run({cases() / "cases", name}, {"ASCEMU_OPTIONS=--record " + file + " --schedule " + schedule});
  }
  return cases() / file;
}

// Of programs/function.asc.
inline std::string function_trace() {
  static const Outcome run = cases().ascemu({"run", source_folder() / "tests/analysis/programs/function.asc", "-O0",
                                             "--soc", "950PR", "--record", "function.atrace"});
  if (run.status != 0) throw std::runtime_error(run.errors);
  return cases() / "function.atrace";
}

// Of an example in kernels/.
inline std::string kernel_trace(const std::filesystem::path& name, const std::string& chip) {
  const std::string file = cases() / (name.filename().string() + ".atrace");
  if (std::filesystem::exists(file)) return file;
  const Outcome run = cases().ascemu(
      {"run", source_folder() / "kernels" / (name.string() + ".asc"), "-O0", "--soc", chip, "--record", file});
  if (run.status != 0) throw std::runtime_error(run.errors);
  return file;
}

inline std::string shipped_trace(const std::string& name) { return source_folder() / "traces" / (name + ".atrace"); }

// "cases.asc:31", for the first line that has this text.
inline std::string case_line(std::string_view text) {
  return "cases.asc:" + std::to_string(cases().line_of(cases_source(), text));
}

// What the kernel `wrong` should give.
inline std::string golden_file() {
  std::vector<float> values(256);
  for (size_t i = 0; i < values.size(); ++i) values[i] = 3 * static_cast<float>(i) + 1;
  write_npy(cases() / "golden.npy",
            {{'f', 4}, {256}, {reinterpret_cast<const char*>(values.data()), values.size() * 4}});
  return cases() / "golden.npy";
}

}  // namespace ascemu::test
