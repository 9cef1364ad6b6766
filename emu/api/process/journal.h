#pragma once

#include <string>
#include <string_view>

#include "emu/base/coverage.h"
#include "emu/base/exit_status.h"

namespace ascemu {

// What the processes of one run have found, written as they go, so that it outlives a child, a kill and _exit. It is a
// file in the memory of the process that began the run, which draws the verdict from it.
class Journal {
 public:
  // With no path, a new one.
  explicit Journal(std::string path = "");
  ~Journal();
  Journal(const Journal&) = delete;

  const std::string& path() const { return path_; }
  // False once the process that began the run has ended.
  bool exists() const;

  // What one System has to say.
  struct Entry {
    std::string_view author;
    // The text of a report. A final one replaces the author's earlier ones, and any other adds to them.
    std::string_view report;
    bool is_final = false;
    bool fails = false;
    // The report begins with so many launches of the process that this one was forked from.
    size_t inherited_launches = 0;
  };
  void add(const Entry& entry);
  void add(const Coverage& coverage);
  // Why the run will not reach its end. The first reason stands.
  void note_cut_short(std::string_view why);
  // A run has one trace. Returns whether this author is the first to ask for it.
  bool claim_trace(std::string_view author);

  bool fails() const;
  Coverage coverage() const;
  // The --report of the whole run.
  std::string report(int status) const;

 private:
  void append(const std::string& record);
  std::string records() const;

  int descriptor_ = -1;
  std::string path_;
  // What this process could not write there.
  std::string kept_;
};

// A terminal or a pipe, where a later report cannot replace an earlier one.
bool takes_one_report(const std::string& file);
// Leaves a report that says that the run has not ended, in place of any older one.
void start_report(const std::string& file, std::string_view why, int status = kExitFailed);
// Returns false, having told the user, if it cannot.
bool write_report(const std::string& file, const std::string& text);

}  // namespace ascemu
