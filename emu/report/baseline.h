#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "emu/base/finding.h"
#include "emu/base/sites.h"
#include "emu/report/sources.h"

namespace ascemu {

// The findings of an earlier report. They are known again by their files' names, their functions and the text of their
// lines, so that lines and folders may move.
class Baseline {
 public:
  Baseline() = default;
  // Throws std::invalid_argument, with a message for the user.
  static Baseline read_file(const std::filesystem::path& report);

  // Whether the report held this finding, at least as severe. Each of its findings answers for one, so that a copy of
  // a faulty line is new.
  bool take(const Finding& resolved, const SiteTable& sites, const Sources& sources);

 private:
  struct Entry {
    Severity severity;
    // Empty if the source was not at hand.
    std::string code;
  };

  // By kind and places.
  std::map<std::string, std::vector<Entry>> entries_;
};

}  // namespace ascemu
