#pragma once

#include "isa/model/insn/reorder/proposals.h"

// Sorted data is a list of records, in descending order of score; equal scores keep their order. A record has its
// score at the start and a uint32_t index in its second half.

namespace ascemu {

inline constexpr int64_t kRecordBytes = 8;
inline constexpr int64_t kRecordIndexOffset = 4;

// Each repeat sorts 32 scores and their indices into records.
struct VSort {
  static constexpr const char* kName = "vbitsort";
  static constexpr int64_t kRecords = 32;
  DType type = DType::F32;
  Ref dst;
  Ref scores;
  Ref indices;
  int32_t repeat = 1;

  static Pipe pipe() { return Pipe::V; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("type", self.type);
    visit("dst", self.dst);
    visit("scores", self.scores);
    visit("indices", self.indices);
    visit("repeat", self.repeat);
  }
};

// Merges two to four sorted lists, and leaves how many records each gave in spr::kMergeSortCounts.
struct VMerge {
  static constexpr const char* kName = "vmrgsort4";
  static constexpr uint32_t kLists = 4;
  struct Counts {
    uint16_t of[kLists] = {};
    int64_t total() const { return int64_t{of[0]} + of[1] + of[2] + of[3]; }
  };

  DType type = DType::F32;
  Ref dst;
  Ref lists[kLists];
  uint16_t lengths[kLists] = {};
  // One bit for each list in use.
  uint16_t valid = 0xf;
  bool stop_when_exhausted = false;
  // Each further repeat moves every operand on by the length of all four lists.
  uint8_t repeat = 1;
  // The records are region proposals.
  bool proposals = false;

  int64_t record_bytes() const { return proposals ? kProposalFields * bytes_of(type) : kRecordBytes; }
  int64_t score_offset() const { return proposals ? kProposalScore * bytes_of(type) : 0; }
  Counts offered() const;
  Counts taken(const MemoryView& memory) const;
  // Only four adjacent lists of one length can repeat.
  uint32_t repeats() const;

  static Pipe pipe() { return Pipe::V; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void refine(Footprint& footprint, const MemoryView& memory) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("type", self.type);
    visit("dst", self.dst);
    visit("lists", self.lists);
    visit("lengths", self.lengths);
    visit("valid", self.valid);
    visit("stop_when_exhausted", self.stop_when_exhausted);
    visit("proposals", self.proposals);
    visit("repeat", self.repeat);
  }
};

}  // namespace ascemu
