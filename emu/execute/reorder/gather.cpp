#include "isa/model/insn/reorder/gather.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "emu/execute/define_kind.h"
#include "emu/execute/reorder/kernels.h"
#include "isa/model/insn/vector/lanes.h"
#include "isa/model/insn/vector/spr.h"

namespace ascemu {
namespace {

template <class T>
void broadcast_blocks(const VBroadcast& insn, ExecContext& context) {
  const T* src = context.at<T>(insn.src);
  for (uint32_t first = 0; first < insn.elements(); first += kBlocksPerRepeat) {
    // A repeat has read its elements before it overwrites them.
    T elements[kBlocksPerRepeat];
    std::copy_n(src + first, kBlocksPerRepeat, elements);
    for (uint32_t i = 0; i < kBlocksPerRepeat; ++i) {
      std::fill_n(context.at<T>(insn.block_of(first + i)), kBlockBytes / sizeof(T), elements[i]);
    }
  }
}

template <size_t kBytes, bool kScatters = false>
void gather_items(const VGather& insn, ExecContext& context) {
  const Lanes lanes = insn.lanes();
  const LaneOperand dst = insn.dst_lanes(), offset_lanes = insn.offset_lanes();
  // The offsets that were checked are the ones to use, even if dst overwrites them.
  const uint32_t* given = context.at<uint32_t>(insn.offsets);
  const std::vector<uint32_t> offsets(given, given + lanes.end());
  std::byte* ub = context.at(raw_ref(insn.src.space, 0));
  const uint32_t base = insn.address_of(0);
  lanes.for_each_run({dst, offset_lanes}, [&](uint32_t repeat, uint32_t lane, uint32_t count) {
    std::byte* to = context.at(dst.ref(repeat, lane));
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

void execute(const VBroadcast& insn, ExecContext& context) {
  with_item_of(insn.type, [&]<class T>(T) { broadcast_blocks<T>(insn, context); });
}

void execute(const VGather& insn, ExecContext& context) {
  if (insn.blocks) return gather_items<kBlockBytes>(insn, context);
  with_item_of(insn.type, [&](auto item) { gather_items<sizeof item>(insn, context); });
}

void execute(const VScatter& insn, ExecContext& context) {
  with_item_of(insn.type, [&](auto item) { gather_items<sizeof item, true>(insn.inverse(), context); });
}

void execute(const VCompress& insn, ExecContext& context) {
  const uint32_t bytes = bytes_of(insn.type), per_block = kBlockBytes / bytes;
  const int64_t total = insn.count_chosen(context);
  std::byte staged[kRepeatBytes] = {}, packed[kRepeatBytes + kVectorSlack];
  int64_t done = 0;
  for (uint32_t repeat = 0; repeat < insn.repeat && done < total; ++repeat) {
    for (uint32_t first = 0; first < insn.elements; first += VCompress::kChunk) {
      const std::byte* elements = context.at(insn.element_at(repeat, first));
      if (insn.src.block_stride != 1) {
        for (uint32_t i = 0; i < std::min(VCompress::kChunk, insn.elements - first); i += per_block) {
          std::memcpy(staged + i * bytes, context.at(insn.element_at(repeat, first + i)), kBlockBytes);
        }
        elements = staged;
      }
      const uint64_t bits = insn.chosen(context, repeat, first);
      pack_chosen(bytes, elements, bits, packed);
      // dst may have overwritten the selector by now.
      const int64_t count = std::min<int64_t>(std::popcount(bits), total - done);
      std::memcpy(context.at(insn.dst + done * bytes), packed, count * bytes);
      done += count;
    }
  }
  std::memcpy(context.at(spr::kGatherMaskCount), &total, sizeof total);
}

ASCEMU_DEFINE_KIND(VBroadcast);
ASCEMU_DEFINE_KIND(VGather);
ASCEMU_DEFINE_KIND(VScatter);
ASCEMU_DEFINE_KIND(VCompress);

}  // namespace ascemu
