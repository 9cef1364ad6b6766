#include "emu/compile/precompiled.h"

#include <algorithm>

#include "emu/base/files.h"
#include "emu/compile/depfile.h"
#include "emu/compile/passes.h"
#include "emu/compile/source_set.h"
#include "emu/compile/toolchain.h"

namespace ascemu::compile {
namespace {

// One list for all programs, since each other choice would be precompiled anew.
constexpr const char* kUsualHostHeaders[] = {"acl/acl.h", "algorithm", "cmath",  "cstdio",  "fstream", "iomanip",
                                             "iostream",  "memory",    "random", "sstream", "vector"};

struct Precompiled {
  std::filesystem::path file;
  std::set<std::string> macros_tested;
  Words dependencies;
};

// A command, without what is particular to one source file. The driver joins its own macros to their -D.
struct SharedCommand {
  explicit SharedCommand(const Words& command) {
    for (size_t i = 0; i < command.size(); ++i) {
      const std::string& flag = command[i];
      const std::string value = i + 1 < command.size() ? command[i + 1] : "";
      if (flag == "-D" || flag == "-U") {
        users_macros.emplace_back(macro_name(value), flag + value);
        ++i;
      } else if (flag == "-Xclang" && value == "-remap-file") {
        i += 3;
      } else if (is_particular(flag, value)) {
        ++i;
      } else if (flag != "-fcolor-diagnostics") {
        words.push_back(flag);
      }
    }
  }

  static bool is_particular(const std::string& flag, const std::string& value) {
    if (is_folder_flag(flag)) return flag != "-isystem" || !value.starts_with(toolchain().headers.native());
    if (flag == "-include") return value != "ascemu_keywords.h";
    return flag == "-ivfsoverlay" || (flag == "-mllvm" && value.starts_with("-ascemu-"));
  }

  Words words;
  // Each name, and its flag.
  std::vector<std::pair<std::string, std::string>> users_macros;
};

// The entry holds the key of the file, and then the macros that the headers test.
std::optional<Precompiled> find_precompiled(const std::string& key) {
  std::optional<CompiledFile> entry = find_compiled(key);
  if (!entry) return std::nullopt;
  const std::vector<std::string_view> words = words_in(entry->object);
  const std::optional<std::filesystem::path> file = find_file(std::string(words.at(0)));
  if (!file) return std::nullopt;
  return Precompiled{*file, {words.begin() + 1, words.end()}, std::move(entry->dependencies)};
}

void make_precompiled(const std::string& key, const std::filesystem::path& header, Words command) {
  const auto started = std::filesystem::file_time_type::clock::now();
  const TemporaryFolder scratch;
  // The cache compares contents, so a header that was only touched must not make Clang refuse the file.
  append(command, {"-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp", "-MD", "-MT", "header", "-MF",
                   scratch / "d", "-x", "c++-header", header, "-o", scratch / "pch"});
  run_tool(command);
  const std::string file_key = digest({key, std::to_string(started.time_since_epoch().count())});
  CompiledFile entry{.object = file_key, .dependencies = parse_depfile(read_file(scratch / "d"))};
  std::set<std::string> tested;
  for (const std::string& file : entry.dependencies) tested.merge(SourceText(read_file(file)).macros_tested());
  // kernel_operator.h tests these only where a source includes it.
  for (const char* name : {"K_MAX_SHAPE_DIM", "PRELOAD", "likely", "unlikely"}) tested.erase(name);
  for (const std::string& name : tested) entry.object.append(" ").append(name);
  keep_file(file_key, scratch / "pch");
  keep_compiled(key, entry, started);
}

std::optional<Precompiled> find_or_make(const std::filesystem::path& header, const Words& command) {
  const std::string key = digest({header, digest(command), stamp_of(toolchain().clang), stamp_of(toolchain().plugin)});
  if (std::optional<Precompiled> found = find_precompiled(key)) return found;
  const EntryLock lock(key);
  if (!lock.is_held()) return std::nullopt;
  if (std::optional<Precompiled> found = find_precompiled(key)) return found;
  try {
    make_precompiled(key, header, command);
  } catch (const BuildError&) {
    // The compilation itself will say what is wrong with the flags.
    return std::nullopt;
  }
  return find_precompiled(key);
}

}  // namespace

PrecompiledHeader precompile(const std::filesystem::path& header, bool with_host_headers, const Words& command,
                             const std::set<std::string>& macros_set_by_source) {
  SharedCommand shared(command);
  if (with_host_headers) {
    for (const char* name : kUsualHostHeaders) append(shared.words, {"-include", name});
  }
  std::optional<Precompiled> found = find_or_make(header, shared.words);
  if (!found) return {};
  const auto is_tested = [&found](const std::string& name) { return found->macros_tested.contains(name); };
  Words with_macros = shared.words;
  for (const auto& [name, flag] : shared.users_macros) {
    if (is_tested(name)) with_macros.push_back(flag);
  }
  if (with_macros != shared.words) found = find_or_make(header, with_macros);
  if (!found || std::ranges::any_of(macros_set_by_source, is_tested)) return {};
  return {{"-include-pch", found->file}, std::move(found->dependencies)};
}

}  // namespace ascemu::compile
