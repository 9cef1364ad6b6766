#include "isa/insn/reorder/sort.h"

#include <numeric>

#include "isa/chip/reorder_table.h"
#include "isa/insn/flow.h"
#include "isa/insn/reorder/sort_order.h"
#include "isa/insn/rules.h"
#include "isa/insn/vector/operands.h"
#include "isa/insn/vector/spr.h"

namespace ascemu {
namespace {

constexpr const char* kMergeListNames[VMerge::kLists] = {"src1", "src2", "src3", "src4"};

}  // namespace

void VSort::check(Rules& rules) const {
  rules.type("the type", type, kReorderTables[rules.generation().arch].sort);
  rules.range("the repeat count", repeat, 0, kMaxRepeat);
  rules.operand("dst", dst, {Space::UB});
  rules.operand("the scores", scores, {Space::UB});
  rules.operand("the indices", indices, {Space::UB});
}

void VSort::touch(Footprint& footprint) const {
  if (repeat == 0) return footprint.add(Use::Skipped, "dst", dst, 1);
  footprint.add(Use::Read, "the scores", scores, repeat * kRecords * bytes_of(type));
  footprint.add(Use::Read, "the indices", indices, repeat * kRecords * 4);
  footprint.add(Use::Write, "dst", dst, repeat * kRecords * kRecordBytes);
}

void VSort::flow(Flow& flow) const {
  const int64_t bytes = bytes_of(type);
  for (int64_t first = 0; first < repeat * kRecords; first += kRecords) {
    const Ref to = dst + first * kRecordBytes, from = scores + first * bytes;
    flow.mix(to, kRecords * kRecordBytes, from, kRecords * bytes);
    const auto key = [&](int64_t record) { return sort_key(type, flow.memory().at(from + record * bytes)); };
    int64_t order[kRecords];
    std::iota(order, order + kRecords, 0);
    std::stable_sort(order, order + kRecords, [&](int64_t a, int64_t b) { return key(a) > key(b); });
    for (int64_t place = 0; place < kRecords; ++place) {
      flow.copy(to + (place * kRecordBytes + kRecordIndexOffset), indices + (first + order[place]) * 4, 4);
    }
  }
}

VMerge::Counts VMerge::offered() const {
  Counts counts;
  for (uint32_t list = 0; list < kLists; ++list) counts.of[list] = (valid >> list & 1) != 0 ? lengths[list] : 0;
  return counts;
}

VMerge::Counts VMerge::taken(const MemoryView& memory) const {
  Counts counts = offered();
  if (!stop_when_exhausted) return counts;
  const auto rank = [&](uint32_t list, int64_t record) {
    return int64_t{sort_key(type, memory.at(lists[list] + record * kRecordBytes))} * kLists - list;
  };
  // The list that ends highest runs out first.
  int64_t last = INT64_MIN;
  for (uint32_t list = 0; list < kLists; ++list) {
    if (counts.of[list] != 0) last = std::max(last, rank(list, counts.of[list] - 1));
  }
  for (uint32_t list = 0; list < kLists; ++list) {
    while (counts.of[list] != 0 && rank(list, counts.of[list] - 1) < last) --counts.of[list];
  }
  return counts;
}

uint32_t VMerge::repeats() const {
  bool regular = valid == 0xf && !stop_when_exhausted;
  for (uint32_t list = 1; regular && list < kLists; ++list) {
    regular = lengths[list] == lengths[0] && lists[list].offset == (lists[list - 1] + lengths[0] * kRecordBytes).offset;
  }
  return regular ? repeat : std::min<uint32_t>(repeat, 1);
}

void VMerge::check(Rules& rules) const {
  constexpr int64_t kMaxLength = 4095;
  rules.type("the type", type, kReorderTables[rules.generation().arch].sort);
  if (valid != 0x3 && valid != 0x7 && valid != 0xf) {
    Rules::fail(FindingKind::BadOperand, format_text("validBit is %u, but must be 3, 7 or 15", valid),
                "merge the first two, three or four lists; copy a single one");
  }
  rules.operand("dst", dst, {Space::UB});
  const Counts counts = offered();
  for (uint32_t list = 0; list < kLists; ++list) {
    rules.range("an entry of elementLengths", counts.of[list], 0, kMaxLength);
    if (counts.of[list] != 0) rules.operand(kMergeListNames[list], lists[list], {Space::UB}, kRecordBytes);
  }
  if (repeats() != repeat) {
    rules.warn(FindingKind::BadOperand, format_text("repeatTimes is %u, but these lists are merged only once", repeat),
               "repeat only over four adjacent lists of one length, without ifExhaustedSuspension");
  }
}

void VMerge::touch(Footprint& footprint) const {
  if (repeat == 0) return footprint.add(Use::Skipped, "dst", dst, 1);
  const Counts counts = offered();
  const int64_t bytes = counts.total() * kRecordBytes;
  for (uint32_t list = 0; list < kLists; ++list) {
    footprint.add(Use::Read, kMergeListNames[list], lists[list], counts.of[list] * kRecordBytes, {{repeats(), bytes}});
  }
  footprint.add(stop_when_exhausted ? Use::ReachWrite : Use::Write, "dst", dst, repeats() * bytes);
  footprint.add(Use::Write, "the result register", spr::kMergeSortCounts, sizeof(Counts));
}

void VMerge::refine(Footprint& footprint, const MemoryView& memory) const {
  if (stop_when_exhausted && repeat != 0) footprint.add(Use::Write, "dst", dst, taken(memory).total() * kRecordBytes);
}

void VMerge::flow(Flow& flow) const {
  if (repeat == 0) return;
  const Counts counts = taken(flow.memory());
  const int64_t bytes = counts.total() * kRecordBytes;
  const Ref ub = raw_ref(Space::UB, 0);
  for (int64_t skip = 0; skip < repeats() * bytes; skip += bytes) {
    int64_t done = 0;
    bool order_known = true;
    for_each_merged(*this, counts, flow.memory(), skip, [&](const std::byte* record) {
      const Ref from = ub + (record - flow.memory().at(ub));
      if (order_known && flow.any_undefined(from, bytes_of(type))) {
        order_known = false;
        flow.mix(dst + skip, bytes, from, bytes_of(type));
        if (stop_when_exhausted) flow.mix(spr::kMergeSortCounts, sizeof(Counts), from, bytes_of(type));
      }
      if (order_known) flow.copy(dst + (skip + done), from, kRecordBytes);
      done += kRecordBytes;
    });
  }
}

}  // namespace ascemu
