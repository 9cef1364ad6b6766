#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "emu/analysis/debug/place.h"
#include "emu/base/byte_set.h"
#include "isa/model/dtype.h"

namespace ascemu::debug {

// Allocation and BlockStart change no byte, but make memory uninitialised. Recording is no write: it says that from
// then on the trace holds those of the host's bytes.
enum class Author : uint8_t { Instruction, HostCopy, HostFill, HostMove, Allocation, BlockStart, Recording };

// All about a write but where it starts and when. A loop repeats a few of these.
struct WritePattern {
  Author author = Author::Instruction;
  SiteId site = 0;
  std::optional<DType> type;
  Access access;
  // What it leaves uninitialised, from its start.
  std::vector<std::pair<int64_t, int64_t>> poison;
};

struct Write {
  When when;
  const WritePattern* pattern = nullptr;
  int64_t offset = 0;

  Span hull() const { return {offset, offset + pattern->access.span}; }
  bool touches(Span bytes) const;
  // Nothing if the host or the start of a block is the author.
  std::optional<Ordinal> instruction() const {
    return pattern->author == Author::Instruction ? std::optional(when.instruction()) : std::nullopt;
  }
};

// A set of bytes within one span of a memory.
class ByteMarks {
 public:
  explicit ByteMarks(Span range = {}, bool full = false) : range_(range) { set_.reset(range.end - range.begin, full); }

  void insert(Span bytes) {
    if (const Span part = local(bytes); part.begin < part.end) set_.insert(part.begin, part.end);
  }
  void erase(Span bytes) {
    if (const Span part = local(bytes); part.begin < part.end) set_.erase(part.begin, part.end);
  }
  bool any(Span bytes) const {
    const Span part = local(bytes);
    return part.begin < part.end && set_.any(part.begin, part.end);
  }
  template <class Visit>
  void for_each_run(Span bytes, Visit&& visit) const {
    const Span part = local(bytes);
    if (part.begin >= part.end) return;
    set_.for_each_run(part.begin, part.end,
                      [&](int64_t begin, int64_t end) { visit(Span{range_.begin + begin, range_.begin + end}); });
  }

 private:
  Span local(Span bytes) const {
    return {std::max(bytes.begin, range_.begin) - range_.begin, std::min(bytes.end, range_.end) - range_.begin};
  }

  Span range_;
  ByteSet set_;
};

struct ByteStates {
  ByteMarks undefined;
  // The host copied them in and no launch so far needs them, so the trace lacks their values.
  ByteMarks unrecorded;
};

// Every write of a trace, so that "who wrote this" and "is this initialised" need no replay.
class WriteLog {
 public:
  // In the order of time. The pattern's access is where the write went.
  void add(Memory memory, When when, const WritePattern& pattern);

  // Those after `from`, up to and including `to`.
  std::span<const Write> between(Memory memory, When from, When to) const;
  // The last at or before `when`, and the first after it. Null if there is none.
  const Write* last(const Place& place, When when) const;
  const Write* next(const Place& place, When when) const;
  ByteStates states(const Place& place, When when) const;

 private:
  struct PatternOrder {
    bool operator()(const WritePattern& one, const WritePattern& other) const;
  };

  std::span<const Write> all(Memory memory) const;
  std::span<const Write> until(Memory memory, When when) const;

  std::set<WritePattern, PatternOrder> patterns_;
  std::map<Memory, std::vector<Write>> writes_;
};

}  // namespace ascemu::debug
