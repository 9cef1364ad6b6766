#pragma once

#include <utility>

#include "emu/base/call_stack.h"
#include "emu/base/findings.h"
#include "emu/base/sites.h"

namespace ascemu {

// Where the parts of a System put what they find in the host's use of it.
class HostFindings {
 public:
  HostFindings(SiteTable& sites, Findings& findings) : sites_(sites), findings_(findings) {}

  // The call stack of the host code that is calling into the emulator.
  SiteId caller() const { return sites_.intern(call_stack()); }

  void add(Finding finding) {
    findings_.add(std::move(finding));
    expect_some();
  }
  // For work in which the machine may add findings of its own.
  void expect_some() { fresh_ = true; }
  // Whether there may be any that nobody has been told of.
  bool take_news() { return std::exchange(fresh_, false); }

 private:
  SiteTable& sites_;
  Findings& findings_;
  bool fresh_ = false;
};

}  // namespace ascemu
