#include "emu/analysis/debug/names.h"

#include <fmt/core.h>
#include <strings.h>

#include <charconv>
#include <stdexcept>

#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/stepping.h"

namespace ascemu::debug {
namespace {

template <class... Arguments>
[[noreturn]] void refuse_name(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(format, std::forward<Arguments>(arguments)...));
}

std::optional<int64_t> parse_number(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  int64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
  return error == std::errc() && stop == end && value >= 0 ? std::optional(value) : std::nullopt;
}

std::optional<Space> parse_space(std::string_view text) {
  for (const Space space : kAll<Space>) {
    if (is_programmable(space) && strcasecmp(std::string(text).c_str(), name_of(space)) == 0) return space;
  }
  return std::nullopt;
}

// A kernel's argument comes first, then a variable, and then a name that was only guessed from a line.
std::optional<Region> region_named(Debugger& debugger, CoreId core, std::string_view name, std::string& known) {
  const Generation& generation = debugger.trace().chip().generation;
  for (const Space space : kAll<Space>) {
    if (!generation.cores[core.kind].spaces.contains(space) || !is_programmable(space)) continue;
    for (Region& region : debugger.regions().regions(Memory::of(space, core), debugger.cursor())) {
      if (region.name == name) return std::move(region);
      known += (known.empty() ? "" : ", ") + region.name;
    }
    if (space != Space::GM || core != debugger.current().core()) continue;
    if (std::optional<Region> tensor = tensor_named(debugger.catalog(), debugger.cursor(), name)) return tensor;
  }
  return std::nullopt;
}

Region find_region(Debugger& debugger, CoreId core, std::string_view name) {
  const Generation& generation = debugger.trace().chip().generation;
  std::string known;
  if (std::optional<Region> region = region_named(debugger, core, name, known)) return *region;
  const std::optional<Space> space = parse_space(name);
  if (!space || space == Space::GM) {
    if (const std::optional<Ordinal> other = nearest_with_tensor(debugger.catalog(), debugger.cursor(), name)) {
      const Instruction step = debugger.catalog().at(*other);
      refuse_name("the tensor '{}' is not in scope here; it is at {}, {}", name, step.name(),
                  debugger.catalog().sources.name(debugger.catalog().line_of(step)));
    }
    refuse_name("there is no buffer '{}' in GM or on {}; there are {}", name, core.name(), known);
  }
  if (!generation.cores[core.kind].spaces.contains(*space)) refuse_name("{} has no {}", core.name(), name_of(*space));
  return whole_memory(generation, {*space, core});
}

// Where the index of an element starts. In `tiles[1]` of an array of tensors, the brackets belong to the name.
size_t index_start(Debugger& debugger, std::string_view text) {
  return tensor_named(debugger.catalog(), debugger.cursor(), text) ? text.npos : text.rfind('[');
}

Address parse_bare_address(Debugger& debugger, CoreId core, Space space, std::string_view number) {
  const std::optional<int64_t> offset = parse_number(number);
  const Memory memory = Memory::of(space, core);
  if (!offset || *offset == INT64_MAX || !debugger.holds({memory, {*offset, *offset + 1}})) {
    refuse_name("{}+{} is outside {}", name_of(space), number,
                space == Space::GM ? "every allocation" : "the memories of " + core.name());
  }
  const std::optional<Region> region = debugger.regions().region_at(memory, *offset, debugger.cursor());
  return {region ? *region : whole_memory(debugger.trace().chip().generation, memory), offset};
}

}  // namespace

Region whole_memory(const Generation& generation, Memory memory) {
  return {name_of(memory.space), {{memory, {0, generation.bytes[memory.space]}}, DType::U8, Layout::ND, 0}};
}

const Launch& parse_launch(const Catalog& catalog, uint32_t number) {
  if (const Launch* launch = catalog.launch_numbered(number)) return *launch;
  refuse_name("the trace has no launch {}; its first is {} and its last {}", number, catalog.launches.front().number,
              catalog.launches.back().number);
}

CoreSlot parse_core(const Launch& launch, std::string_view text) {
  for (size_t slot = 0; slot < launch.cores.size(); ++slot) {
    if (strcasecmp(launch.cores[slot].id.name().c_str(), std::string(text).c_str()) == 0)
      return static_cast<CoreSlot>(slot);
  }
  refuse_name("launch {} has no core '{}'; its cores go from {} to {}", launch.number, text,
              launch.cores.front().id.name(), launch.cores.back().id.name());
}

SourceLine parse_line(const Catalog& catalog, const Launch& launch, std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::optional<int64_t> number = parse_number(text.substr(colon + 1));
  if (!number || *number == 0 || *number > INT32_MAX) refuse_name("'{}' is not a line, such as add.asc:31", text);
  const std::optional<uint32_t> file = colon == text.npos ? catalog.line_of(catalog.at(launch.first)).file
                                                          : catalog.sources.file_named(text.substr(0, colon));
  if (!file || catalog.sources.files().empty()) refuse_name("the trace has no source file for '{}'", text);
  return {*file, static_cast<uint32_t>(*number)};
}

