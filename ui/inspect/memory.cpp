#include <fmt/core.h>

#include "emu/analysis/debug/arrays.h"
#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/names.h"
#include "emu/analysis/debug/origins.h"
#include "emu/base/exit_status.h"
#include "ui/inspect/answers.h"

namespace ascemu::inspect {
namespace {

using debug::Matrix;

debug::Address address_of(const Inquiry& inquiry) {
  return debug::parse_address(inquiry.debugger, inquiry.core, inquiry.question.subject,
                              debug::parse_type(inquiry.question.type));
}

// From an address on, the elements are taken in the order of memory unless a shape is given.
Matrix matrix_to_dump(const Question& question, const debug::Address& address) {
  Matrix matrix = address.region.matrix;
  if (address.offset) {
    matrix = {{matrix.place.memory, {*address.offset, matrix.place.bytes.end}}, matrix.type, debug::Layout::ND, 0};
  }
  if (!question.shape.empty()) debug::parse_shape(question.shape, matrix);
  if (!question.layout.empty()) matrix.layout = debug::parse_enumerator<debug::Layout>("--layout", question.layout);
  if (matrix.layout != debug::Layout::ND && matrix.columns == 0) {
    throw std::invalid_argument("--layout needs --shape, since nothing tells the shape of " + address.region.name);
  }
  if (question.count && matrix.columns == 0 && *question.count < matrix.elements()) {
    matrix.place.bytes.end = matrix.place_of(*question.count - 1).bytes.end;
  }
  return matrix;
}

std::string shape_text(const Matrix& matrix, bool has_rows) {
  const std::string layout = matrix.layout == debug::Layout::ND ? "" : fmt::format(" in {}", name_of(matrix.layout));
  return has_rows ? fmt::format("{} x {} {}{}", matrix.rows(), matrix.columns, spelling_of(matrix.type), layout)
                  : fmt::format("{} {}", matrix.elements(), spelling_of(matrix.type));
}

void describe_values(const Inquiry& inquiry, const Matrix& matrix, bool has_rows, int64_t first_index, Json& json,
                     std::string& text) {
  constexpr int64_t kUsualCount = 512;
  const Question& question = inquiry.question;
  const int64_t all = has_rows ? matrix.rows() * matrix.columns : matrix.elements();
  const int64_t usual = question.json ? all : std::max(kUsualCount / matrix.columns, int64_t{1}) * matrix.columns;
  const int64_t count = std::min(question.count.value_or(usual), all);
  const std::byte* bytes = inquiry.debugger.bytes(matrix.place);
  const debug::ByteStates states = inquiry.debugger.marks(matrix.place).states;
  json["values"] = json["uninitialized"] = Json::array();
  bool any_unrecorded = false;
  for (int64_t position = 0; position < count; ++position) {
    const std::optional<int64_t> index = matrix.index_at(position / matrix.columns, position % matrix.columns);
    const debug::Span span = index ? matrix.place_of(*index).bytes : debug::Span{};
    const bool unknown = !index || states.unrecorded.any(span);
    const bool undefined = states.undefined.any(span);
    const Value value = unknown ? Value{} : Value::read(bytes, matrix.type, *index);
    any_unrecorded = any_unrecorded || unknown;
    if (undefined) json["uninitialized"].push_back(position);
    if (question.json) {
      json["values"].push_back(unknown ? Json() : question.hex ? Json(value.hex()) : value_json(value));
      continue;
    }
    if (position % matrix.columns == 0)
      text += fmt::format("{:>8}:", has_rows ? position / matrix.columns : first_index + position);
    text += fmt::format(" {:>{}}",
                        (unknown        ? "-"
                         : question.hex ? value.hex()
                                        : value.text()) +
                            (undefined ? "?" : " "),
                        bits_of(matrix.type) <= 8    ? 5
                        : bits_of(matrix.type) == 16 ? 9
                                                     : 13);
    if ((position + 1) % matrix.columns == 0 || position + 1 == count)
      text.replace(text.find_last_not_of(' ') + 1, 1, "\n");
  }
  if (count < all) text += fmt::format("... and {} more; --count shows them\n", all - count);
  if (!json["uninitialized"].empty()) text += "? marks an uninitialised value\n";
  if (any_unrecorded) text += "- marks a value that the trace lacks, since no kernel reads it\n";
}

// Returns whether they differ.
bool describe_comparison(const Inquiry& inquiry, const debug::Region& region, const Matrix& matrix,
                         const debug::Expectation& expected, Json& json, std::string& text) {
  debug::Debugger& debugger = inquiry.debugger;
  const std::byte* bytes = debugger.bytes(matrix.place);
  const debug::Expectation::Summary summary = expected.compare(matrix, bytes);
  json["compared"] = summary.compared;
  json["different"] = summary.different;
  text += fmt::format("{} of {} elements differ from {}, with a tolerance of {}\n", summary.different, summary.compared,
                      expected.name(), expected.limits_for(matrix.type).relative);
  if (!summary.first) return false;
  const int64_t index = *matrix.index_at(summary.first->row, summary.first->column);
  const std::string name =
      fmt::format("{}[{}]", region.name,
                  index + (matrix.place.bytes.begin - region.place().bytes.begin) * 8 / bits_of(matrix.type));
  const Value actual = Value::read(bytes, matrix.type, index);
  const std::string wanted =
      expected.at(summary.first->row * matrix.columns + summary.first->column, matrix.type)->text();
  json["first_difference"]["element"] = name;
  json["first_difference"]["value"] = value_json(actual);
  json["first_difference"]["expected"] = wanted;
  text += fmt::format("The first is {} = {}, which should be {}; `who '{}'` follows it back\n", name, actual.text(),
                      wanted, name);
  return true;
}

std::string writer_text(const debug::Catalog& catalog, const debug::Origin& origin) {
  const debug::Write* writer = origin.writer;
  if (writer == nullptr) return "never written";
  const debug::SourceLine line = catalog.sources.site(writer->pattern->site).line();
  const std::string what = origin.author + (line.number == 0 ? "" : " at " + catalog.sources.name(line));
  return writer->instruction() ? fmt::format("written by {} ({})", what, full_name(catalog, *writer->instruction()))
                               : what;
}

Json origin_json(const debug::Debugger& debugger, const debug::Origin& origin) {
  Json json;
  json["element"] = origin.name;
  json["address"] = debug::address_text(origin.place.memory.space, origin.place.bytes.begin);
  json["type"] = spelling_of(origin.value.type);
  json["value"] = origin.unrecorded ? Json() : value_json(origin.value);
  json["uninitialized"] = origin.undefined;
  json["writer"] = nullptr;
  if (origin.writer == nullptr) return json;
  if (origin.writer->instruction()) {
    json["writer"] = instruction_json(debugger.catalog(), *origin.writer->instruction());
  } else {
    json["note"] = writer_text(debugger.catalog(), origin);
  }
  return json;
}

Json describe_tree(const debug::Debugger& debugger, const debug::OriginTree& tree, size_t depth, std::string& text) {
  const debug::Origin& origin = tree.origin;
  Json json = origin_json(debugger, origin);
  text += std::string(depth * 2, ' ');
  if (depth != 0) {
    json["operand"] = origin.operand;
    json["elements"] = origin.elements;
    if (origin.load) {
      json["argument"] = origin.argument;
      json["load"] = instruction_json(debugger.catalog(), *origin.load);
    }
    text += origin.load            ? fmt::format("{} = {}, through {}: ", origin.operand, origin.argument,
                                                 fmt::format("{} at {}", debug::call_text(debugger.catalog(), *origin.load),
                                                             debugger.catalog().sources.name(
                                                      debugger.catalog().line_of(debugger.catalog().at(*origin.load)))))
            : origin.elements == 1 ? origin.operand + ": "
                                   : fmt::format("{} ({} elements): ", origin.operand,
                                                 origin.elements == 0 ? "several" : std::to_string(origin.elements));
  }
  text += fmt::format("{} = {}, {}{}\n", json["element"].get<std::string>(), origin.value_text(),
                      writer_text(debugger.catalog(), origin), tree.followed ? "" : " ...");
  if (tree.followed) json["sources"] = Json::array();
  for (const debug::OriginTree& source : tree.sources)
    json["sources"].push_back(describe_tree(debugger, source, depth + 1, text));
  return json;
}

}  // namespace

int answer_buffers(const Inquiry& inquiry) {
  const debug::Debugger& debugger = inquiry.debugger;
  Json json = Json::array();
  std::string text = fmt::format("{:<20} {:<16} {:>10}  {:<28} from\n", "name", "address", "bytes", "holds");
  for (const Space space : kAll<Space>) {
    if (!debug::is_programmable(space)) continue;
    for (const debug::Region& region :
         debugger.regions().regions(debug::Memory::of(space, inquiry.core), debugger.cursor())) {
      const Matrix& matrix = region.matrix;
      const std::string line = inquiry.catalog().sources.name(inquiry.catalog().sources.site(region.site).line());
      Json& row = json.emplace_back();
      row["name"] = region.name;
      row["memory"] = name_of(space);
      row["offset"] = region.place().bytes.begin;
      row["bytes"] = region.place().size();
      row["type"] = region.type_known ? Json(spelling_of(matrix.type)) : Json();
      row["layout"] = name_of(matrix.layout);
      if (matrix.columns != 0) row["shape"] = Json::array({matrix.rows(), matrix.columns});
      text += fmt::format("{:<20} {:<16} {:>10}  {:<28} {}\n", region.name,
                          debug::address_text(space, region.place().bytes.begin), region.place().size(),
                          region.type_known ? shape_text(matrix, matrix.columns != 0) : "", line);
    }
  }
  inquiry.reply(json, text);
  return kExitClean;
}

int answer_dump(const Inquiry& inquiry) {
  const Question& question = inquiry.question;
  const debug::Address address = address_of(inquiry);
  Matrix matrix = matrix_to_dump(question, address);
  std::optional<debug::Expectation> expected;
  if (!question.compare.empty()) {
    expected.emplace(question.compare).fit(matrix, address.region.type_known);
    expected->tolerance = {question.tolerance, question.tolerance};
  }
  const bool has_rows = matrix.columns != 0;
  if (!has_rows) matrix.columns = bits_of(matrix.type) <= 8 ? 16 : 8;

  const debug::Place& place = matrix.place;
  Json json;
  json["name"] = address.region.name;
  json["address"] = debug::address_text(place.memory.space, place.bytes.begin);
  json["type"] = spelling_of(matrix.type);
  json["shape"] = has_rows ? Json::array({matrix.rows(), matrix.columns}) : Json::array({matrix.elements()});
  std::string text =
      fmt::format("{} at {}{}: {}\n", address.region.name, json["address"].get<std::string>(),
                  place.memory.space == Space::GM ? "" : " of " + inquiry.core.name(), shape_text(matrix, has_rows));
  const bool differs = expected && describe_comparison(inquiry, address.region, matrix, *expected, json, text);
  if (!question.save.empty()) {
    write_npy(question.save, debug::to_array(matrix, inquiry.debugger.bytes(place), has_rows));
    json["saved"] = question.save;
    text += fmt::format("Saved to {}\n", question.save);
  }
  if (!expected && question.save.empty()) {
    const int64_t first_index = (place.bytes.begin - address.region.place().bytes.begin) * 8 / bits_of(matrix.type);
    describe_values(inquiry, matrix, has_rows, first_index, json, text);
  } else if (inquiry.debugger.marks(place).states.unrecorded.any(place.bytes)) {
    json["caveat"] = debug::kUnrecordedCaveat;
    text += fmt::format("{}\n", debug::kUnrecordedCaveat);
  }
  inquiry.reply(json, text);
  return differs ? kExitFailed : kExitClean;
}

int answer_who(const Inquiry& inquiry) {
  constexpr int64_t kUsualSources = 24;
  constexpr size_t kWritesEachWay = 8;
  debug::Debugger& debugger = inquiry.debugger;
  const debug::Address address = address_of(inquiry);
  const Matrix& matrix = address.region.matrix;
  const debug::Place place = matrix.place_of(address.offset ? matrix.index_of_byte(*address.offset) : 0);
  if (!debugger.holds(place)) throw std::invalid_argument("that element runs past the end of its memory");

  debug::OriginTree tree{debug::origin_of(debugger, place, matrix.type)};
  debug::grow(debugger, tree, inquiry.question.count.value_or(kUsualSources));
  std::string text;
  Json json = describe_tree(debugger, tree, 0, text);
  text += "\nWrites to it, oldest first\n";
  json["history"] = Json::array();
  for (const debug::Origin& write : debug::history_of(debugger, place, matrix.type, kWritesEachWay)) {
    const bool is_later = write.when.instruction() > debugger.cursor();
    json["history"].push_back(origin_json(debugger, write));
    json["history"].back()["later"] = is_later;
    text += fmt::format("  {}, {}{}\n", write.value_text(), is_later ? "later " : "",
                        writer_text(inquiry.catalog(), write));
  }
  inquiry.reply(json, text);
  return kExitClean;
}

}  // namespace ascemu::inspect
