#include "emu/check/buffer_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/machine/bounds.h"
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

// In a vector function, the load or store.
Party party_of_access(const Access& access, const Step& step, const Core& core) {
  return Mention{step.site_of(access), step.pipe, step.id.index}.on(core);
}

}  // namespace

void BufferCheck::begin_block(const Core& core) {
  const Generation& generation = core.memory().generation();
  usable_ub_ = generation.has_vector_registers ? generation.usable_ub_bytes() : generation.bytes[Space::UB];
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

[[gnu::always_inline]] inline bool BufferCheck::check_bounds(const Access& access, const Step& step, const Core& core) {
  if (!access.happens()) return false;
  if (access.at.space == Space::GM) {
    if (access.end() > stated_end(access.at)) report_past_size(access, step, core);
    return false;
  }
  if (reaches_reserved(access)) report_reserved(access, step, core);
  if (access.at.buffer_end == 0) return false;
  if (access.at.buffer_begin == kNoBuffer) [[unlikely]] {
    report_no_buffer(access, step, core);
    return false;
  }
  if (access.end() > access.at.buffer_end || access.begin() < access.at.buffer_begin)
    report_overrun(access, step, core);
  return true;
}

void BufferCheck::check_function(const Step& step, const Core& core) {
  for (const Access& access : step.touched) check_bounds(access, step, core);
}

void BufferCheck::check_accesses(const Step& step, const Core& core) {
  for (const Access& access : step.touched) {
    if (!check_bounds(access, step, core)) continue;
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
  if (call.misused) report_misuse(call, buffer, step, core);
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

// It does harm only if another pipe then reaches the bytes out of order, which is a race.
void BufferCheck::report_given_up(const Buffer& buffer, const Access& access, const Step& step, const Core& core) {
  tally_.add(FindingKind::QueueMisuse, step.site, buffer.calls.back().where.site, [&] {
    const bool queued = buffer.is(QueueOp::EnQue);
    Finding finding{
        .severity = Severity::Warning,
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
    return Finding{
        .severity = Severity::Warning,
        .message = fmt::format(
            "{} is a LocalTensor that was never given memory, so it {} whatever lies at {} offset {}", access.operand,
            access.writes() ? "overwrites" : "reads", name_of(access.at.space), access.begin()),
        .fix = "assign it from AllocTensor, DeQue or Get first",
        .parties = {party_of(step, core)}};
  });
}

void BufferCheck::report_misuse(const QueueCall& call, const Buffer& buffer, const Step& step, const Core& core) {
  const bool twice = call.op == QueueOp::FreeTensor && buffer.is(QueueOp::FreeTensor);
  tally_.add(FindingKind::QueueMisuse, step.site, twice ? 1 : 0, [&] {
    Finding finding{.parties = {party_of(step, core)}};
    if (twice) {
      // With mutexes it only releases the buffer again. Otherwise it raises a flag that nothing will wait for.
      if (core.memory().generation().has_mutexes && core.id().kind == CoreKind::AIV)
        finding.severity = Severity::Warning;
      finding.message = "FreeTensor of a tensor that is already free";
      finding.fix = "remove this FreeTensor, or the one at @1";
    } else if (call.op == QueueOp::FreeTensor) {
      finding.message = "FreeTensor of a tensor that this queue has not handed out";
      finding.fix = "free it through the queue that allocated it";
    } else {
      finding.message = "EnQue into a full queue, which on a card loses the tensor that is waiting there";
      finding.fix = "call DeQue first, or raise the queue's depth";
    }
    std::ranges::copy(history_of(call, core), std::back_inserter(finding.parties));
    return finding;
  });
}

const BufferCheck::Buffer* BufferCheck::victim_of(const Access& access) const {
  const auto& buffers = buffers_[access.at.space];
  const Buffer* victim = nullptr;
  const auto search = [&](int64_t begin, int64_t end) {
    if (victim != nullptr || begin >= end) return;
    victim = at(access.at.space, begin);
    if (const auto next = buffers.lower_bound(begin); victim == nullptr && next != buffers.end() && next->first < end)
      victim = &next->second;
  };
  access.for_each_run([&](int64_t begin, int64_t end) {
    search(begin, std::min<int64_t>(end, access.at.buffer_begin));
    search(std::max<int64_t>(begin, access.at.buffer_end), end);
  });
  return victim;
}

void BufferCheck::report_overrun(const Access& access, const Step& step, const Core& core) {
  // A read that only rounds up is harmless unless its poison reaches a result, which is reported there. What lies in
  // another core's memory is not known here.
  const bool harmful =
      access.writes() && (is_peer(access.at.space) || reaches_reserved(access) || victim_of(access) != nullptr);
  tally_.add(FindingKind::OutOfBounds, step.site_of(access), access.writes() + harmful, [&] {
    const Ref& ref = access.at;
    const bool below = access.begin() < ref.buffer_begin;
    const int64_t outside = below ? access.begin() : std::max<int64_t>(access.begin(), ref.buffer_end);
    const char* remedy = access.begin() >= ref.buffer_end ? "check the offset, which is past the end already"
                         : step.body != nullptr           ? "check the loop's count and stride, mask the tail"
                         : access.rank != 0               ? "check the strides and the number of repeats"
                                                          : "reduce the count";
    Finding finding{
        .severity = harmful ? Severity::Error : Severity::Warning,
        .message = fmt::format("{} {} {} bytes {} its buffer of {} bytes at {} offset {}", access.operand,
                               access.writes() ? "writes" : "reads",
                               below ? ref.buffer_begin - access.begin() : access.end() - ref.buffer_end,
                               below ? "before" : "past the end of", ref.buffer_end - ref.buffer_begin,
                               name_of(ref.space), ref.buffer_begin),
        .fix = below ? "check the offset"
                     : fmt::format("{}, or make the buffer at least {} bytes", remedy, access.end() - ref.buffer_begin),
        .parties = {party_of_access(access, step, core)},
        .bytes = ByteRange{ref.space, outside, below ? ref.buffer_begin : access.end()}};
    const Buffer* own = at(ref.space, ref.buffer_begin);
    if (own != nullptr) finding.parties.push_back(own->defined_at.on(core, "its buffer is made here"));
    if (const Buffer* victim = victim_of(access); victim != nullptr && victim != own) {
      finding.message += fmt::format(", into the buffer made at @{}", finding.parties.size());
      finding.parties.push_back(victim->defined_at.on(core, "the buffer that it runs into is made here"));
    } else if (reaches_reserved(access)) {
      finding.message += ", into the reserved top of UB";
    }
    return finding;
  });
}

// The card ignores the size, and the allocation has a check of its own.
void BufferCheck::report_past_size(const Access& access, const Step& step, const Core& core) {
  if (!stays_in_allocation(access, core.machine().gm())) return;
  tally_.add(FindingKind::OutOfBounds, step.site_of(access), access.writes() ? 1 : 0, [&] {
    const int64_t end = stated_end(access.at);
    const std::string advice = overrun_advice(access, end, core.id().kind);
    return Finding{.severity = Severity::Warning,
                   .message = fmt::format("{} {} {} bytes past the size that SetGlobalBuffer was given", access.operand,
                                          access.writes() ? "writes" : "reads", access.end() - end),
                   .fix = advice + (advice.empty() ? "" : "; or ") + "correct that size, which counts elements",
                   .parties = {party_of_access(access, step, core)},
                   .bytes = ByteRange{Space::GM, std::max(access.begin(), end), access.end()}};
  });
}

// A kernel that lays out UB by hand may know that it spills no register and makes no such call.
void BufferCheck::report_reserved(const Access& access, const Step& step, const Core& core) {
  const bool in_buffer = access.writes() && access.at.buffer_end > usable_ub_ && access.at.buffer_begin != kNoBuffer;
  // Then it has left its buffer, which is the finding.
  if (access.at.buffer_end != 0 && access.at.buffer_end <= usable_ub_) return;
  tally_.add(FindingKind::OutOfBounds, step.site_of(access), 3 + in_buffer, [&] {
    return Finding{
        .severity = in_buffer ? Severity::Error : Severity::Warning,
        .message = fmt::format("{} {} UB up to offset {}, but a kernel has only {} bytes: the compiler's "
                               "spilled registers and the library overwrite the rest",
                               access.operand, access.writes() ? "writes" : "reads", access.end(), usable_ub_),
        .fix =
            "use less UB, or compile with --cce-disable-vf-stack-reserved-ubuf and "
            "--cce-disable-asc-reserved-ubuf",
        .parties = {party_of_access(access, step, core)},
        .bytes = ByteRange{Space::UB, std::max(access.begin(), usable_ub_), access.end()}};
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
