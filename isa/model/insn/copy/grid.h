#pragma once

#include "isa/model/insn/kind.h"

namespace ascemu {

// One dimension of a GridCopy, in elements.
struct GridAxis {
  uint32_t size = 1;
  uint8_t pad_before = 0;
  uint8_t pad_after = 0;
  uint32_t dst_stride = 0;
  uint64_t src_stride = 0;

  uint32_t padded_size() const { return pad_before + size + pad_after; }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("size", self.size);
    visit("pad_before", self.pad_before);
    visit("pad_after", self.pad_after);
    visit("dst_stride", self.dst_stride);
    visit("src_stride", self.src_stride);
  }
};

// Moves elements from GM to UB along up to five dimensions, innermost first, each with padding at both ends.
struct GridCopy {
  static constexpr const char* kName = "nddma_out_to_ub";
  static constexpr uint32_t kRank = 5;

  Ref dst;
  Ref src;
  uint8_t element_bytes = 1;
  GridAxis axes[kRank]{};
  // Padding repeats the nearest element, or else `pad_value`.
  bool nearest = false;
  uint64_t pad_value = 0;

  bool empty() const;

  // Calls visit(to, from, bytes) for each run; `from` is null for one element of `pad_value`.
  template <class Visit>
  void for_each_run(Visit&& visit) const {
    if (!empty()) walk(kRank - 1, dst, src, false, visit);
  }

  static Pipe pipe() { return Pipe::MTE2; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("dst", self.dst);
    visit("src", self.src);
    visit("element_bytes", self.element_bytes);
    visit("axes", self.axes);
    visit("nearest", self.nearest);
    visit("pad_value", self.pad_value);
  }

 private:
  template <class Visit>
  void walk(uint32_t level, const Ref& to, const Ref& from, bool padding, Visit& visit) const {
    const GridAxis& axis = axes[level];
    for (int64_t i = 0; i < axis.padded_size(); ++i) {
      const int64_t wanted = i - axis.pad_before;
      const int64_t place = wanted < 0 ? 0 : wanted < axis.size ? wanted : axis.size - 1;
      const bool constant = padding || (place != wanted && !nearest);
      const Ref inner_to = to + i * axis.dst_stride * element_bytes;
      const Ref inner_from = from + static_cast<int64_t>(place * axis.src_stride * element_bytes);
      if (level != 0) {
        walk(level - 1, inner_to, inner_from, constant, visit);
        continue;
      }
      const int64_t run = wanted == 0 && !constant && axis.src_stride == 1 && axis.dst_stride == 1 ? axis.size : 1;
      visit(inner_to, constant ? nullptr : &inner_from, run * element_bytes);
      i += run - 1;
    }
  }
};

}  // namespace ascemu
