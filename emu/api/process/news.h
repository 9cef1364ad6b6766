#pragma once

#include <map>

#include "emu/api/process/reporter.h"

namespace ascemu {

// What has been found since a host last asked, repeats included.
class News {
 public:
  News(const SiteTable& sites, const Reporter& reporter) : sites_(sites), reporter_(reporter) {}

  // Takes all findings so far, and the site of the launch that has just ended, or 0. Returns whether one that fails a
  // run has been met again or anew.
  bool update(std::vector<JudgedFinding> all, SiteId launch);
  // A JSON list of findings as a report has them, each with its `text`. Empty if there is none.
  std::string take();

 private:
  const SiteTable& sites_;
  const Reporter& reporter_;
  // By identity.
  std::map<std::string, uint64_t> counts_;
  std::map<std::string, size_t> positions_;
  std::vector<JudgedFinding> untaken_;
};

}  // namespace ascemu
