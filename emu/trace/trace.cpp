#include "emu/trace/trace.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/trace/event_format.h"

namespace ascemu {

Trace::Trace(const std::string& path) : file_(path) {
  if (file_.chunks().empty()) throw TraceError("the trace is truncated: it ends before its first chunk");
  for (const Chunk& chunk : file_.chunks()) take_in(chunk);
  if (file_.closed() && !end_) refuse_corrupt("its last chunk is missing");
  // A run that dies may have described a launch whose first event it never wrote.
  while (!launches_.empty() && launches_.back().first_event >= events_) launches_.pop_back();
}

template <class Record>
Record Trace::read_record(const Chunk& chunk) {
  return decode_record<Record>(file_.read(chunk), budget_);
}

void Trace::take_in(const Chunk& chunk) {
  const bool in_order = (chunk.kind == ChunkKind::Run) == (chip_ == nullptr) && !end_ &&
                        (chunk.kind != ChunkKind::Data || !launches_.empty());
  if (!in_order) refuse_corrupt(fmt::format("the chunk at byte {} is out of order", chunk.offset));
  switch (chunk.kind) {
    case ChunkKind::Run:
      run_ = read_record<RunRecord>(chunk);
      chip_ = find_chip(run_.chip.c_str());
      if (chip_ == nullptr) refuse_newer(fmt::format("the chip '{}'", run_.chip));
      vocabulary_ = {{run_.pipes, enumerator_names<Pipe>()}, {run_.spaces, enumerator_names<Space>()}};
      break;
    case ChunkKind::InsnKind: vocabulary_.kinds.emplace_back(read_record<KindRecord>(chunk)); break;
    case ChunkKind::Sites: add_sites(read_record<SitesRecord>(chunk)); break;
    case ChunkKind::Launch:
      launches_.push_back(read_record<LaunchRecord>(chunk));
      if (launches_.size() > 1 && (launches_.back().number <= launches_.end()[-2].number ||
                                   launches_.back().first_event <= launches_.end()[-2].first_event)) {
        refuse_corrupt("its launches are out of order");
      }
      data_.emplace_back();
      break;
    case ChunkKind::Data: data_.back().push_back(chunk); break;
    case ChunkKind::Events:
      if (chunk.events == 0 || chunk.events > kMostChunkEvents) refuse_corrupt("a count of events is out of range");
      event_chunks_.push_back({chunk, events_});
      events_ += chunk.events;
      break;
    case ChunkKind::Types: add_variable_types(read_record<TypesRecord>(chunk), variable_types_); break;
    // Only the debugger reads these.
    case ChunkKind::Variables:
    case ChunkKind::Expected: break;
    case ChunkKind::End: end_ = read_record<EndRecord>(chunk); break;
  }
}

void Trace::add_sites(SitesRecord record) {
  budget_.charge(record.stacks.size(), 2 * sizeof(Stack));
  for (Stack& stack : record.stacks) sites_.add(std::move(stack));
  for (const SitesRecord::File& file : record.files) {
    const auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };
    budget_.charge(std::count_if(file.text.begin(), file.text.end(), is_line_end), 2 * sizeof(std::string));
    sources_.add(file.name, file.text);
  }
}

const LaunchRecord* Trace::launch_numbered(uint32_t number) const {
  const auto found = std::partition_point(launches_.begin(), launches_.end(),
                                          [number](const LaunchRecord& launch) { return launch.number < number; });
  return found != launches_.end() && found->number == number ? &*found : nullptr;
}

bool Trace::filtered() const {
  const uint64_t seen = launches_.empty() ? 0 : launches_.back().number + uint64_t{1};
  return (end_ ? end_->launches_run : seen) != launches_.size();
}

const Trace::EventChunk& Trace::chunk_of(uint64_t event) const {
  return *std::prev(std::partition_point(event_chunks_.begin(), event_chunks_.end(),
                                         [event](const EventChunk& chunk) { return chunk.first_event <= event; }));
}

}  // namespace ascemu
