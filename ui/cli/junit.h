#pragma once

#include <span>
#include <string>

namespace ascemu::cli {

struct TestCase {
  // Failed: a comparison differed. Broken: it could not be made. Skipped: it proved nothing.
  enum class Verdict : uint8_t { Passed, Failed, Broken, Skipped };

  std::string name;
  Verdict verdict = Verdict::Passed;
  std::string summary;
  std::string details;
  double seconds = 0;
};

std::string junit_xml(const std::string& suite, std::span<const TestCase> cases);

}  // namespace ascemu::cli
