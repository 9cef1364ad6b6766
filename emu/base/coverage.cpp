#include "emu/base/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cinttypes>
#include <list>
#include <mutex>
#include <sstream>
#include <system_error>
#include <vector>

#include "emu/base/files.h"

namespace ascemu {
namespace {

// It outlasts the code that it counts, which may be unloaded, and the program's destructors.
struct CountedCode {
  struct Unit {
    std::string table;
    std::vector<uint8_t> reached;
  };

  std::mutex mutex;
  std::list<Unit> units;
  Coverage keys;
};

CountedCode& counted_code() {
  static auto& code = *new CountedCode;
  return code;
}

template <class Key>
size_t count_reached(const std::map<Key, bool>& entries) {
  return std::ranges::count_if(entries, [](const auto& entry) { return entry.second; });
}

}  // namespace

size_t Coverage::add(std::string_view lcov) {
  size_t fresh = 0;
  const auto note = [&fresh](bool& known, bool reached) {
    fresh += reached && !known ? 1 : 0;
    known |= reached;
  };
  std::istringstream text{std::string(lcov)};
  File* file = nullptr;
  for (std::string line; std::getline(text, line);) {
    uint64_t number = 0, count = 0;
    if (line.starts_with("SF:")) file = &files[line.substr(3)];
    if (file == nullptr) continue;
    if (std::sscanf(line.c_str(), "DA:%" SCNu64 ",%" SCNu64, &number, &count) == 2)
      note(file->lines[number], count != 0);
    if (std::sscanf(line.c_str(), "FNDA:%" SCNu64 ",tiling_key_%" SCNu64, &count, &number) == 2)
      note(file->keys[number], count != 0);
  }
  return fresh;
}

std::string Coverage::lcov() const {
  std::string text;
  const auto to = std::back_inserter(text);
  for (const auto& [name, file] : files) {
    fmt::format_to(to, "TN:\nSF:{}\n", name);
    const uint32_t first_line = file.lines.empty() ? 1 : file.lines.begin()->first;
    for (const auto& [key, reached] : file.keys) fmt::format_to(to, "FN:{},tiling_key_{}\n", first_line, key);
    for (const auto& [key, reached] : file.keys) fmt::format_to(to, "FNDA:{:d},tiling_key_{}\n", reached, key);
    if (!file.keys.empty()) fmt::format_to(to, "FNF:{}\nFNH:{}\n", file.keys.size(), count_reached(file.keys));
    for (const auto& [line, reached] : file.lines) fmt::format_to(to, "DA:{},{:d}\n", line, reached);
    fmt::format_to(to, "LF:{}\nLH:{}\nend_of_record\n", file.lines.size(), count_reached(file.lines));
  }
  return text;
}

std::string Coverage::summary() const {
  size_t lines = 0, lines_reached = 0, keys = 0, keys_reached = 0;
  for (const auto& [name, file] : files) {
    lines += file.lines.size();
    lines_reached += count_reached(file.lines);
    keys += file.keys.size();
    keys_reached += count_reached(file.keys);
  }
  if (lines == 0) return "no kernel was loaded that counts its lines; `ascemu cc` needs --count-lines for that";
  return fmt::format("{} of {} kernel lines ({}%){}", lines_reached, lines, 100 * lines_reached / lines,
                     keys == 0 ? "" : fmt::format(", {} of {} tiling keys", keys_reached, keys));
}

bool Coverage::deliver(const std::string& file) const {
  fmt::print(stderr, "ascemu: coverage: {}\n", summary());
  try {
    write_file(file, lcov());
    return true;
  } catch (const std::system_error& error) {
    fmt::print(stderr, "ascemu: error: {}\n", error.what());
    return false;
  }
}

bool counts_lines() {
  const std::lock_guard lock(counted_code().mutex);
  return !counted_code().units.empty();
}

void note_tiling_key(const std::string& file, uint64_t key, bool reached) {
  const std::lock_guard lock(counted_code().mutex);
  counted_code().keys.files[file].keys[key] |= reached;
}

Coverage coverage_of_process() {
  const std::lock_guard lock(counted_code().mutex);
  Coverage all = counted_code().keys;
  for (const CountedCode::Unit& unit : counted_code().units) {
    std::istringstream table(unit.table);
    for (std::string name, pairs; std::getline(table, name) && std::getline(table, pairs);) {
      std::istringstream numbers(pairs);
      Coverage::File& file = all.files[name];
      for (uint32_t block = 0, line = 0; numbers >> block >> line;) file.lines[line] |= unit.reached.at(block) != 0;
    }
  }
  return all;
}

}  // namespace ascemu

uint8_t* ascemu_count_lines(const char* table, uint64_t blocks) {
  ascemu::CountedCode& code = ascemu::counted_code();
  const std::lock_guard lock(code.mutex);
  code.units.push_back({table, std::vector<uint8_t>(blocks)});
  return code.units.back().reached.data();
}
