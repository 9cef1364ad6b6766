#include "emu/trace/event_encoder.h"

#include <cstring>

#include "emu/trace/bytes.h"

namespace ascemu {
namespace {

constexpr size_t kWordBytes = sizeof(uint64_t);

uint64_t word_of(const Insn& insn, size_t index) {
  const std::byte* from = static_cast<const std::byte*>(insn.data) + index * kWordBytes;
  const size_t left = insn.kind->bytes - index * kWordBytes;
  uint64_t word = 0;
  if (left >= kWordBytes) {
    std::memcpy(&word, from, kWordBytes);
  } else {
    for (size_t i = 0; i < left; ++i) word |= static_cast<uint64_t>(from[i]) << 8 * i;
  }
  return word;
}

// Field::get, for a field that lies in `word`.
uint64_t value_in(uint64_t word, const Field& field) {
  const unsigned unused = 64 - 8 * field.bytes;
  word <<= unused - 8 * (field.offset % kWordBytes);
  return field.type == Field::Type::Signed ? static_cast<uint64_t>(static_cast<int64_t>(word) >> unused)
                                           : word >> unused;
}

}  // namespace

inline char* EventEncoder::room_for(size_t bytes) {
  if (entries_.size() - used_ < bytes) entries_.resize(2 * (used_ + bytes));
  return entries_.data() + used_;
}

inline void EventEncoder::put(uint64_t number) {
  const char* end = put_number(room_for(kMostNumberBytes), number);
  used_ = end - entries_.data();
}

inline void EventEncoder::switch_to(CoreSlot core) {
  if (core != core_) put_entry(EventCode::SwitchCore, core_ = core);
}

const EventEncoder::Layout& EventEncoder::layout_of(const InsnKind& kind) {
  const auto [entry, added] = layouts_.try_emplace(&kind);
  Layout& layout = entry->second;
  if (!added) return layout;
  introduce_(kind);
  layout.number = layouts_.size() - 1;
  layout.words.resize(ceil_div(kind.bytes, kWordBytes));
  for (uint32_t index = 0; index < kind.fields.size(); ++index) {
    const Field& field = kind.fields[index];
    const uint64_t mask = ~uint64_t{0} >> (64 - 8 * field.bytes) << 8 * (field.offset % kWordBytes);
    Word& word = layout.words[field.offset / kWordBytes];
    word.mask |= mask;
    word.fields.push_back({index, &field, mask});
  }
  return layout;
}

inline uint32_t EventEncoder::pattern_of(const Step& step) {
  const uint32_t first = step.site < first_pattern_.size() ? first_pattern_[step.site] : 0;
  for (uint32_t link = first; link != 0; link = patterns_[link - 1].next) {
    if (patterns_[link - 1].kind == step.insn.kind) return link - 1;
  }
  return add_pattern(step);
}

uint32_t EventEncoder::add_pattern(const Step& step) {
  if (step.site >= kMostSites) throw TraceError("the run has more call stacks than a trace can hold");
  if (step.site >= first_pattern_.size()) first_pattern_.resize(step.site + 1);
  const InsnKind& kind = *step.insn.kind;
  const Layout& layout = layout_of(kind);
  Pattern& pattern = patterns_.emplace_back(
      Pattern{&kind, &layout, step.site, first_pattern_[step.site], std::vector<uint64_t>(layout.words.size())});
  std::memcpy(pattern.last.data(), kind.defaults, kind.bytes);
  first_pattern_[step.site] = patterns_.size();
  put_entry(EventCode::NewPattern, layout.number);
  put(step.site);
  return patterns_.size() - 1;
}

inline void EventEncoder::put_changes(Pattern& pattern, const Insn& insn) {
  if (insn.kind->equal(insn.data, pattern.last.data())) return put(0);
  char* to = room_for(2 * kMostNumberBytes * (insn.kind->fields.size() + 1));
  uint64_t* last = pattern.last.data();
  const Word* words = pattern.layout->words.data();
  for (size_t i = 0, count = pattern.last.size(); i < count; ++i) {
    const uint64_t now = word_of(insn, i);
    const uint64_t changed = (now ^ last[i]) & words[i].mask;
    if (changed == 0) continue;
    for (const FieldBits& bits : words[i].fields) {
      if ((changed & bits.mask) == 0) continue;
      to = put_number(to, bits.index + 1);
      to = put_number(to, zigzag(value_in(now, *bits.field) - value_in(last[i], *bits.field)));
    }
    last[i] = now;
  }
  used_ = put_number(to, 0) - entries_.data();
}

void EventEncoder::put_step(EventCode code, const Step& step, Event::Outcome outcome) {
  switch_to(step.id.core);
  const auto flags = static_cast<uint64_t>(outcome);
  if (code == EventCode::Advance) return put_entry(code, index_of(step.pipe) << kSubjectShift | flags);
  const uint32_t pattern = pattern_of(step);
  const std::span<const std::byte> payload = step.insn.payload;
  put_entry(code, pattern << kSubjectShift | (payload.empty() ? 0 : kHasPayload) | flags);
  put_changes(patterns_[pattern], step.insn);
  if (payload.empty()) return;
  put(payload.size());
  std::memcpy(room_for(payload.size()), payload.data(), payload.size());
  used_ += payload.size();
}

void EventEncoder::execution(const Step& step, int64_t wrote, uint64_t digest) {
  // A short check misses a wrong result once in 256 times, and the next one then shows it. Long ones go where they
  // cost little, and where a changed emulator first shows: at the first result of each pattern.
  constexpr uint64_t kFirstResults = 1024;
  constexpr int64_t kLargeResult = 4_KiB;
  const EventCode code = step.deferred ? EventCode::Advance : EventCode::Execute;
  bytes_written_ += wrote;
  if (wrote == 0) {
    put_step(code, step, Event::Outcome::NoWrite);
  } else if (const size_t known = patterns_.size();
             ++results_ <= kFirstResults || wrote >= kLargeResult || (!step.deferred && pattern_of(step) == known)) {
    put_step(code, step, Event::Outcome::LongCheck);
    checks_.append(reinterpret_cast<const char*>(&digest), sizeof(uint32_t));
  } else {
    put_step(code, step, Event::Outcome::ShortCheck);
    checks_.push_back(static_cast<char>(digest));
  }
  ++events_;
}

void EventEncoder::rejection(const Step& step) {
  put_step(step.deferred ? EventCode::Advance : EventCode::Execute, step, Event::Outcome::Rejected);
  ++events_;
}

void EventEncoder::enqueue(const Step& step) {
  put_step(EventCode::Enqueue, step, Event::Outcome::NoWrite);
  ++events_;
}

void EventEncoder::block_begin(CoreSlot core, uint32_t block) {
  switch_to(core);
  put_entry(EventCode::BlockBegin, block);
  ++events_;
}

void EventEncoder::block_end(CoreSlot core) {
  switch_to(core);
  bare(BareEvent::BlockEnd);
}

void EventEncoder::bare(BareEvent event) {
  put_entry(EventCode::Bare, index_of(event));
  ++events_;
}

void EventEncoder::launch_end(LaunchEnd end, uint64_t digest) {
  put_entry(EventCode::Bare, index_of(BareEvent::LaunchEnd));
  put(index_of(end));
  put(digest);
  ++events_;
}

void EventEncoder::host(const HostEvent& event) {
  put_entry(EventCode::Host, index_of(event.kind));
  for (const int64_t value : {event.offset, event.bytes, event.source}) put(zigzag(value));
  put(event.site);
  ++events_;
}

std::string EventEncoder::take_chunk() {
  std::string chunk;
  put_text(chunk, {entries_.data(), used_});
  chunk += checks_;
  for (const Pattern& pattern : patterns_) first_pattern_[pattern.site] = 0;
  patterns_.clear();
  checks_.clear();
  used_ = events_ = core_ = 0;
  return chunk;
}

}  // namespace ascemu
