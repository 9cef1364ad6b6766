#include "ui/dap/values.h"

#include <fmt/core.h>

#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/expressions.h"
#include "emu/analysis/debug/names.h"

namespace ascemu::dap {
namespace {

// For a client that asks for all of a large tensor at once.
constexpr int64_t kMostElements = 65536;

Json leaf(const std::string& name, const std::string& value) {
  return {{"name", name}, {"value", value}, {"variablesReference", 0}};
}

Json scope(const char* name, int64_t reference) {
  return {{"name", name}, {"variablesReference", reference}, {"expensive", false}};
}

int64_t count_of(const debug::Matrix& matrix, std::optional<int64_t> row) {
  return row ? matrix.columns : matrix.columns != 0 ? matrix.rows() : matrix.elements();
}

}  // namespace

const debug::Variables& Values::variables_at(debug::Ordinal at) {
  return variables_.try_emplace(at, debugger_.variables_at(at)).first->second;
}

int64_t Values::keep(Lister lister) {
  listers_.push_back(std::move(lister));
  return std::ssize(listers_);
}

int64_t Values::keep(const debug::Variables& variables, std::function<std::vector<debug::Variable>()> list) {
  return keep([this, &variables, list = std::move(list)](int64_t /*start*/, int64_t /*count*/) {
    Json all = Json::array();
    for (const debug::Variable& variable : list()) all.push_back(describe(variables, variable));
    return all;
  });
}

Json Values::elements(const debug::Matrix& matrix, std::optional<int64_t> row, int64_t start, int64_t count) {
  const bool lists_rows = matrix.columns != 0 && !row;
  const int64_t end = std::min(count_of(matrix, row), start + count);
  const debug::Place& place = matrix.place;
  const debug::ByteStates states = lists_rows ? debug::ByteStates() : debugger_.marks(place).states;
  Json list = Json::array();
  for (int64_t i = start; i < end; ++i) {
    Json& item = list.emplace_back(leaf(fmt::format("[{}]", i), "(not recorded)"));
    if (lists_rows) {
      item["value"] = fmt::format("{} {}", matrix.columns, spelling_of(matrix.type));
      add_elements(item, matrix, i);
      continue;
    }
    const std::optional<int64_t> index = row ? matrix.index_at(*row, i) : i;
    if (!index || states.unrecorded.any(matrix.place_of(*index).bytes)) continue;
    item["value"] = Value::read(debugger_.bytes(place), matrix.type, *index).text() +
                    (states.undefined.any(matrix.place_of(*index).bytes) ? " (uninitialised)" : "");
  }
  return list;
}

void Values::add_elements(Json& owner, const debug::Matrix& matrix, std::optional<int64_t> row) {
  const int64_t reference =
      keep([this, matrix, row](int64_t start, int64_t count) { return elements(matrix, row, start, count); });
  indexed_.insert(reference);
  owner["indexedVariables"] = count_of(matrix, row);
  owner["variablesReference"] = reference;
}

Json Values::describe(const debug::Region& region) {
  const debug::Matrix& matrix = region.matrix;
  Json json = leaf(region.name, fmt::format("{} {} at {}", matrix.elements(), spelling_of(matrix.type),
                                            debug::address_text(matrix.place.memory.space, matrix.place.bytes.begin)));
  if (debugger_.holds(matrix.place)) add_elements(json, matrix, std::nullopt);
  return json;
}

Json Values::describe(const debug::Variables& variables, const debug::Variable& variable) {
  const std::optional<debug::Region> region = variables.region_of(variable);
  Json json = region ? describe(*region) : leaf(variable.name, "");
  json["value"] = variables.text(variable);
  json["type"] = variables.type_name(*variable.type);
  if (variables.has_parts(variable) && !region)
    json["variablesReference"] = keep(variables, [&variables, variable] { return variables.parts(variable); });
  return json;
}

Json Values::buffers(CoreId core) {
  Json list = Json::array();
  for (const Space space : kAll<Space>) {
    if (!debug::is_programmable(space)) continue;
    for (const debug::Region& region : debugger_.regions().regions(debug::Memory::of(space, core), debugger_.cursor()))
      list.push_back(describe(region));
  }
  return list;
}

Json Values::scopes(debug::Ordinal at, size_t frame) {
  const debug::Variables& variables = variables_at(at);
  const std::string absence = variables.absence(frame);
  const auto note = [absence](int64_t /*start*/, int64_t /*count*/) { return Json::array({leaf("(none)", absence)}); };
  Json list = Json::array(
      {scope("Locals", absence.empty() ? keep(variables, [&variables, frame] { return variables.of_frame(frame); })
                                       : keep(note))});
  list[0]["presentationHint"] = "locals";
  if (!variables.constants(frame).empty())
    list.push_back(scope("Constants", keep(variables, [&variables, frame] { return variables.constants(frame); })));
  if (frame == 0 && variables.arguments()) {
    list.push_back(scope("Arguments of the call", keep(variables, [&variables] { return *variables.arguments(); })));
  }
  const CoreId core = debugger_.catalog().at(at).core();
  list.push_back(scope("Buffers", keep([this, core](int64_t /*start*/, int64_t /*count*/) { return buffers(core); })));
  return list;
}

Json Values::children(int64_t reference, int64_t start, int64_t count) {
  if (reference < 1 || reference > std::ssize(listers_))
    throw std::invalid_argument("there is no such variable at this stop");
  if (start < 0 || start > INT64_MAX / 2 || count < 0) throw std::invalid_argument("start and count are out of range");
  return listers_[reference - 1](start, count == 0 ? kMostElements : std::min(count, kMostElements));
}

Json Values::evaluate(debug::Ordinal at, size_t frame, const std::string& text) {
  const debug::Variables& variables = variables_at(at);
  const std::optional<debug::Variable> variable = debug::try_evaluate(variables, frame, text);
  if (variable) return describe(variables, *variable);
  try {
    const debug::Address address = debug::parse_address(debugger_, debugger_.catalog().at(at).core(), text);
    debug::Matrix flat = address.region.matrix;
    flat.columns = 0;
    return address.offset ? elements(flat, std::nullopt, flat.index_of_byte(*address.offset), 1).at(0)
                          : describe(address.region);
  } catch (const std::invalid_argument&) {
    return describe(variables, debug::evaluate(variables, frame, text));
  }
}

}  // namespace ascemu::dap
