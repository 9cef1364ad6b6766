#include "emu/op/cases/csv.h"

#include <csv.h>

#include <algorithm>

namespace ascemu::op {
namespace {

// Whether the text goes on, from inside a quoted cell, to a quote that ends the cell.
bool closes_cell(std::string_view text, char separator) {
  for (size_t quote = text.find('"'); quote != text.npos; quote = text.find('"', quote + 2)) {
    if (text.substr(quote + 1).starts_with('"')) continue;
    const size_t next = text.find_first_not_of(' ', quote + 1);
    return next == text.npos || text[next] == separator || text[next] == '\r' || text[next] == '\n';
  }
  return false;
}

std::vector<CsvRow> split_csv(std::string_view text, char separator) {
  struct State {
    std::vector<CsvRow> rows;
    CsvRow open{1};
  } state;
  const auto end_cell = [](void* bytes, size_t size, void* data) {
    static_cast<State*>(data)->open.cells.push_back(size == 0 ? "" : std::string(static_cast<char*>(bytes), size));
  };
  const auto end_row = [](int /*ending*/, void* data) {
    auto& [rows, open] = *static_cast<State*>(data);
    if (!std::ranges::all_of(open.cells, &std::string::empty)) rows.push_back(std::move(open));
    open = {};
  };
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char letter) { return static_cast<int>(letter == ' '); });
  for (size_t line = 1; !text.empty(); ++line) {
    size_t size = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
    if (text.substr(size - 1).starts_with("\r\n")) ++size;
    const bool begins_row = state.open.line == 0 || line == 1;
    if (begins_row) state.open.line = line;
    csv_parse(&parser, text.data(), size, end_cell, end_row, &state);
    text.remove_prefix(size);
    if (begins_row && state.open.line != 0 && !text.empty() && !closes_cell(text, separator)) {
      state.open.is_unclosed = true;
      csv_fini(&parser, end_cell, end_row, &state);
    }
  }
  csv_fini(&parser, end_cell, end_row, &state);
  csv_free(&parser);
  return std::move(state.rows);
}

}  // namespace

std::vector<CsvRow> read_csv(std::string_view text, std::string_view heading) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  for (const char separator : {',', ';', '\t'}) {
    std::vector<CsvRow> rows = split_csv(text, separator);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      for (std::string& cell : row->cells) {
        std::ranges::transform(cell, cell.begin(),
                               [](unsigned char letter) { return letter == ' ' ? '_' : std::tolower(letter); });
      }
      if (std::ranges::count(row->cells, heading) == 0) continue;
      rows.erase(rows.begin(), row);
      return rows;
    }
  }
  return {};
}

}  // namespace ascemu::op
