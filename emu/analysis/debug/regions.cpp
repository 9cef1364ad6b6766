#include "emu/analysis/debug/regions.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/analysis/debug/calls.h"
#include "emu/report/present.h"

namespace ascemu::debug {
namespace {

Region make_region(std::string name, const Place& place, SiteId site, std::optional<DType> type) {
  return {std::move(name), {place, type.value_or(DType::U8), Layout::ND, 0}, type.has_value(), site};
}

void add_allocations(const Launch& launch, std::vector<Region>& regions) {
  for (const GlobalMemory::Allocation& allocation : launch.allocations) {
    if (allocation.bytes == 0) continue;
    const auto& arguments = launch.info().arguments;
    const auto argument = std::find_if(arguments.begin(), arguments.end(), [&](const LaunchInfo::Argument& it) {
      return it.gm_offset >= allocation.offset && it.gm_offset < allocation.end();
    });
    regions.push_back(make_region(argument == arguments.end() ? "allocation" : printable(argument->name),
                                  {{}, {allocation.offset, allocation.end()}}, allocation.site, std::nullopt));
  }
}

void apply_hint(const DataHint& hint, Region& region) {
  if (!hint.type) return;
  region.matrix = {region.place(), *hint.type, hint.layout, hint.columns, hint.rows};
  region.type_known = true;
}

// "x#0", "x#1".
void number_namesakes(std::vector<Region>& regions) {
  std::map<std::string, std::pair<int, int>> counts;
  for (const Region& region : regions) ++counts[region.name].first;
  for (Region& region : regions) {
    auto& [count, next] = counts[region.name];
    if (count > 1) region.name += fmt::format("#{}", next++);
  }
}

}  // namespace

std::string address_text(Space space, int64_t offset) { return fmt::format("{}{:+#x}", name_of(space), offset); }

const WrittenSpans& RegionFinder::written(const Launch& launch, Memory memory) const {
  const auto [entry, is_new] = catalog_.written.try_emplace({&launch, memory});
  WrittenSpans& spans = entry->second;
  if (!is_new) return spans;
  for (const Write& write : catalog_.writes.between(memory, When::before(launch.first), When::after(launch.end - 1))) {
    if (!write.instruction()) continue;
    const Span hull = write.hull();
    auto span = spans.upper_bound(hull.begin);
    const bool inside = span != spans.begin() && std::prev(span)->second.end > hull.begin;
    span = inside ? std::prev(span)
                  : spans.emplace(hull.begin, Written{hull.end, write.pattern, *write.instruction()}).first;
    int64_t& end = span->second.end;
    end = std::max(end, hull.end);
    for (auto next = std::next(span); next != spans.end() && next->first < end; next = spans.erase(next)) {
      end = std::max(end, next->second.end);
    }
  }
  return spans;
}

const std::string& RegionFinder::name_of_written(const Written& span, const Place& place) const {
  if (span.name.empty()) {
    const std::optional<Region> tensor = tensor_around(catalog_, span.first_at, place);
    span.name = tensor ? tensor->name : catalog_.sources.subject_of(span.first->site);
  }
  if (span.name.empty()) span.name = "data";
  return span.name;
}

void RegionFinder::add_buffers(const Launch& launch, Memory memory, Ordinal at, std::vector<Region>& regions) const {
  const std::optional<CoreSlot> slot = launch.slot_of(memory.core);
  if (!slot) return;
  const WrittenSpans& spans = written(launch, memory);
  for (const BufferLife& life : launch.cores[*slot].buffers) {
    if (life.defined > at) break;
    if (life.gone <= at || life.buffer.space != memory.space || life.buffer.begin >= life.buffer.end) continue;
    const Place place{memory, {life.buffer.begin, life.buffer.end}};
    std::optional<DType> type = life.type;
    if (auto span = spans.lower_bound(place.bytes.end); !type && span != spans.begin()) {
      if ((--span)->second.end > place.bytes.begin) type = span->second.first->type;
    }
    std::string name = catalog_.sources.subject_of(life.site);
    // An allocator is often called from one helper, whose line names every buffer alike.
    const auto first = spans.find(place.bytes.begin);
    if (life.buffer.owner == BufferOwner::Allocator && first != spans.end() && !catalog_.variables.empty())
      name = name_of_written(first->second, place);
    if (const std::string& api = catalog_.sources.site(life.site).api;
        life.buffer.owner == BufferOwner::Stack && api != "PopStackBuffer")
      name = api + "_scratch";
    regions.push_back(make_region(name.empty() ? "buffer" : name, place, life.site, type));
    regions.back().buffer = &life;
  }
}

void RegionFinder::add_loose_writes(const Launch& launch, Memory memory, std::vector<Region>& regions) const {
  const size_t buffers = regions.size();
  for (const auto& [begin, span] : written(launch, memory)) {
    const Place place{memory, {begin, span.end}};
    if (std::any_of(regions.begin(), regions.begin() + buffers,
                    [&](const Region& it) { return it.place().meets(place); })) {
      continue;
    }
    const std::string& name = name_of_written(span, place);
    // A loop fills a tensor piece by piece.
    if (regions.size() > buffers && regions.back().name == name && launch.hint_at(memory, begin) == nullptr &&
        begin - regions.back().place().bytes.end < kFractalBytes) {
      regions.back().matrix.place.bytes.end = span.end;
    } else {
      regions.push_back(make_region(name, place, span.first->site, span.first->type));
    }
  }
}

std::vector<Region> RegionFinder::regions(Memory memory, Ordinal at) const {
  const Launch& launch = catalog_.launch_of(at);
  std::vector<Region> regions;
  if (memory.space == Space::GM) {
    add_allocations(launch, regions);
  } else {
    add_buffers(launch, memory, at, regions);
    add_loose_writes(launch, memory, regions);
  }
  std::sort(regions.begin(), regions.end(),
            [](const Region& one, const Region& other) { return one.place().bytes.begin < other.place().bytes.begin; });
  for (Region& region : regions) {
    if (const DataHint* hint = launch.hint_at(memory, region.place().bytes.begin)) apply_hint(*hint, region);
  }
  number_namesakes(regions);
  return regions;
}

std::optional<Region> RegionFinder::region_at(Memory memory, int64_t offset, Ordinal at) const {
  for (Region& region : regions(memory, at)) {
    if (region.place().bytes.meets({offset, offset + 1})) return std::move(region);
  }
  return std::nullopt;
}

std::optional<Region> RegionFinder::named_around(const Place& place, Ordinal at) const {
  const std::optional<Region> tensor =
      place.memory.space != Space::GM ? tensor_around(catalog_, at, place) : std::nullopt;
  return tensor ? tensor : region_at(place.memory, place.bytes.begin, at);
}

std::string RegionFinder::element_name(const Place& place, DType type, Ordinal at) const {
  const std::optional<Region> region = named_around(place, at);
  if (!region) return address_text(place.memory.space, place.bytes.begin);
  Matrix matrix = region->matrix;
  const bool has_rows = matrix.columns != 0 && bits_of(matrix.type) == bits_of(type);
  matrix.type = type;
  const int64_t index = matrix.index_of_byte(place.bytes.begin);
  const std::optional<Matrix::Cell> cell = has_rows ? matrix.cell_of(index) : std::nullopt;
  return cell ? fmt::format("{}[{}, {}]", region->name, cell->row, cell->column)
              : fmt::format("{}[{}]", region->name, index);
}

}  // namespace ascemu::debug
