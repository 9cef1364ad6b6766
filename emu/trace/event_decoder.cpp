#include "emu/trace/event_decoder.h"

#include "emu/trace/event_format.h"

namespace ascemu {

void EventDecoder::load_chunk() {
  const Trace::EventChunk& chunk = trace_.chunk_of(position_);
  chunk_ = trace_.file().read(chunk.chunk);
  checks_ = ByteReader(chunk_);
  entries_ = ByteReader(checks_.text());
  patterns_.clear();
  event_.core = 0;
  position_ = chunk.first_event;
  chunk_end_ = position_ + chunk.chunk.events;
}

void EventDecoder::seek(uint64_t position) {
  if (position < position_ || position >= chunk_end_) {
    position_ = chunk_end_ = position;
    if (!at_end()) load_chunk();
  }
  while (position_ < position) next();
}

void EventDecoder::add_pattern(uint64_t kind) {
  const std::vector<KindMap>& kinds = trace_.vocabulary().kinds;
  if (kind >= kinds.size()) refuse_corrupt("an instruction has no shape");
  if (patterns_.size() == kMostChunkPatterns) refuse_corrupt("a chunk has too many patterns");
  const KindMap& map = kinds[kind];
  Pattern& pattern = patterns_.emplace_back(Pattern{&map, static_cast<SiteId>(entries_.number_up_to(kMostSites - 1))});
  pattern.insn.resize(ceil_div(map.kind().bytes, sizeof(uint64_t)));
  std::memcpy(pattern.insn.data(), map.kind().defaults, map.kind().bytes);
  pattern.values.resize(map.fields());
  for (size_t i = 0; i < map.fields(); ++i) map.set(pattern.insn.data(), i, pattern.values[i] = map.initial(i));
}

inline void EventDecoder::read_insn(uint64_t argument) {
  if (argument >> kSubjectShift >= patterns_.size()) refuse_corrupt("an instruction has no pattern");
  Pattern& pattern = patterns_[argument >> kSubjectShift];
  while (const uint64_t field = entries_.number_up_to(pattern.values.size())) {
    pattern.map->set(pattern.insn.data(), field - 1, pattern.values[field - 1] += unzigzag(entries_.number()));
  }
  event_.insn = {&pattern.map->kind(), pattern.insn.data(), {}};
  event_.site = pattern.site;
  if ((argument & kHasPayload) == 0) return;
  const auto payload = std::as_bytes(std::span<const char>(entries_.text()));
  payload_.assign(payload.begin(), payload.end());
  event_.insn.payload = payload_;
}

inline void EventDecoder::read_outcome(uint64_t argument) {
  event_.outcome = static_cast<Event::Outcome>(argument & kOutcomeMask);
  if (event_.outcome == Event::Outcome::ShortCheck) event_.check = checks_.fixed<uint8_t>();
  if (event_.outcome == Event::Outcome::LongCheck) event_.check = checks_.fixed<uint32_t>();
}

void EventDecoder::read_bare(uint64_t argument) {
  switch (static_cast<BareEvent>(ByteReader::at_most(argument, index_of(BareEvent::LaunchEnd)))) {
    case BareEvent::BlockEnd: event_.kind = Event::Kind::BlockEnd; break;
    case BareEvent::RoundEnd: event_.kind = Event::Kind::RoundEnd; break;
    case BareEvent::LaunchBegin: event_.kind = Event::Kind::LaunchBegin; break;
    case BareEvent::LaunchEnd:
      event_.kind = Event::Kind::LaunchEnd;
      event_.end = static_cast<LaunchEnd>(entries_.number_up_to(index_of(LaunchEnd::Interrupted)));
      event_.check = entries_.number();
      break;
  }
}

void EventDecoder::read_host(uint64_t argument) {
  HostEvent& host = event_.host;
  event_.kind = Event::Kind::Host;
  host.kind = static_cast<HostEvent::Kind>(ByteReader::at_most(argument, index_of(HostEvent::Kind::Move)));
  for (int64_t* value : {&host.offset, &host.bytes, &host.source}) {
    *value = static_cast<int64_t>(unzigzag(entries_.number()));
  }
  host.site = entries_.number_up_to(kMostSites - 1);
}

const Event& EventDecoder::next() {
  if (position_ == chunk_end_) load_chunk();
  ++position_;
  while (true) {
    const uint64_t entry = entries_.number();
    const uint64_t argument = entry >> kEventCodeBits;
    switch (static_cast<EventCode>(entry & ((1U << kEventCodeBits) - 1))) {
      case EventCode::Execute:
        event_.kind = Event::Kind::Execute;
        read_insn(argument);
        read_outcome(argument);
        return event_;
      case EventCode::Enqueue:
        event_.kind = Event::Kind::Enqueue;
        event_.outcome = Event::Outcome::NoWrite;
        read_insn(argument);
        return event_;
      case EventCode::Advance:
        event_.kind = Event::Kind::Advance;
        event_.pipe = static_cast<Pipe>(trace_.vocabulary().pipes(argument >> kSubjectShift));
        read_outcome(argument);
        return event_;
      case EventCode::BlockBegin:
        event_.kind = Event::Kind::BlockBegin;
        event_.block = ByteReader::at_most(argument, UINT32_MAX);
        return event_;
      case EventCode::Bare: read_bare(argument); return event_;
      case EventCode::Host: read_host(argument); return event_;
      case EventCode::SwitchCore: event_.core = ByteReader::at_most(argument, UINT16_MAX); break;
      case EventCode::NewPattern: add_pattern(argument); break;
    }
  }
}

}  // namespace ascemu
