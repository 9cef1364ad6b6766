#include "isa/model/insn/reorder/gather.h"

#include <algorithm>
#include <cstring>

#include "isa/model/chip/reorder_table.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"
#include "isa/model/insn/vector/lanes.h"
#include "isa/model/insn/vector/spr.h"

namespace ascemu {
namespace {

constexpr uint32_t kLargestUbBytes = [] {
  uint32_t bytes = 0;
  for (const Generation* generation : kGenerations) bytes = std::max(bytes, generation->bytes[Space::UB]);
  return bytes;
}();

int64_t reach_end(const Ref& ref) { return ref.buffer_end != 0 ? ref.buffer_end : kLargestUbBytes; }

void check_gather_type(Rules& rules, DType type) {
  rules.type("the type", type, kReorderTables[rules.generation().arch].gather);
}

Ref moved_to(Ref ref, int64_t offset) {
  ref.offset = offset;
  return ref;
}

// Calls visit(repeat, lane, offsets, count) for each run of a gather's active lanes.
template <class Visit>
void for_each_offset_run(const VGather& gather, const MemoryView& memory, Visit&& visit) {
  const LaneOperand offsets = gather.offset_lanes();
  gather.lanes().for_each_run({gather.dst_lanes(), offsets}, [&](uint32_t repeat, uint32_t lane, uint32_t count) {
    visit(repeat, lane, reinterpret_cast<const uint32_t*>(memory.at(offsets.ref(repeat, lane))), count);
  });
}

// Adds the marked items as few accesses: equally long and equally spaced runs make one.
void add_marked_items(Footprint& footprint, Use use, const Ref& first, int64_t item_bytes,
                      const std::vector<uint8_t>& marks) {
  const uint8_t* const begin = marks.data();
  const int64_t size = static_cast<int64_t>(marks.size());
  const auto find = [&](int64_t from, int mark) {
    const void* found = std::memchr(begin + from, mark, size - from);
    return found != nullptr ? static_cast<const uint8_t*>(found) - begin : size;
  };
  int64_t start = 0, length = 0;
  Dim dim{0, 0};
  const auto flush = [&] {
    footprint.add(use, use == Use::Read ? "src" : "dst", first + start * item_bytes, length * item_bytes,
                  {{dim.count, dim.stride * item_bytes}});
  };
  for (int64_t run = 0, end = 0; run < size; run = find(end, 1)) {
    end = find(run, 0);
    if (dim.count == 1) dim.stride = run - start;
    if (dim.count != 0 && end - run == length && run == start + dim.count * dim.stride) {
      ++dim.count;
      continue;
    }
    flush();
    start = run, length = end - run, dim = {1, 0};
  }
  flush();
}

// Adds the items that the offsets point at.
void add_indexed_items(Footprint& footprint, Use use, const VGather& gather, const MemoryView& memory) {
  const uint32_t item = gather.item_bytes();
  uint32_t least = UINT32_MAX, most = 0, all_bits = 0;
  for_each_offset_run(gather, memory, [&](uint32_t, uint32_t, const uint32_t* run, uint32_t count) {
    uint32_t low = least, high = most, bits = all_bits;
    for (uint32_t i = 0; i < count; ++i) {
      low = std::min(low, gather.address_of(run[i]));
      high = std::max(high, gather.address_of(run[i]));
      bits |= run[i];
    }
    least = low, most = high, all_bits = bits;
  });
  if (least > most) return;
  // The bounds check stops here.
  if (most >= kLargestUbBytes)
    return footprint.add(use, use == Use::Read ? "src plus an offset" : "dst plus an offset",
                         moved_to(gather.src, most), item);
  if (all_bits % item != 0) {
    Rules::fail(FindingKind::Misaligned, format_text("an offset is not a multiple of %u bytes", item),
                format_text("offsets count bytes: multiply each index by %u", item));
  }
  const int shift = __builtin_ctz(item);
  std::vector<uint8_t> marks(((most - least) >> shift) + 1);
  for_each_offset_run(gather, memory, [&](uint32_t, uint32_t, const uint32_t* run, uint32_t count) {
    uint8_t* const mark = marks.data();
    const uint32_t bias = gather.address_of(0) - least;
    for (uint32_t i = 0; i < count; ++i) mark[(run[i] + bias) >> shift] = 1;
  });
  add_marked_items(footprint, use, moved_to(gather.src, least), item, marks);
}

// Adds all that an offset from `base` can be meant to reach.
void add_reach(Footprint& footprint, Use use, const char* name, const Ref& base) {
  const int64_t begin = base.buffer_end != 0 ? base.buffer_begin : base.offset;
  footprint.add(use, name, moved_to(base, begin), reach_end(base) - begin);
}

}  // namespace

void VBroadcast::check(Rules& rules) const {
  check_gather_type(rules, type);
  rules.operand("dst", dst.at, {Space::UB});
  rules.operand("src", src, {Space::UB});
  // A single repeat has read its source before it writes, and shipping kernels rely on that.
  const int64_t later = src.offset + int64_t{kBlocksPerRepeat} * bytes_of(type);
  const int64_t end = src.offset + int64_t{elements()} * bytes_of(type);
  for (uint32_t i = 0; dst.at.space == src.space && dst.at.offset < end && i + kBlocksPerRepeat < elements(); ++i) {
    const int64_t unread = later + int64_t{i / kBlocksPerRepeat} * kBlocksPerRepeat * bytes_of(type);
    if (block_of(i).offset >= end || block_of(i).offset + kBlockBytes <= unread) continue;
    return rules.warn(FindingKind::BadOperand, "dst overwrites elements of src that a later repeat reads",
                      "give dst a buffer of its own");
  }
}

void VBroadcast::touch(Footprint& footprint) const {
  footprint.add(Use::Read, "src", src, int64_t{elements()} * bytes_of(type));
  Lanes(LaneMask::all(repeat), lanes_per_repeat(DType::U32)).touch(footprint, Use::Write, "dst", {dst, DType::U32});
}

void VBroadcast::flow(Flow& flow) const {
  const int64_t bytes = bytes_of(type);
  for (uint32_t i = 0; i < elements(); ++i) flow.mix(block_of(i), kBlockBytes, src + i * bytes, bytes);
}

Lanes VGather::lanes() const { return {mask, std::min(kRepeatBytes / item_bytes(), kMaskBits)}; }

LaneOperand VGather::dst_lanes() const {
  LaneOperand operand(dst, type);
  operand.bits = item_bytes() * 8;
  return operand;
}

LaneOperand VGather::offset_lanes() const { return {offsets, 32, int64_t{lanes().width()} * 4}; }

void VGather::check(Rules& rules) const {
  check_gather_type(rules, type);
  Lanes::check(mask, rules);
  rules.operand("dst", dst.at, {Space::UB});
  rules.operand("src with its base offset", src, {Space::UB}, item_bytes());
  rules.operand("the offsets", offsets, {Space::UB});
}

void VGather::touch(Footprint& footprint) const {
  const Lanes active = lanes();
  active.touch(footprint, Use::Read, "the offsets", offset_lanes());
  active.touch(footprint, Use::Write, "dst", dst_lanes());
  if (!active.empty()) add_reach(footprint, Use::ReachRead, "src", src);
}

void VGather::refine(Footprint& footprint, const MemoryView& memory) const {
  add_indexed_items(footprint, Use::Read, *this, memory);
}

void VGather::flow(Flow& flow) const {
  const int64_t item = item_bytes();
  for_each_offset_run(*this, flow.memory(), [&](uint32_t repeat, uint32_t lane, const uint32_t* run, uint32_t count) {
    const Ref to = dst_lanes().ref(repeat, lane);
    flow.lanes(to, item, offset_lanes().ref(repeat, lane), sizeof(uint32_t), count);
    for (uint32_t i = 0; i < count; ++i) flow.copy(to + i * item, moved_to(src, address_of(run[i])), item);
  });
}

void VScatter::check(Rules& rules) const {
  rules.type("the type", type, kReorderTables[rules.generation().arch].scatter);
  Lanes::check(mask, rules);
  rules.operand("dst with its base offset", dst, {Space::UB}, bytes_of(type));
  rules.operand("src", src.at, {Space::UB});
  rules.operand("the offsets", offsets, {Space::UB});
}

void VScatter::touch(Footprint& footprint) const {
  const VGather back = inverse();
  back.lanes().touch(footprint, Use::Read, "the offsets", back.offset_lanes());
  back.lanes().touch(footprint, Use::Read, "src", back.dst_lanes());
  if (!back.lanes().empty()) add_reach(footprint, Use::ReachWrite, "dst", dst);
}

void VScatter::refine(Footprint& footprint, const MemoryView& memory) const {
  add_indexed_items(footprint, Use::Write, inverse(), memory);
}

void VScatter::flow(Flow& flow) const {
  const VGather back = inverse();
  const int64_t item = bytes_of(type);
  for_each_offset_run(back, flow.memory(), [&](uint32_t repeat, uint32_t lane, const uint32_t* run, uint32_t count) {
    for (int64_t i = 0; i < count; ++i) {
      const Ref to = moved_to(dst, back.address_of(run[i]));
      flow.copy(to, back.dst_lanes().ref(repeat, lane) + i * item, item);
      flow.mix(to, item, back.offset_lanes().ref(repeat, lane) + i * 4, sizeof(uint32_t));
    }
  });
}

Ref VCompress::element_at(uint32_t in_repeat, uint32_t element) const {
  const int64_t byte = int64_t{element} * bytes_of(type);
  const int64_t block = int64_t{in_repeat} * src.repeat_stride + byte / kBlockBytes * src.block_stride;
  return src.at + (block * kBlockBytes + byte % kBlockBytes);
}

uint64_t VCompress::chosen(const MemoryView& memory, uint32_t in_repeat, uint32_t first) const {
  static constexpr EnumArray<CompressPattern, uint64_t> kNibbles{{0, 0x5, 0xa, 0x1, 0x2, 0x4, 0x8, 0xf}};
  uint64_t bits = kNibbles[pattern] * 0x1111111111111111;
  if (pattern == CompressPattern::Selector) std::memcpy(&bits, memory.at(selector_of(in_repeat) + first / 8), 8);
  return bits & low_bits(elements - first);
}

int64_t VCompress::count_chosen(const MemoryView& memory) const {
  const bool repeats_differ = pattern == CompressPattern::Selector && selector_stride != 0;
  int64_t count = 0;
  for (uint32_t i = 0; i < (repeats_differ ? repeat : std::min<uint32_t>(repeat, 1)); ++i) {
    for (uint32_t first = 0; first < elements; first += kChunk) count += __builtin_popcountll(chosen(memory, i, first));
  }
  return repeats_differ ? count : count * repeat;
}

void VCompress::check(Rules& rules) const {
  rules.type("the type", type, kReorderTables[rules.generation().arch].compress);
  rules.range("src1Pattern", index_of(pattern), 0, index_of(CompressPattern::All));
  rules.range("the number of elements in a repeat", elements, 0, rules.generation().bytes[Space::UB]);
  rules.operand("dst", dst, {Space::UB});
  rules.operand("src", src.at, {Space::UB});
  if (pattern == CompressPattern::Selector) rules.operand("the pattern", selector, {Space::UB});
}

void VCompress::touch(Footprint& footprint) const {
  footprint.add(Use::Write, "the result register", spr::kGatherMaskCount, sizeof(uint64_t));
  const uint32_t bytes = elements * bytes_of(type), blocks = bytes / kBlockBytes;
  if (repeat == 0 || bytes == 0) return footprint.add(Use::Skipped, "dst", dst, 1);
  const Dim down{repeat, int64_t{src.repeat_stride} * kBlockBytes};
  const Dim across{blocks, int64_t{src.block_stride} * kBlockBytes};
  footprint.add(Use::Read, "src", src.at, kBlockBytes, {across, down});
  footprint.add(Use::Read, "src", src.at + blocks * across.stride, bytes % kBlockBytes, {down});
  if (pattern == CompressPattern::Selector) {
    footprint.add(Use::Read, "the pattern", selector, ceil_div(elements, 8),
                  {{repeat, int64_t{selector_stride} * kBlockBytes}});
  }
  footprint.add(Use::ReachWrite, "dst", dst, std::min(int64_t{bytes} * repeat, reach_end(dst) - dst.offset));
}

void VCompress::refine(Footprint& footprint, const MemoryView& memory) const {
  footprint.add(Use::Write, "dst", dst, count_chosen(memory) * bytes_of(type));
}

void VCompress::flow(Flow& flow) const {
  const int64_t bytes = bytes_of(type), total = count_chosen(flow.memory());
  int64_t done = 0;
  for (uint32_t i = 0; i < repeat; ++i) {
    for (uint32_t first = 0; first < elements; first += kChunk) {
      const Ref bits = selector_of(i) + first / 8;
      const int64_t bits_bytes = ceil_div(std::min(kChunk, elements - first), 8);
      if (pattern == CompressPattern::Selector && flow.any_undefined(bits, bits_bytes)) {
        // From here on, nothing is known to be in its place.
        if (done < total) flow.mix(dst + done * bytes, (total - done) * bytes, bits, bits_bytes);
        return flow.mix(spr::kGatherMaskCount, sizeof(uint64_t), bits, bits_bytes);
      }
      for (uint64_t rest = chosen(flow.memory(), i, first); rest != 0; rest &= rest - 1) {
        flow.copy(dst + done++ * bytes, element_at(i, first + __builtin_ctzll(rest)), bytes);
      }
    }
  }
}

}  // namespace ascemu
