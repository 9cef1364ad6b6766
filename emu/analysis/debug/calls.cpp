#include "emu/analysis/debug/calls.h"

#include <fmt/core.h>

#include <set>

#include "emu/analysis/debug/expressions.h"

namespace ascemu::debug {
namespace {

// From the line of a call to the end of its statement.
std::string statement_at(const SourceMap& sources, SourceLine line) {
  constexpr uint32_t kMostLines = 6;
  std::string text;
  for (uint32_t i = 0; i < kMostLines && line.number != 0 && text.find(';') == text.npos; ++i) {
    text += sources.text({line.file, line.number + i});
  }
  return text.substr(0, text.find("//"));
}

size_t find_name(std::string_view statement, std::string_view name, size_t from) {
  for (size_t at = statement.find(name, from); at != statement.npos; at = statement.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || !is_name_letter(statement[at - 1])) && (end == statement.size() || !is_name_letter(statement[end])))
      return at;
  }
  return statement.npos;
}

// Whether the statement may mean that tensor by an address: at its start, or with an index. A tensor reaches to the end
// of its buffer, so it often covers others. `buffers_[1]` counts as mentioned in `buffers_[i]`.
bool mentions(std::string_view statement, const Region& tensor, int64_t address) {
  const std::string_view name = std::string_view(tensor.name).substr(0, tensor.name.find('['));
  for (size_t at = find_name(statement, name, 0); at != statement.npos; at = find_name(statement, name, at + 1)) {
    const std::string_view rest = statement.substr(at + name.size());
    if (tensor.place().bytes.begin == address || rest.starts_with('[') || rest.starts_with('.')) return true;
  }
  return false;
}

// `held` is the type that the tensor should have, if that is known.
const Region* best_tensor(const std::vector<Region>& tensors, std::string_view statement, const Place& place,
                          std::optional<DType> held = std::nullopt) {
  const auto rank = [&](const Region& it) {
    return std::tuple(mentions(statement, it, place.bytes.begin), it.place().bytes.begin, it.matrix.type == held,
                      it.place() == place);
  };
  const Region* best = nullptr;
  for (const Region& tensor : tensors) {
    if (!tensor.place().meets({place.memory, {place.bytes.begin, place.bytes.begin + 1}})) continue;
    if (best == nullptr || rank(tensor) > rank(*best)) best = &tensor;
  }
  return best;
}

std::string tensor_text(const Catalog& catalog, const Variables& variables, const std::vector<Region>& tensors,
                        const Region& argument, std::string_view statement) {
  const Region* known = best_tensor(tensors, statement, argument.place(), argument.matrix.type);
  std::optional<Region> around;
  if (known == nullptr)
    around = RegionFinder(catalog).region_at(argument.place().memory, argument.place().bytes.begin, variables.at());
  if (around) {
    around->matrix.type = argument.matrix.type;
    known = &*around;
  }
  if (known == nullptr) return address_text(argument.place().memory.space, argument.place().bytes.begin);
  const int64_t index = known->matrix.index_of_byte(argument.place().bytes.begin);
  return index == 0 ? known->name : fmt::format("{}[{}]", known->name, index);
}

// A call as its statement spells it.
struct Spelling {
  // With its object and its template arguments: `queue.DeQue<float>`.
  std::string_view callee;
  std::vector<std::string_view> arguments;
};

// Nothing unless the statement has just one such call.
std::optional<Spelling> spelling_in(std::string_view statement, std::string_view api) {
  const size_t at = api.empty() ? statement.npos : find_name(statement, api, 0);
  if (at == statement.npos || find_name(statement, api, at + 1) != statement.npos) return std::nullopt;
  const size_t open = statement.find('(', at);
  if (open == statement.npos || (open != at + api.size() && statement[open - 1] != '>')) return std::nullopt;
  const std::string_view owner = name_around(statement, at);
  const size_t begin = owner.empty() ? at : owner.data() - statement.data();
  Spelling spelling{statement.substr(begin, open - begin)};
  int depth = 0;
  for (size_t start = open + 1, i = start; i < statement.size() && depth >= 0; ++i) {
    depth += std::string_view("([{").find(statement[i]) != statement.npos   ? 1
             : std::string_view(")]}").find(statement[i]) != statement.npos ? -1
                                                                            : 0;
    if (depth >= 0 && (depth != 0 || statement[i] != ',')) continue;
    start = std::min(statement.find_first_not_of(' ', start), i);
    spelling.arguments.push_back(statement.substr(start, i - start));
    start = i + 1;
  }
  return spelling;
}

// A struct is written as a designated initialiser, so the members that it leaves out are 0.
std::string argument_text(const Variables& variables, const Variable& argument, int depth) {
  constexpr size_t kMostParts = 24;
  if (!variables.has_parts(argument))
    return argument.type->cells == 0 || argument.absence != nullptr ? "…" : variables.text(argument);
  const std::vector<Variable> parts = variables.parts(argument);
  if (depth > 1 || parts.size() > kMostParts) return "{…}";
  const bool is_array = argument.type->form == TypeForm::Array;
  std::string text;
  for (const Variable& part : parts) {
    const std::string value = argument_text(variables, part, depth + 1);
    if (!is_array && (value == "0" || value == "false")) continue;
    text += fmt::format("{}{}", text.empty() ? "" : ", ", is_array ? value : fmt::format(".{}={}", part.name, value));
  }
  return "{" + text + "}";
}

}  // namespace

