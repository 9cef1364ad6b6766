#pragma once

#include <filesystem>

#include "emu/analysis/debug/debugger.h"
#include "ui/dap/wire.h"

namespace ascemu::dap {

// The editor opens a file that still has the recorded text, and is sent that text for any other.
class SourceFiles {
 public:
  // Names in the trace are relative to `folder`.
  SourceFiles(const debug::Debugger& debugger, const std::filesystem::path& folder);

  const Json& source(uint32_t file) const { return sources_[file]; }
  // Nothing for a file that issued no instruction.
  std::optional<uint32_t> file_of(const Json& source) const;
  bool has_changed(uint32_t file) const { return sources_[file].contains("sourceReference"); }
  // Throws std::invalid_argument.
  std::string text(int64_t reference) const;

 private:
  const debug::SourceMap& map_;
  std::vector<std::filesystem::path> paths_;
  std::vector<Json> sources_;
};

}  // namespace ascemu::dap
