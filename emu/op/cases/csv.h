#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ascemu::op {

struct CsvRow {
  // Where it starts, from 1.
  size_t line = 0;
  std::vector<std::string> cells;
  // It leaves a double quote open, and was ended with its line.
  bool is_unclosed = false;
};

// The rows that are not blank, from the one that has a cell `heading`, which comes first, in snake case. Whichever
// of comma, semicolon and tab gives such a cell is the separator. Empty if none does.
std::vector<CsvRow> read_csv(std::string_view text, std::string_view heading);

}  // namespace ascemu::op