std::string call_text(const Catalog& catalog, Ordinal at) {
  const Instruction step = catalog.at(at);
  const Variables variables(catalog, at);
  const std::optional<std::vector<Variable>> arguments = variables.arguments();
  if (!arguments) return catalog.label_of(step);
  const std::vector<Region> tensors = variables.tensors();
  const std::string& api = catalog.sources.site(step.time.site).api;
  const std::string statement = statement_at(catalog.sources, catalog.line_of(step));
  const std::optional<Spelling> spelling = spelling_in(statement, api);
  std::string callee(spelling ? spelling->callee : api);
  std::string list;
  size_t position = 0;
  for (const Variable& argument : *arguments) {
    const bool is_owner = argument.name == "this";
    const Variable given = is_owner ? variables.element(argument, 0).value_or(argument) : argument;
    const std::optional<Region> region = variables.region_of(given);
    const bool is_spelled = !is_owner && spelling && position < spelling->arguments.size();
    std::string text = region ? tensor_text(catalog, variables, tensors, *region,
                                            is_spelled ? spelling->arguments[position] : statement)
                              : argument_text(variables, given, 0);
    if (is_owner && region) callee = fmt::format("{}.{}", text, api);
    // The API's own default, which tells one GetValue from another.
    if (is_owner || argument.type->name == "CallPlace") continue;
    // Such as a queue, or a tensor of another core, which have no value to show.
    if ((text == "…" || text == "{…}" || text.starts_with('(')) && is_spelled) text = spelling->arguments[position];
    list += (position++ == 0 ? "" : ", ") + text;
  }
  return fmt::format("{}({})", callee, list);
}

std::string author_text(const Catalog& catalog, const Write& write) {
  const std::optional<Ordinal> by = write.instruction();
  return by && write.pattern->site == catalog.at(*by).time.site ? call_text(catalog, *by) : catalog.author_of(write);
}

bool is_inserted(const Catalog& catalog, Ordinal at) {
  const Instruction step = catalog.at(at);
  const std::optional<Ordinal> next = step.launch.ordinal_of({step.entry.core, step.entry.index + 1});
  return step.entry.kind >= Kind::Set && step.entry.kind != Kind::Marker && next && in_same_call(catalog, at, *next);
}

bool in_same_call(const Catalog& catalog, Ordinal one, Ordinal other) {
  const Instruction first = catalog.at(std::min(one, other));
  const Instruction second = catalog.at(std::max(one, other));
  if (&first.launch != &second.launch || first.entry.core != second.entry.core ||
      catalog.line_of(first) != catalog.line_of(second))
    return false;
  const auto state =
      catalog.variables.at(first.launch.number, {first.entry.core, std::max(first.entry.index, second.entry.index)});
  return state != nullptr && state->object_at(state->root) != nullptr &&
         state->first <= std::min(first.entry.index, second.entry.index);
}

std::vector<Ordinal> call_ending_at(const Catalog& catalog, Ordinal at) {
  const Instruction last = catalog.at(at);
  const std::vector<Ordinal>& ordinals = last.launch.cores[last.entry.core].ordinals;
  const auto end = ordinals.begin() + last.entry.index;
  if (end != ordinals.end() && in_same_call(catalog, at, *end)) return {};
  auto first = end - 1;
  while (first != ordinals.begin() && in_same_call(catalog, first[-1], at)) --first;
  return {first, end};
}

std::optional<Region> tensor_around(const Catalog& catalog, Ordinal at, const Place& place) {
  if (catalog.variables.empty()) return std::nullopt;
  const Variables variables(catalog, at);
  const std::vector<Region> tensors = variables.tensors();
  const std::string statement = statement_at(catalog.sources, catalog.line_of(catalog.at(at)));
  // An element goes by the name of the call's argument that holds it.
  std::vector<Region> arguments_given;
  for (const Variable& argument : variables.arguments().value_or(std::vector<Variable>())) {
    if (std::optional<Region> region = variables.region_of(argument)) arguments_given.push_back(std::move(*region));
  }
  const Region* given = best_tensor(arguments_given, "", place);
  const Region* best = given != nullptr ? best_tensor(tensors, statement, given->place(), given->matrix.type) : nullptr;
  if (best == nullptr || !best->place().meets(place)) best = best_tensor(tensors, statement, place);
  if (best == nullptr) return std::nullopt;
  Region region = *best;
  // The bare name is that of the kernel's argument.
  const Instruction step = catalog.at(at);
  const auto& arguments = step.launch.info().arguments;
  if (std::any_of(arguments.begin(), arguments.end(), [&](const auto& it) { return it.name == region.name; })) {
    region.name = fmt::format("{}::{}", catalog.sources.site(step.time.site).short_function(0), region.name);
  }
  return region;
}

std::optional<Region> tensor_named(const Catalog& catalog, Ordinal at, std::string_view name) {
  const Variables variables(catalog, at);
  for (size_t frame = 0; frame < variables.frames(); ++frame) {
    const std::optional<Variable> found = try_evaluate(variables, frame, name);
    if (std::optional<Region> region = found ? variables.region_of(*found) : std::nullopt) return region;
  }
  return std::nullopt;
}

std::optional<Ordinal> nearest_with_tensor(const Catalog& catalog, Ordinal from, std::string_view name,
                                           std::optional<CoreId> core) {
  if (catalog.variables.empty()) return std::nullopt;
  const Launch& launch = catalog.launch_of(from);
  // What is in scope goes by the call stack.
  std::set<std::pair<SiteId, CoreKind>> tried;
  const auto has_it = [&](Ordinal at) {
    const Instruction step = catalog.at(at, launch);
    return core.value_or(step.core()) == step.core() && tried.emplace(step.time.site, step.core().kind).second &&
           tensor_named(catalog, at, name);
  };
  for (Ordinal at = from + 1; at-- > launch.first;) {
    if (has_it(at)) return at;
  }
  for (Ordinal at = from; at < launch.end; ++at) {
    if (has_it(at)) return at;
  }
  return std::nullopt;
}

}  // namespace ascemu::debug
