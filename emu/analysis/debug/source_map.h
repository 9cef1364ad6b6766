#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emu/trace/trace.h"
#include "isa/model/dtype.h"

namespace ascemu::debug {

struct SourceLine {
  // An index into SourceMap::files.
  uint32_t file = 0;
  // 0 if it is not known.
  uint32_t number = 0;

  auto operator<=>(const SourceLine&) const = default;
};

struct SourceFile {
  std::string name;
  // In UTF-8, with tabs expanded and no control characters.
  std::vector<std::string> lines;
};

// What a call stack tells about the instructions that come from it.
struct SiteFacts {
  // In the user's source, innermost first.
  std::vector<SourceLine> calls;
  // The function that each of those lines is in.
  std::vector<std::string> functions;
  // The API function that the user called.
  std::string api;
  // The element type among the template arguments of the innermost call that has one.
  std::optional<DType> type;

  SourceLine line() const { return calls.empty() ? SourceLine{} : calls.front(); }
  // Without its template arguments.
  std::string short_function(size_t call) const {
    if (functions[call].starts_with("operator()")) return "operator()";
    return functions[call].substr(0, functions[call].find_first_of("<(", 1));
  }
  bool passes(SourceLine place) const { return std::find(calls.begin(), calls.end(), place) != calls.end(); }
};

class SourceMap {
 public:
  explicit SourceMap(const Trace& trace);

  const SiteFacts& site(SiteId site) const { return sites_[site < sites_.size() ? site : 0]; }
  SiteId sites() const { return sites_.size(); }
  const std::vector<SourceFile>& files() const { return files_; }
  // By its whole name, or by its last parts.
  std::optional<uint32_t> file_named(std::string_view name) const;
  // Empty if the trace lacks it.
  std::string_view text(SourceLine line) const;
  // "add.asc:31", without the folder.
  std::string name(SourceLine line) const;

  // The variable that a call works on: `x` in `Add(x[8], ...)`, `InitBuffer(x, ...)`, `x.SetValue(...)` or
  // `auto x = Alloc(...)`. Empty if the line does not show one.
  std::string subject_of(SiteId site) const;

 private:
  std::vector<SiteFacts> sites_;
  std::vector<SourceFile> files_;
};

}  // namespace ascemu::debug
