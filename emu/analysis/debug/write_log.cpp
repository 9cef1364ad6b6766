#include "emu/analysis/debug/write_log.h"

#include <algorithm>

namespace ascemu::debug {
namespace {

Access access_of(const Write& write) {
  Access access = write.pattern->access;
  access.at.offset = write.offset;
  return access;
}

template <class Iterator>
const Write* first_touching(const Iterator& from, const Iterator& to, Span bytes) {
  const auto found = std::find_if(from, to, [bytes](const Write& write) {
    return write.hull().meets(bytes) && write.pattern->author != Author::Recording && write.touches(bytes);
  });
  return found == to ? nullptr : &*found;
}

}  // namespace

bool Write::touches(Span bytes) const {
  if (!hull().meets(bytes)) return false;
  if (pattern->access.rank == 0) return true;
  Access wanted;
  wanted.at = raw_ref(pattern->access.at.space, bytes.begin);
  wanted.bytes = wanted.span = bytes.end - bytes.begin;
  return check::shared_bytes(access_of(*this), wanted).has_value();
}

bool WriteLog::PatternOrder::operator()(const WritePattern& one, const WritePattern& other) const {
  const auto key = [](const WritePattern& it) {
    const Dim* dims = it.access.dims;
    return std::tie(it.site, it.access.bytes, it.author, it.type, dims[0].count, dims[0].stride, dims[1].count,
                    dims[1].stride, dims[2].count, dims[2].stride, it.poison);
  };
  return key(one) < key(other);
}

void WriteLog::add(Memory memory, When when, const WritePattern& pattern) {
  writes_[memory].push_back({when, &*patterns_.insert(pattern).first, pattern.access.begin()});
}

std::span<const Write> WriteLog::all(Memory memory) const {
  const auto found = writes_.find(memory);
  return found == writes_.end() ? std::span<const Write>() : found->second;
}

std::span<const Write> WriteLog::until(Memory memory, When when) const {
  const std::span<const Write> writes = all(memory);
  return {writes.begin(), std::partition_point(writes.begin(), writes.end(),
                                               [when](const Write& write) { return write.when.tick <= when.tick; })};
}

std::span<const Write> WriteLog::between(Memory memory, When from, When to) const {
  return until(memory, to).subspan(until(memory, from).size());
}

const Write* WriteLog::last(const Place& place, When when) const {
  const std::span<const Write> writes = until(place.memory, when);
  return first_touching(writes.rbegin(), writes.rend(), place.bytes);
}

const Write* WriteLog::next(const Place& place, When when) const {
  const std::span<const Write> writes = between(place.memory, when, {UINT32_MAX});
  return first_touching(writes.begin(), writes.end(), place.bytes);
}

// Goes back in time until the last write of every byte is known.
ByteStates WriteLog::states(const Place& place, When when) const {
  ByteStates states{ByteMarks(place.bytes), ByteMarks(place.bytes)};
  ByteMarks open(place.bytes, true);
  ByteMarks recorded(place.bytes);
  const std::span<const Write> writes = until(place.memory, when);
  for (auto write = writes.rbegin(); write != writes.rend(); ++write) {
    const Span hull = write->hull();
    if (!hull.meets(place.bytes) || !open.any(hull)) continue;
    if (write->pattern->author == Author::Recording) {
      recorded.insert(hull);
      continue;
    }
    for (const auto& [begin, end] : write->pattern->poison) {
      open.for_each_run({write->offset + begin, write->offset + end}, [&](Span run) { states.undefined.insert(run); });
    }
    if (write->pattern->author == Author::HostCopy) {
      open.for_each_run(hull, [&](Span run) {
        states.unrecorded.insert(run);
        recorded.for_each_run(run, [&](Span known) { states.unrecorded.erase(known); });
      });
    }
    access_of(*write).for_each_run([&open](int64_t begin, int64_t end) { open.erase({begin, end}); });
    if (!open.any(place.bytes)) break;
  }
  return states;
}

}  // namespace ascemu::debug
