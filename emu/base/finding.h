#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emu/base/ids.h"
#include "isa/model/finding_kind.h"

namespace ascemu {

// One party to a finding.
struct Party {
  SiteId site = 0;
  // What it did there: "MTE2 writes here".
  std::string label;
  // Empty for the host.
  std::optional<CoreId> core;
  Pipe pipe = Pipe::S;
  StepId step;
};

struct ByteRange {
  Space space = Space::GM;
  int64_t begin = 0;
  int64_t end = 0;
};

// In `message` and `fix`, "@0" stands for the line of the first party, "@1" for that of the second, and so on, and "@@"
// for an at sign. Lines are looked up only when a finding is shown.
struct Finding {
  FindingKind kind = FindingKind::Race;
  Severity severity = Severity::Error;
  std::string message;
  std::string fix;
  // The first party is where the finding is reported.
  std::vector<Party> parties;
  std::optional<ByteRange> bytes;
  uint64_t count = 1;
  // Counted from 0; set when the finding is added.
  uint32_t launch = 0;
};

// "flag-misuse", "error".
std::string public_name(FindingKind kind);
std::string public_name(Severity severity);
// Text that shows as it is inside a message.
std::string literal(std::string_view text);

}  // namespace ascemu
