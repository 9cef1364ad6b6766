#include "emu/base/file_kind.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace ascemu {
namespace {

constexpr EnumArray<FileKind, const char*> kFileKindNames{
    {"a trace", "a report", "a JUnit file", "an lcov file", "an export", "a NumPy file", "a picture", "a compiled file",
     "preprocessed source", "a dependency file", "launch stubs", "a source file", "a text file", "a data file"}};

struct Signature {
  FileKind kind;
  std::string_view start;
};

constexpr Signature kSignatures[] = {
    {FileKind::Trace, kTraceMagic},
    {FileKind::Npy, kNpyMagic},
    {FileKind::Coverage, "TN:"},
    {FileKind::Png, "\211PNG"},
    {FileKind::Binary, "\177ELF"},
    {FileKind::Binary, "!<arch>\n"},
    {FileKind::Export, R"({"profilingType")"},
    {FileKind::Export, "block_id,sub_block_id,"},
    {FileKind::Export, "ascemu: profile of launch"},
    {FileKind::Preprocessed, "# 1 \""},
};

bool has_extension(const std::filesystem::path& file, std::initializer_list<std::string_view> extensions) {
  return std::ranges::find(extensions, file.extension().native()) != extensions.end();
}

bool is_report(std::string start) {
  std::erase_if(start, [](unsigned char letter) { return std::isspace(letter) != 0; });
  const auto has_list = [&start](std::string_view key) {
    return start.find(fmt::format("\"{}\":[", key)) != start.npos;
  };
  return start.starts_with(R"({"version":)") && (has_list("launches") || has_list("cases"));
}

FileKind kind_of_file(const std::filesystem::path& file, const std::string& start) {
  for (const Signature& signature : kSignatures) {
    if (start.starts_with(signature.start)) return signature.kind;
  }
  if (has_extension(file, {".asc", ".cce", ".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".h", ".hpp", ".py"})) {
    return FileKind::Source;
  }
  if (has_extension(file, {".atrace"})) return FileKind::Trace;
  if (has_extension(file, {".npy"})) return FileKind::Npy;
  if (has_extension(file, {".d"})) return FileKind::Depfile;
  if (has_extension(file, {".i", ".ii"})) return FileKind::Preprocessed;
  // Numbers can happen to be readable.
  if (has_extension(file, {".bin", ".dat", ".raw"})) return FileKind::Data;
  if (is_report(start)) return FileKind::Report;
  if (start.starts_with('<') && start.find("<testsuite") != start.npos) return FileKind::Junit;
  const auto is_control = [](unsigned char letter) { return letter < ' ' && std::isspace(letter) == 0; };
  return std::ranges::any_of(start, is_control) || start.find('\n') == start.npos ? FileKind::Data : FileKind::Text;
}

}  // namespace

void check_replaceable(std::string_view option, const std::filesystem::path& file, FileKind kind) {
  std::error_code unreadable;
  // Standard output may have been sent to a file of any kind.
  if (!std::filesystem::is_regular_file(file, unreadable) || file == "/dev/stdout" || file == "/dev/stderr") return;
  std::string start(4096, '\0');
  std::ifstream stream(file, std::ios::binary);
  start.resize(stream.read(start.data(), std::ssize(start)).gcount());
  if (start.empty()) return;
  const FileKind found = kind_of_file(file, start);
  // These two are known by what they mention.
  const bool mentioned = (kind == FileKind::Depfile && found == FileKind::Text && start.find(".o: ") != start.npos) ||
                         (kind == FileKind::LaunchStubs && start.find("/launch_stub.h\"") != start.npos);
  if (found == kind || mentioned) return;
  throw std::invalid_argument(
      fmt::format("{} would overwrite {}, which is {} and not {}; name another file, or remove it", option,
                  file.string(), kFileKindNames[found], kFileKindNames[kind]));
}

}  // namespace ascemu
