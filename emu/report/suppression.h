#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emu/base/finding.h"
#include "emu/base/sites.h"

namespace ascemu {

// KIND[:FILE[:LINE]]. KIND may be `*`; FILE is a glob for the end of a path.
struct Suppression {
  std::optional<FindingKind> kind;
  std::string file;
  uint32_t line = 0;

  // These throw std::invalid_argument, with a message for the user.
  static Suppression parse(std::string_view rule);
  // One rule a line; `#` starts a comment.
  static std::vector<Suppression> read_file(const std::string& path);

  // The place may be any of the user's frames, of any party.
  bool matches(const Finding& finding, const SiteTable& sites) const;
};

}  // namespace ascemu
