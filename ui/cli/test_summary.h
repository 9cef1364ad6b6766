#pragma once

#include <array>
#include <set>
#include <span>

#include "emu/base/coverage.h"
#include "emu/op/cases/suite.h"

namespace ascemu::cli {

Coverage coverage_of(std::span<const op::CaseResult> results);

// What `ascemu test` says about its results.
class TestSummary {
 public:
  // `kept_words` are those of the command line that a case needs in order to run the same way again. `baseline` may
  // be empty.
  TestSummary(std::vector<std::string> kept_words, const std::filesystem::path& baseline);

  // "add/float16_tail on 950PR: differs".
  std::string line(const op::CaseResult& result) const;
  bool fails(const op::CaseResult& result) const { return result.status != 0 && !is_known(result); }

  int status(std::span<const op::CaseResult> results) const;
  // The causes, each with a command, and the table.
  std::string text(std::span<const op::CaseResult> results) const;
  std::string report(std::span<const op::CaseResult> results) const;
  std::string junit(std::span<const op::CaseResult> results) const;

 private:
  bool is_known(const op::CaseResult& result) const;
  std::string command(const op::CaseResult& result) const;
  // The command and, for an explored case, its row.
  std::string repetition(const op::CaseResult& result) const;
  std::string explored_warnings(std::span<const op::CaseResult> results) const;
  std::string causes(op::Outcome outcome, std::span<const op::CaseResult> results) const;

  std::vector<std::string> kept_words_;
  // The operator, chip, name and outcome of each case of the baseline.
  std::set<std::array<std::string, 4>> known_;
};

}  // namespace ascemu::cli
