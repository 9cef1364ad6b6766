#include "isa/model/insn/reorder/sort.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "isa/model/chip/library_arch.h"
#include "isa/model/chip/reorder_table.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/reorder/sort_order.h"
#include "isa/model/insn/rules.h"
#include "isa/model/insn/vector/operands.h"
#include "isa/model/insn/vector/spr.h"

namespace ascemu {
namespace {

constexpr const char* kMergeListNames[VMerge::kLists] = {"src1", "src2", "src3", "src4"};

// One uninitialised score leaves the whole order unknown.
std::optional<Ref> undefined_score(const VMerge& merge, const Flow& flow, int64_t skip) {
  const VMerge::Counts counts = merge.offered();
  for (uint32_t list = 0; list < VMerge::kLists; ++list) {
    for (int64_t record = 0; record < counts.of[list]; ++record) {
      const Ref score = merge.lists[list] + (skip + record * merge.record_bytes() + merge.score_offset());
      if (flow.any_undefined(score, bytes_of(merge.type))) return score;
    }
  }
  return std::nullopt;
}

// Runs of ranks descend, and end in this mark.
constexpr int64_t kEndOfRun = INT64_MIN;

// It has no branch, since which run is next cannot be predicted. Returns the end of the new run.
int64_t* merge_two_runs(const int64_t* first, const int64_t* second, int64_t count, int64_t* merged) {
  for (; count > 0; --count) {
    const int64_t a = *first, b = *second;
    *merged++ = std::max(a, b);
    first += a > b ? 1 : 0;
    second += a > b ? 0 : 1;
  }
  *merged++ = kEndOfRun;
  return merged;
}

}  // namespace

std::vector<uint32_t> merged_order(const VMerge& merge, const VMerge::Counts& counts, const MemoryView& memory,
                                   int64_t skip) {
  // A rank is a record's key above its list and offset, which are inverted so that the earlier record wins a tie.
  constexpr int kOffsetBits = 24;
  const int64_t total = counts.total();
  std::vector<int64_t> ranks(2 * (total + VMerge::kLists));
  int64_t *runs[VMerge::kLists], *next = ranks.data();
  const std::byte* ub = memory.at(raw_ref(merge.lists[0].space, 0));
  for (uint32_t list = 0; list < VMerge::kLists; ++list) {
    runs[list] = next;
    auto offset = static_cast<uint32_t>((merge.lists[list] + skip).offset);
    for (uint32_t left = counts.of[list]; left > 0; --left, offset += merge.record_bytes()) {
      *next++ = sort_key(merge.type, ub + offset + merge.score_offset()) * (int64_t{1} << 32) +
                ~(list << kOffsetBits | offset);
    }
    *next++ = kEndOfRun;
  }
  int64_t* back = merge_two_runs(runs[0], runs[1], counts.of[0] + counts.of[1], next);
  merge_two_runs(runs[2], runs[3], counts.of[2] + counts.of[3], back);
  merge_two_runs(next, back, total, ranks.data());
  std::vector<uint32_t> order(total);
  for (int64_t i = 0; i < total; ++i) order[i] = ~ranks[i] & low_bits(kOffsetBits);
  return order;
}

void VSort::check(Rules& rules) const {
  rules.type("the type", type, kReorderTables[arch_for_types(rules.generation(), dst.space, scores.space)].sort);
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
    return int64_t{sort_key(type, memory.at(lists[list] + (record * record_bytes() + score_offset())))} * kLists - list;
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
    regular =
        lengths[list] == lengths[0] && lists[list].offset == (lists[list - 1] + lengths[0] * record_bytes()).offset;
  }
  return regular ? repeat : std::min<uint32_t>(repeat, 1);
}

void VMerge::check(Rules& rules) const {
  constexpr int64_t kMaxLength = 4095;
  const ReorderTable& table = kReorderTables[arch_for_types(rules.generation(), dst.space, lists[0].space)];
  rules.type("the type", type, proposals ? table.proposals : table.sort);
  if (valid != 0x3 && valid != 0x7 && valid != 0xf) {
    Rules::fail(FindingKind::BadOperand, format_text("validBit is %u, but must be 3, 7 or 15", valid),
                "merge the first two, three or four lists; copy a single one");
  }
  rules.operand("dst", dst, {Space::UB});
  const Counts counts = offered();
  for (uint32_t list = 0; list < kLists; ++list) {
    rules.range("an entry of elementLengths", counts.of[list], 0, kMaxLength);
    if (counts.of[list] != 0) rules.operand(kMergeListNames[list], lists[list], {Space::UB}, record_bytes());
  }
  if (repeats() != repeat) {
    rules.warn(FindingKind::BadOperand, format_text("repeatTimes is %u, but these lists are merged only once", repeat),
               "repeat only over four adjacent lists of one length, without ifExhaustedSuspension");
  }
}

void VMerge::touch(Footprint& footprint) const {
  if (repeat == 0) return footprint.add(Use::Skipped, "dst", dst, 1);
  const Counts counts = offered();
  const int64_t bytes = counts.total() * record_bytes();
  for (uint32_t list = 0; list < kLists; ++list) {
    footprint.add(Use::Read, kMergeListNames[list], lists[list], counts.of[list] * record_bytes(),
                  {{repeats(), bytes}});
  }
  footprint.add(stop_when_exhausted ? Use::ReachWrite : Use::Write, "dst", dst, repeats() * bytes);
  footprint.add(Use::Write, "the result register", spr::kMergeSortCounts, sizeof(Counts));
}

void VMerge::refine(Footprint& footprint, const MemoryView& memory) const {
  if (stop_when_exhausted && repeat != 0) footprint.add(Use::Write, "dst", dst, taken(memory).total() * record_bytes());
}

void VMerge::flow(Flow& flow) const {
  if (repeat == 0) return;
  const Counts counts = taken(flow.memory());
  const int64_t bytes = counts.total() * record_bytes();
  for (int64_t repeat_index = 0; repeat_index < repeats(); ++repeat_index) {
    const int64_t skip = repeat_index * bytes;
    Ref to = dst + skip;
    if (const std::optional<Ref> score = undefined_score(*this, flow, skip)) {
      flow.mix(to, bytes, *score, bytes_of(type));
      if (stop_when_exhausted) flow.mix(spr::kMergeSortCounts, sizeof(Counts), *score, bytes_of(type));
      continue;
    }
    for (const uint32_t record : merged_order(*this, counts, flow.memory(), skip)) {
      flow.copy(to, raw_ref(Space::UB, record), record_bytes());
      to = to + record_bytes();
    }
  }
}

}  // namespace ascemu
