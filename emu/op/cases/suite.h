#pragma once

#include <memory>

#include "emu/op/cases/case.h"
#include "emu/op/cases/subject.h"

// `ascemu test`.

namespace ascemu::op {

// Globs for the name of an operator and of a case.
struct CaseFilter {
  // OPERATOR[/CASE].
  explicit CaseFilter(const std::string& text);
  bool admits(const Subject& subject) const;
  bool admits(const Case& call) const;

  std::string operators;
  std::string cases = "*";
};

class Sequel;

struct SuiteOptions {
  // The flags, the scratch folder, the seed and the tolerance of every case.
  OperatorRequest common;
  // For ASCEMU_OPTIONS.
  std::string run_options;
  // In the process of each job, once that variable is set.
  System& (*open_system)() = nullptr;
  bool threads_were_chosen = false;
  std::string python;
  unsigned jobs = 1;
  double limit_seconds = 0;
  uint64_t limit_bytes = 0;
  size_t cases_each = SIZE_MAX;
  bool compile_only = false;
  // A trace holds one run.
  bool only_one_case = false;
  // With none, everything is admitted.
  std::vector<CaseFilter> filters;
  // The flags have --count-lines.
  bool counts_lines = false;
  // May be empty.
  std::function<std::unique_ptr<Sequel>(const Subject&, const SuiteOptions&)> make_sequel;
};

struct CaseResult {
  const Subject* subject = nullptr;
  // Empty if the operator got no further than its host code.
  std::string name;
  std::string source;
  Outcome outcome = Outcome::Skipped;
  // One line, the same for failures of one kind.
  std::string cause;
  // What `ascemu op` would exit with.
  int status = 0;
  // What it would be, but for its findings.
  std::optional<Outcome> ending;
  bool launched = false;
  double seconds = 0;
  std::string log;
  // The run's own report, if it wrote one.
  std::string report;
  // As lcov's text, if lines are counted.
  std::string coverage;

  // How to run a case that no file of the operator holds.
  struct Explored {
    // For `ascemu op`.
    std::vector<std::string> arguments;
    std::string table;
    double bytes = 0;
  };
  std::optional<Explored> explored;
};

struct SuiteProgress {
  size_t subjects_done = 0;
  size_t cases_done = 0;
};

// The same for a name and a seed everywhere, whatever else is drawn.
uint64_t draw_order(std::string_view name, uint64_t seed);

// The results in the order of the subjects and their cases. After an interrupt the rest are skipped, with status 2.
std::vector<CaseResult> run_suite(const std::vector<Subject>& subjects, const SuiteOptions& options,
                                  const std::function<void(const CaseResult&, const SuiteProgress&)>& on_result);

}  // namespace ascemu::op
