#pragma once

#include <utility>

#include "emu/base/call_stack.h"
#include "emu/base/findings.h"
#include "emu/base/sites.h"

namespace ascemu {

// While it lasts, this thread's calls come from that line of a script, and not from its interpreter's call stack.
class ScriptCaller {
 public:
  explicit ScriptCaller(Frame line);
  ~ScriptCaller();
  ScriptCaller(const ScriptCaller&) = delete;

  static bool exists();

 private:
  Frame line_;
  const Frame* outer_;
};

// Where the parts of a System put what they find in the host's use of it.
class HostFindings {
 public:
  HostFindings(SiteTable& sites, Findings& findings) : sites_(sites), findings_(findings) {}

  // The call stack of the host code that is calling into the emulator, which may be known already.
  SiteId caller(std::vector<uintptr_t> stack = {});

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
  std::map<std::pair<uint32_t, std::string>, SiteId> script_sites_;
  bool fresh_ = false;
};

}  // namespace ascemu
