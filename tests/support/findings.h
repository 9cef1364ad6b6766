#pragma once

#include <gmock/gmock.h>

#include <ostream>

#include "emu/base/finding.h"

namespace ascemu {

inline void PrintTo(const Finding& finding, std::ostream* out) {
  *out << public_name(finding.severity) << ": " << finding.message << " [" << public_name(finding.kind)
       << "]; fix: " << finding.fix;
}

namespace test {

MATCHER_P3(IsFinding, severity, kind, words, "") {
  return arg.severity == severity && arg.kind == kind && arg.message.find(words) != std::string::npos;
}

inline auto IsError(FindingKind kind, const char* words = "") { return IsFinding(Severity::Error, kind, words); }
inline auto IsWarning(FindingKind kind, const char* words = "") { return IsFinding(Severity::Warning, kind, words); }

}  // namespace test
}  // namespace ascemu
