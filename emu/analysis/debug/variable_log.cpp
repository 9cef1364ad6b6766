#include "emu/analysis/debug/variable_log.h"

#include <algorithm>

namespace ascemu::debug {

const std::map<CoreSlot, std::vector<VariableLog::Part>>& VariableLog::parts_of(uint32_t launch) const {
  const auto [entry, is_new] = parts_.try_emplace(launch);
  if (!is_new) return entry->second;
  for (const Chunk& chunk : trace_.file().chunks()) {
    if (chunk.kind != ChunkKind::Variables || chunk.events != launch) continue;
    const std::string whole = trace_.file().read(chunk);
    for (ByteReader bytes(whole); bytes.left() != 0;) {
      const auto slot = static_cast<CoreSlot>(bytes.number_up_to(UINT8_MAX));
      Part part{.chunk = chunk, .first = bytes.number(), .last = bytes.number()};
      part.bytes = bytes.text().size();
      part.offset = whole.size() - bytes.left() - part.bytes;
      entry->second[slot].push_back(part);
    }
  }
  return entry->second;
}

void VariableLog::read_head(ByteReader& bytes, const Snapshot& snapshot, VariableState& state) {
  state.first = snapshot.call;
  state.root = bytes.number();
  state.sources.clear();
  while (const uint64_t argument = bytes.number())
    state.sources.push_back({argument - 1, snapshot.index - bytes.number()});
}

// The changes are differences, so they can be taken back.
void VariableLog::apply(ByteReader& bytes, size_t objects, bool forward, VariableState& state) const {
  constexpr size_t kMostCells = size_t{1} << 22;
  while (const uint64_t number = bytes.number_up_to(objects + 1)) {
    if (number > objects) {
      const VariableType& stated = type(bytes.number_up_to(trace_.variable_types().size() - 1));
      if (++objects > state.objects.size()) {
        state.objects.push_back({&stated, state.cells.size()});
        state.cells.resize(ByteReader::at_most(state.cells.size() + stated.cells, kMostCells));
      }
    }
    const VariableState::Object& object = state.objects[number - 1];
    while (const uint64_t cell = bytes.number_up_to(object.type->cells)) {
      const uint64_t change = unzigzag(bytes.number());
      state.cells[object.first_cell + cell - 1] += forward ? change : 0 - change;
    }
  }
}

void VariableLog::open(Reader& reader, const Part& part) const {
  Reader opened{&part, trace_.file().read(part.chunk).substr(part.offset, part.bytes)};
  opened.state = std::make_shared<VariableState>();
  uint64_t index = 0;
  for (ByteReader bytes(opened.bytes); bytes.left() != 0; ++opened.applied) {
    const uint64_t head = bytes.number();
    index += head >> 1;
    opened.snapshots.push_back({index, index - (head & 1), static_cast<uint32_t>(opened.bytes.size() - bytes.left()),
                                static_cast<uint32_t>(opened.state->objects.size())});
    read_head(bytes, opened.snapshots.back(), *opened.state);
    apply(bytes, opened.snapshots.back().objects, true, *opened.state);
  }
  reader = std::move(opened);
}

std::shared_ptr<const VariableState> VariableLog::at(uint32_t launch, StepId step) const {
  const auto parts = parts_of(launch).find(step.core);
  if (parts == parts_of(launch).end()) return nullptr;
  const auto part = std::partition_point(parts->second.begin(), parts->second.end(),
                                         [&](const Part& it) { return it.last < step.index; });
  if (part == parts->second.end() || part->first > step.index) return nullptr;
  Reader& reader = readers_[step.core];
  if (reader.part != &*part) open(reader, *part);
  const size_t wanted = std::partition_point(reader.snapshots.begin(), reader.snapshots.end(),
                                             [&](const Snapshot& it) { return it.index <= step.index; }) -
                        reader.snapshots.begin();
  if (wanted == 0) return nullptr;
  if (reader.applied == wanted) return reader.state;

  // Whoever holds the old state keeps it as it is.
  if (reader.state.use_count() > 1) reader.state = std::make_shared<VariableState>(*reader.state);
  const auto enter = [&reader](const Snapshot& snapshot) {
    ByteReader bytes(std::string_view(reader.bytes).substr(snapshot.offset));
    read_head(bytes, snapshot, *reader.state);
    return bytes;
  };
  while (reader.applied != wanted) {
    const bool forward = reader.applied < wanted;
    const Snapshot& snapshot = reader.snapshots[forward ? reader.applied++ : --reader.applied];
    ByteReader bytes = enter(snapshot);
    apply(bytes, snapshot.objects, forward, *reader.state);
  }
  enter(reader.snapshots[wanted - 1]);
  return reader.state;
}

}  // namespace ascemu::debug
