#include "emu/report/sources.h"

#include <fstream>
#include <sstream>

namespace ascemu {

std::vector<std::string> split_lines(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string> lines;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  return lines;
}

void Sources::add(const std::string& file, std::string_view text) { files_[file] = split_lines(text); }

const std::vector<std::string>& Sources::lines(const std::string& file) const {
  const auto [entry, added] = files_.try_emplace(file);
  if (added && origin_ == Origin::Disk) {
    std::ostringstream text;
    text << std::ifstream(file, std::ios::binary).rdbuf();
    entry->second = split_lines(text.str());
  }
  return entry->second;
}

std::string_view Sources::line(const std::string& file, uint32_t number) const {
  const std::vector<std::string>& all = lines(file);
  return number >= 1 && number <= all.size() ? std::string_view(all[number - 1]) : std::string_view();
}

}  // namespace ascemu
