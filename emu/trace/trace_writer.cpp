#include "emu/trace/trace_writer.h"

#include "emu/trace/kind_map.h"

namespace ascemu {

TraceWriter::TraceWriter(const std::string& path, RunRecord run, const SiteTable& sites, const Sources& sources,
                         std::string folder)
    : file_(path),
      events_([this](const InsnKind& kind) { write(ChunkKind::InsnKind, encode_record(record_of(kind))); }),
      sites_(sites),
      sources_(sources),
      folder_(std::move(folder)) {
  run.pipes.assign(enumerator_names<Pipe>().begin(), enumerator_names<Pipe>().end());
  run.spaces.assign(enumerator_names<Space>().begin(), enumerator_names<Space>().end());
  write(ChunkKind::Run, encode_record(std::move(run)));
}

void TraceWriter::write(ChunkKind kind, std::string_view bytes, uint32_t events) {
  ++writing_;
  file_.write(kind, bytes, events);
  --writing_;
}

void TraceWriter::begin_launch(LaunchRecord launch) {
  flush_variables();
  variables_.begin_launch();
  launch_ = launch.number;
  launch.first_event = events_written_ + events_.events();
  write(ChunkKind::Launch, encode_record(std::move(launch)));
  events().bare(BareEvent::LaunchBegin);
}

void TraceWriter::add_data(DataRange range) {
  ++writing_;
  for (std::span<const std::byte> rest = range.bytes; !rest.empty(); rest = rest.subspan(range.bytes.size())) {
    range.bytes = rest.first(std::min(rest.size(), DataEncoder::kFullBytes));
    data_.add(range);
    if (data_.full()) write(ChunkKind::Data, data_.take_chunk());
    range.offset += std::ssize(range.bytes);
  }
  --writing_;
}

void TraceWriter::flush_events() {
  if (!data_.empty()) write(ChunkKind::Data, data_.take_chunk());
  const uint32_t count = events_.events();
  if (count != 0) write(ChunkKind::Events, events_.take_chunk(), count);
  events_written_ += count;
}

void TraceWriter::flush_variables() {
  if (variables_.empty()) return;
  ++writing_;
  TypesRecord record = variables_.take_types();
  for (VariableType& type : record.types) type.name = without_folders(std::move(type.name));
  if (!record.types.empty()) write(ChunkKind::Types, encode_record(std::move(record)));
  write(ChunkKind::Variables, variables_.take_chunk(), launch_);
  --writing_;
}

void TraceWriter::flush() {
  ++writing_;
  flush_events();
  constexpr uint64_t kWorkPerEvent = 256;
  if (const uint64_t work = kWorkPerEvent * events_written_ + events_.bytes_written(); work >= sites_due_at_) {
    sites_due_at_ = 2 * work;
    write_new_sites();
  }
  --writing_;
}

void TraceWriter::close(EndRecord end) {
  if (writing_ != 0) return file_.publish();
  flush_events();
  flush_variables();
  write_new_sites();
  write(ChunkKind::End, encode_record(std::move(end)));
  file_.close();
}

// Where the emulator and the system's headers are installed is nobody's business.
std::string TraceWriter::stored_name(const Frame& frame) const {
  if (frame.user) return frame.file.starts_with(folder_) ? frame.file.substr(folder_.size()) : frame.file;
  const size_t ours = frame.file.rfind("isa/");
  return frame.file.substr(ours != std::string::npos ? ours : frame.file.rfind('/') + 1);
}

// The name of a lambda's type holds the path of its file.
std::string TraceWriter::without_folders(std::string function) {
  constexpr std::string_view kBeforePath = " at /";
  for (size_t at = 0; (at = function.find(kBeforePath, at)) != std::string::npos;) {
    at += kBeforePath.size() - 1;
    function.erase(at, function.rfind('/', function.find(':', at)) + 1 - at);
  }
  return function;
}

void TraceWriter::write_new_sites() {
  constexpr size_t kSitesPerChunk = 4096;
  for (const SiteId count = sites_.size(); sites_written_ < count;) {
    SitesRecord record;
    for (; sites_written_ < count && record.stacks.size() < kSitesPerChunk; ++sites_written_) {
      for (Frame& frame : record.stacks.emplace_back(sites_.stack(sites_written_)).frames) {
        std::string name = stored_name(frame);
        if (frame.user && files_written_.insert(name).second) {
          std::string& text = record.files.emplace_back(SitesRecord::File{name}).text;
          for (const std::string& line : sources_.lines(frame.file)) text.append(line).push_back('\n');
        }
        frame.file = std::move(name);
        frame.function = without_folders(frame.function);
      }
    }
    write(ChunkKind::Sites, encode_record(std::move(record)));
  }
}

}  // namespace ascemu
