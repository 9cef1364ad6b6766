#include "ui/dap/source_files.h"

#include "emu/analysis/debug/edits.h"

namespace ascemu::dap {

SourceFiles::SourceFiles(const debug::Debugger& debugger, const std::filesystem::path& folder)
    : map_(debugger.catalog().sources) {
  for (const debug::SourceFile& file : map_.files()) {
    const std::filesystem::path& path = paths_.emplace_back((folder / file.name).lexically_normal());
    Json& source = sources_.emplace_back(Json{{"name", path.filename()}});
    if (debug::is_as_recorded(debugger.trace(), file.name, path)) {
      source["path"] = path;
    } else {
      source["sourceReference"] = sources_.size();
      source["origin"] = "as it was recorded";
    }
  }
}

std::optional<uint32_t> SourceFiles::file_of(const Json& source) const {
  if (const int64_t reference = source.value("sourceReference", int64_t{0});
      reference > 0 && reference <= std::ssize(sources_))
    return reference - 1;
  const std::filesystem::path path = source.value("path", "");
  for (uint32_t file = 0; file < paths_.size(); ++file) {
    std::error_code missing;
    if (std::filesystem::equivalent(path, paths_[file], missing)) return file;
  }
  return std::nullopt;
}

std::string SourceFiles::text(int64_t reference) const {
  if (reference < 1 || reference > std::ssize(sources_))
    throw std::invalid_argument("the trace has no such source file");
  std::string text;
  for (const std::string& line : map_.files()[reference - 1].lines) text.append(line).push_back('\n');
  return text;
}

}  // namespace ascemu::dap
