#pragma once

#include <map>
#include <string>
#include <vector>

namespace ascemu {

// The text of the user's source files.
class Sources {
 public:
  // A run reads files as they are needed. A trace brings its own, and never touches a path that it names.
  enum class Origin : uint8_t { Disk, Added };

  explicit Sources(Origin origin) : origin_(origin) {}

  void add(const std::string& file, std::string_view text);
  // Without line ends or a byte-order mark; none if the file is unknown.
  const std::vector<std::string>& lines(const std::string& file) const;
  // Counted from 1; empty if there is no such line.
  std::string_view line(const std::string& file, uint32_t number) const;

 private:
  Origin origin_;
  mutable std::map<std::string, std::vector<std::string>> files_;
};

// Splits text as editors save it, with either kind of line end and with or without a byte-order mark.
std::vector<std::string> split_lines(std::string_view text);

}  // namespace ascemu
