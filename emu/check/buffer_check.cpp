#include "emu/check/buffer_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/model/no_buffer.h"

namespace ascemu::check {
namespace {

// Newest first.
void add_calls(std::vector<Party>& parties, const BufferCheck::Buffer& buffer, const Core& core) {
  for (auto call = buffer.calls.rbegin(); call != buffer.calls.rend(); ++call) {
    parties.push_back(call->where.on(core, fmt::format("{} of the tensor at {} offset {}", name_of(call->op),
                                                       name_of(buffer.defined.space), buffer.defined.begin)));
  }
}

}  // namespace

void BufferCheck::begin_block() {
  for (auto& buffers : buffers_) buffers.clear();
  recent_ = {};
}

inline BufferCheck::Buffer* BufferCheck::starting_at(Space space, uint32_t begin) {
  const uint64_t key = uint64_t{begin} << 8 | index_of(space);
  Lookup& lookup = recent_[(key * 0x9e3779b97f4a7c15 >> 58)];
  if (lookup.key != key) [[unlikely]] {
    const auto found = buffers_[space].find(begin);
    lookup = {key, found == buffers_[space].end() ? nullptr : &found->second};
  }
  return lookup.buffer;
}

const BufferCheck::Buffer* BufferCheck::at(Space space, int64_t offset) const {
  const auto after = buffers_[space].upper_bound(offset);
  if (after == buffers_[space].begin()) return nullptr;
  const Buffer& buffer = std::prev(after)->second;
  return offset < buffer.defined.end ? &buffer : nullptr;
}

void BufferCheck::check_accesses(const Step& step, const Core& core) {
  for (const Access& access : step.touched) {
    if (access.at.buffer_end == 0 || !access.happens()) continue;
    if (access.at.buffer_begin == kNoBuffer) [[unlikely]] {
      report_no_buffer(access, step, core);
      continue;
    }
    if (access.end() > access.at.buffer_end || access.begin() < access.at.buffer_begin)
      report_overrun(access, step, core);
    const Buffer* buffer = starting_at(access.at.space, access.at.buffer_begin);
    // A tensor that was placed by hand over the same bytes is not the queue's.
    if (buffer != nullptr && buffer->given_up() && buffer->defined.end == access.at.buffer_end) {
      report_given_up(*buffer, access, step, core);
    }
  }
}

void BufferCheck::define(const DefineBuffer& buffer, const Step& step) {
  auto& buffers = buffers_[buffer.space];
  const Buffer* below = at(buffer.space, buffer.begin);
  auto old = buffers.lower_bound(below != nullptr ? below->defined.begin : buffer.begin);
  while (old != buffers.end() && old->first < buffer.end) old = buffers.erase(old);
  recent_ = {};
  buffers[buffer.begin] = {buffer, Mention::of(step), {}};
}

void BufferCheck::call(const QueueCall& call, const Step& step, const Core& core) {
  constexpr size_t kLongestHistory = 6;
  Buffer* found = starting_at(call.space, call.begin);
  if (found == nullptr) return;
  Buffer& buffer = *found;
  if (call.op == QueueOp::Forget) {
    check_freed(buffer, core);
    buffers_[call.space].erase(call.begin);
    recent_ = {};
    return;
  }
  if (call.op == QueueOp::AllocTensor) buffer.calls.clear();
  if (buffer.calls.size() == kLongestHistory) buffer.calls.erase(buffer.calls.begin());
  buffer.calls.emplace_back() = {call.op, Mention::of(step)};
}

void BufferCheck::end_block(const Core& core) {
  for (const auto& buffers : buffers_) {
    for (const auto& [begin, buffer] : buffers) check_freed(buffer, core);
  }
}

void BufferCheck::check_freed(const Buffer& buffer, const Core& core) {
  if (buffer.calls.empty() || buffer.is(QueueOp::FreeTensor)) return;
  const Call& first = buffer.calls.front();
  tally_.add(FindingKind::QueueMisuse, first.where.site, 0, [&] {
    Finding finding{.severity = Severity::Warning,
                    .message = "this tensor is never freed, so its queue cannot hand the buffer out again",
                    .fix = buffer.is(QueueOp::EnQue) ? "call DeQue and then FreeTensor after its last use"
                                                     : "call FreeTensor after its last use"};
    add_calls(finding.parties, buffer, core);
    std::reverse(finding.parties.begin(), finding.parties.end());
    return finding;
  });
}

void BufferCheck::report_given_up(const Buffer& buffer, const Access& access, const Step& step, const Core& core) {
  tally_.add(FindingKind::QueueMisuse, step.site, buffer.calls.back().where.site, [&] {
    const bool queued = buffer.is(QueueOp::EnQue);
    Finding finding{
        .message = fmt::format("{} uses a tensor {}", access.operand,
                               queued ? "between its EnQue at @1 and its DeQue" : "after its FreeTensor at @1"),
        .fix = queued ? "use it before the EnQue at @1, or after DeQue" : "move the FreeTensor at @1 below this use",
        .parties = {party_of(step, core)},
        .bytes = ByteRange{access.at.space, access.begin(), access.end()}};
    add_calls(finding.parties, buffer, core);
    return finding;
  });
}

void BufferCheck::report_no_buffer(const Access& access, const Step& step, const Core& core) {
  tally_.add(FindingKind::BadOperand, step.site, 0, [&] {
    return Finding{.severity = Severity::Warning,
                   .message = fmt::format(
                       "{} is a LocalTensor that was never given memory, so it {} whatever lies at UB offset {}",
                       access.operand, access.writes() ? "overwrites" : "reads", access.begin()),
                   .fix = "assign it from AllocTensor, DeQue or Get first",
                   .parties = {party_of(step, core)}};
  });
}

void BufferCheck::report_overrun(const Access& access, const Step& step, const Core& core) {
  tally_.add(FindingKind::OutOfBounds, step.site, access.writes() ? 1 : 0, [&] {
    const Ref& ref = access.at;
    const bool below = access.begin() < ref.buffer_begin;
    const int64_t outside = below ? access.begin() : std::max<int64_t>(access.begin(), ref.buffer_end);
    // A read that only rounds up is harmless unless its poison reaches a result, which is reported there.
    Finding finding{.severity = access.writes() ? Severity::Error : Severity::Warning,
                    .message = fmt::format("{} {} {} bytes {} its buffer of {} bytes at {} offset {}", access.operand,
                                           access.writes() ? "writes" : "reads",
                                           below ? ref.buffer_begin - access.begin() : access.end() - ref.buffer_end,
                                           below ? "before" : "past the end of", ref.buffer_end - ref.buffer_begin,
                                           name_of(ref.space), ref.buffer_begin),
                    .fix = below ? "check the tensor's offset"
                                 : fmt::format("reduce the count, or make the buffer at least {} bytes",
                                               access.end() - ref.buffer_begin),
                    .parties = {party_of(step, core)},
                    .bytes = ByteRange{ref.space, outside, below ? ref.buffer_begin : access.end()}};
    const Buffer* own = at(ref.space, ref.buffer_begin);
    if (own != nullptr) finding.parties.push_back(own->defined_at.on(core, "its buffer is made here"));
    if (const Buffer* victim = at(ref.space, outside); victim != nullptr && victim != own) {
      finding.message += fmt::format(", into the buffer made at @{}", finding.parties.size());
      finding.parties.push_back(victim->defined_at.on(core, "the buffer that it runs into is made here"));
    }
    return finding;
  });
}

std::vector<Party> BufferCheck::history_of(const QueueCall& refused, const Core& core) const {
  std::vector<Party> parties;
  const Buffer* named = at(refused.space, refused.begin);
  if (named == nullptr) return parties;
  for (const auto& [begin, buffer] : buffers_[refused.space]) {
    const bool same_queue = buffer.defined.owner == BufferOwner::Queue && buffer.defined.queue == named->defined.queue;
    if (same_queue) add_calls(parties, buffer, core);
  }
  std::sort(parties.begin(), parties.end(), [](const Party& a, const Party& b) { return a.step > b.step; });
  parties.push_back(named->defined_at.on(core, "the queue gets its buffers here"));
  return parties;
}

}  // namespace ascemu::check
