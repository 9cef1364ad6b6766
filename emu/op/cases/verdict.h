#pragma once

#include "emu/op/cases/jobs.h"
#include "emu/op/cases/suite.h"

namespace ascemu::op {

// The notes that the job of a case leaves: the run's report; why nothing is compared; what was made up; and, once the
// results are back, whether they differ.
inline constexpr const char* kReportNote = "report.json";
inline constexpr const char* kGapNote = "gap";
inline constexpr const char* kGuessNote = "guess";
inline constexpr const char* kUnmadeInputs = "the inputs that its Python files should make";
inline constexpr const char* kEndNote = "end";
inline constexpr const char* kCoverageNote = "coverage";
// They differ by an infinity or a NaN.
inline constexpr const char* kOverflowNote = "overflow";

CaseResult judge(const Job& job, const Subject& subject, const Case& call);

// The first error of a compiler or a linker, without its place.
std::string first_build_error(const std::string& output);

}  // namespace ascemu::op
