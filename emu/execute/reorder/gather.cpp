#include "isa/insn/reorder/gather.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "emu/core/define_shape.h"
#include "emu/execute/reorder/kernels.h"
#include "isa/insn/vector/lanes.h"
#include "isa/insn/vector/spr.h"

namespace ascemu {
namespace {

template <class T>
void broadcast_blocks(const VBroadcast& insn, Unit& unit) {
  const T* src = unit.at<T>(insn.src);
  for (uint32_t i = 0; i < insn.elements(); ++i) {
    std::fill_n(unit.at<T>(insn.block_of(i)), kBlockBytes / sizeof(T), T{src[i]});
  }
}

template <size_t kBytes, bool kScatters = false>
void gather_items(const VGather& insn, Unit& unit) {
  const Lanes lanes = insn.lanes();
  const LaneOperand dst = insn.dst_lanes(), offset_lanes = insn.offset_lanes();
  // The offsets that were checked are the ones to use, even if dst overwrites them.
  const uint32_t* given = unit.at<uint32_t>(insn.offsets);
  const std::vector<uint32_t> offsets(given, given + lanes.end());
  std::byte* ub = unit.at(raw_ref(insn.src.space, 0));
  const uint32_t base = insn.address_of(0);
  lanes.for_each_run({dst, offset_lanes}, [&](uint32_t repeat, uint32_t lane, uint32_t count) {
    std::byte* to = unit.at(dst.ref(repeat, lane));
    const uint32_t* run = offsets.data() + size_t{repeat} * lanes.width() + lane;
    for (uint32_t i = 0; i < count; ++i) {
      kScatters ? std::memmove(ub + (base + run[i]), to + i * kBytes, kBytes)
                : std::memmove(to + i * kBytes, ub + (base + run[i]), kBytes);
    }
  });
}

// Calls `act` with a value of the unsigned type as wide as `type`.
template <class Act>
void with_item_of(DType type, Act act) {
  const uint32_t bytes = bytes_of(type);
  bytes == 1 ? act(uint8_t{0}) : bytes == 2 ? act(uint16_t{0}) : bytes == 4 ? act(uint32_t{0}) : act(uint64_t{0});
}

}  // namespace

void execute(const VBroadcast& insn, Unit& unit) {
  with_item_of(insn.type, [&]<class T>(T) { broadcast_blocks<T>(insn, unit); });
}

void execute(const VGather& insn, Unit& unit) {
  if (insn.blocks) return gather_items<kBlockBytes>(insn, unit);
  with_item_of(insn.type, [&](auto item) { gather_items<sizeof item>(insn, unit); });
}

void execute(const VScatter& insn, Unit& unit) {
  with_item_of(insn.type, [&](auto item) { gather_items<sizeof item, true>(insn.inverse(), unit); });
}

void execute(const VCompress& insn, Unit& unit) {
  const uint32_t bytes = bytes_of(insn.type), per_block = kBlockBytes / bytes;
  const int64_t total = insn.count_chosen(unit);
  std::byte staged[kRepeatBytes] = {}, packed[kRepeatBytes + kVectorSlack];
  int64_t done = 0;
  for (uint32_t repeat = 0; repeat < insn.repeat && done < total; ++repeat) {
    for (uint32_t first = 0; first < insn.elements; first += VCompress::kChunk) {
      const std::byte* elements = unit.at(insn.element_at(repeat, first));
      if (insn.src.block_stride != 1) {
        for (uint32_t i = 0; i < std::min(VCompress::kChunk, insn.elements - first); i += per_block) {
          std::memcpy(staged + i * bytes, unit.at(insn.element_at(repeat, first + i)), kBlockBytes);
        }
        elements = staged;
      }
      const uint64_t bits = insn.chosen(unit, repeat, first);
      pack_chosen(bytes, elements, bits, packed);
      // dst may have overwritten the selector by now.
      const int64_t count = std::min<int64_t>(std::popcount(bits), total - done);
      std::memcpy(unit.at(insn.dst + done * bytes), packed, count * bytes);
      done += count;
    }
  }
  std::memcpy(unit.at(spr::kGatherMaskCount), &total, sizeof total);
}

ASCEMU_DEFINE_SHAPE(VBroadcast);
ASCEMU_DEFINE_SHAPE(VGather);
ASCEMU_DEFINE_SHAPE(VScatter);
ASCEMU_DEFINE_SHAPE(VCompress);

}  // namespace ascemu
