#include "emu/analysis/debug/wrong_outputs.h"

#include <fmt/core.h>

#include <bit>

namespace ascemu::debug {
namespace {

std::vector<ExpectedRecord> expected_in(const Trace& trace, int64_t most_bytes) {
  std::vector<ExpectedRecord> records;
  for (const Chunk& chunk : trace.file().chunks()) {
    if (chunk.kind != ChunkKind::Expected) continue;
    most_bytes -= chunk.bytes;
    if (most_bytes < 0) refuse_corrupt("its expected values are larger than any output");
    RecordBudget budget;
    auto record = decode_record<ExpectedRecord>(trace.file().read(chunk), budget);
    if (!records.empty() && records.back().gm_offset == record.gm_offset && records.back().name == record.name) {
      records.back().bytes += record.bytes;
    } else {
      records.push_back(std::move(record));
    }
  }
  return records;
}

}  // namespace

std::vector<WrongOutput> wrong_outputs(Debugger& debugger) {
  const Catalog& catalog = debugger.catalog();
  const Ordinal end = catalog.entries.size() - 1;
  // An expected double for each byte of GM, and room for the names.
  int64_t most_bytes = 1_KiB * 1_KiB;
  for (const GlobalMemory::Allocation& allocation : catalog.launches.back().allocations)
    most_bytes += 8 * allocation.bytes;
  std::vector<WrongOutput> outputs;
  for (ExpectedRecord& record : expected_in(debugger.trace(), most_bytes)) {
    std::optional<Region> region = debugger.regions().region_at({}, record.gm_offset, end);
    Expectation expected("what was expected", record.expected_type, std::move(record.bytes));
    expected.tolerance = {std::bit_cast<double>(record.relative), std::bit_cast<double>(record.absolute)};
    if (!region || expected.size() == 0) continue;
    const Span bytes{record.gm_offset, record.gm_offset + ceil_div(expected.size() * bits_of(record.type), 8)};
    if (bytes.end > region->place().bytes.end) continue;
    region->type_known = true;
    region->matrix = {{{}, bytes},
                      record.type,
                      Layout::ND,
                      static_cast<int64_t>(std::min<uint64_t>(record.columns, expected.size()))};
    Matrix rows = region->matrix;
    rows.columns = rows.columns != 0 ? rows.columns : expected.size();
    WrongOutput output{*region, std::move(expected)};
    debugger.look_around([&](Replayer& replayer) {
      replayer.seek(catalog.entries[end]);
      if (!replayer.machine().gm().holds(bytes.begin, bytes.end - bytes.begin)) return;
      const std::byte* actual = replayer.base({}) + bytes.begin;
      output.summary = output.expected.compare(rows, actual);
      if (!output.summary.worst) return;
      const int64_t index = *rows.index_at(output.summary.worst->row, output.summary.worst->column);
      output.worst = rows.place_of(index);
      const auto [row, column] = *output.summary.worst;
      const std::string name = record.columns != 0 ? fmt::format("{}[{}, {}]", region->name, row, column)
                                                   : fmt::format("{}[{}]", region->name, column);
      output.text = fmt::format(
          "{} = {}, expected {}; {} of {} elements differ", name, Value::read(actual, rows.type, index).text(),
          output.expected.at(index, rows.type)->text(), output.summary.different, output.summary.compared);
    });
    if (output.summary.worst) outputs.push_back(std::move(output));
  }
  return outputs;
}

}  // namespace ascemu::debug