Ordinal parse_instruction(const Catalog& catalog, const Launch& launch, std::string_view text) {
  if (text == "start") return launch.first;
  if (text == "end") return launch.end - 1;
  const size_t colon = text.rfind(':');
  if (colon == text.npos) refuse_name("'{}' is not start, end, an instruction such as aiv0:12, or FILE:LINE", text);
  if (text.find('.') == text.npos) {
    const CoreSlot slot = parse_core(launch, text.substr(0, colon));
    const auto index = static_cast<uint64_t>(parse_number(text.substr(colon + 1)).value_or(0));
    if (const std::optional<Ordinal> ordinal = launch.ordinal_of({slot, index})) return *ordinal;
    refuse_name("there is no instruction {}; those of that core go from 1 to {}", text,
                launch.cores[slot].ordinals.size());
  }
  const SourceLine line = parse_line(catalog, launch, text);
  if (catalog.line_of(catalog.at(launch.first)) == line) return launch.first;
  const Breakpoint breakpoint = LineBreak{line};
  const std::optional<Hit> hit = next_hit(catalog, launch.first, {&breakpoint, 1}, Direction::Forward);
  if (!hit || hit->at >= launch.end) refuse_name("{} issues no instruction in launch {}", text, launch.number);
  return hit->at;
}

void move_to_named(Debugger& debugger, const Launch& launch, std::string_view text) {
  const bool is_line = text.find('.') != text.npos;
  const size_t slash = is_line ? text.npos : text.find('/');
  debugger.move_to(parse_instruction(debugger.catalog(), launch, text.substr(0, slash)));
  if (is_line) debugger.enter_line(parse_line(debugger.catalog(), launch, text), Direction::Forward);
  if (slash == text.npos) return;
  if (!debugger.at_function()) refuse_name("{} is not a vector function or a SIMT phase", text.substr(0, slash));
  const auto number = static_cast<size_t>(parse_number(text.substr(slash + 1)).value_or(0));
  debugger.enter(number - 1);
  if (debugger.inside()->index() + 1 != number)
    refuse_name("there is no instruction {}; that function runs {}", text, debugger.inside()->index() + 1);
}

Address parse_address(Debugger& debugger, CoreId core, std::string_view text, std::optional<DType> type) {
  const size_t plus = text.find('+');
  const std::optional<Space> space = plus == text.npos ? std::nullopt : parse_space(text.substr(0, plus));
  const size_t open = index_start(debugger, text);
  Address address = space ? parse_bare_address(debugger, core, *space, text.substr(plus + 1))
                          : Address{find_region(debugger, core, text.substr(0, open))};
  Matrix& matrix = address.region.matrix;
  if (type && bits_of(*type) != bits_of(matrix.type)) matrix = {matrix.place, *type, Layout::ND, 0};
  if (type) std::tie(matrix.type, address.region.type_known) = std::pair(*type, true);
  if (space || open == text.npos) return address;

  const std::string_view inside = text.ends_with(']') ? text.substr(open + 1, text.size() - open - 2) : "";
  const size_t comma = inside.find(',');
  std::optional<int64_t> index = parse_number(inside.substr(0, comma));
  if (comma != inside.npos) {
    if (matrix.columns == 0)
      refuse_name("nothing tells how long the rows of {} are; give one index", address.region.name);
    const std::optional<int64_t> column = parse_number(inside.substr(comma + 1));
    if (!index || !column || *index >= matrix.rows() || *column >= matrix.columns) {
      refuse_name("{} is not among the {} x {} elements of {}", text, matrix.rows(), matrix.columns,
                  address.region.name);
    }
    index = matrix.index_at(*index, *column);
  }
  if (!index || *index >= matrix.elements()) {
    refuse_name("{} is not among the {} elements of {}", text, matrix.elements(), address.region.name);
  }
  address.offset = matrix.place_of(*index).bytes.begin;
  return address;
}

void move_to_scope_of(Debugger& debugger, CoreId core, std::string_view text) {
  const std::string_view name = text.substr(0, index_start(debugger, text));
  std::string ignored;
  if (region_named(debugger, core, name, ignored)) return;
  std::optional<Ordinal> found = nearest_with_tensor(debugger.catalog(), debugger.cursor(), name, core);
  if (!found) found = nearest_with_tensor(debugger.catalog(), debugger.cursor(), name);
  if (found) debugger.move_to(*found);
}

Place parse_range(Debugger& debugger, CoreId core, std::string_view text) {
  const auto place_of = [&](std::string_view part) {
    const Address address = parse_address(debugger, core, part);
    const Matrix& matrix = address.region.matrix;
    return address.offset ? matrix.place_of(matrix.index_of_byte(*address.offset)) : matrix.place;
  };
  const size_t dots = text.find("..");
  const Place first = place_of(text.substr(0, dots));
  const Place last = dots == text.npos ? first : place_of(text.substr(dots + 2));
  if (first.memory != last.memory) refuse_name("the ends of {} are in different memories", text);
  return {first.memory, first.bytes.hull_with(last.bytes)};
}

void parse_shape(std::string_view text, Matrix& matrix) {
  const size_t times = text.find_first_of("x,");
  const int64_t columns = parse_number(text.substr(times + 1)).value_or(0);
  const int64_t rows = times == text.npos ? 1 : parse_number(text.substr(0, times)).value_or(0);
  if (rows < 1 || columns < 1) refuse_name("a shape is ROWSxCOLUMNS, such as 64x128, not '{}'", text);
  if (rows > matrix.elements() / columns)
    refuse_name("the shape {} needs more than the {} elements there", text, matrix.elements());
  matrix.stated_rows = times == text.npos ? 0 : rows;
  matrix.columns = columns;
}

}  // namespace ascemu::debug
