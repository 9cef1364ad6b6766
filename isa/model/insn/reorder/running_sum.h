#pragma once

#include "isa/model/insn/kind.h"

namespace ascemu {

// Stands for the library's CumSum, which takes an instruction for each step: every element of a dense matrix becomes
// the sum of itself and those before it, in its row or in its column. Sums are kept as floats.
struct RunningSum {
  static constexpr const char* kName = "running_sum";
  DType type = DType::F32;
  bool along_rows = true;
  bool saturate = false;
  Ref dst;
  Ref src;
  uint32_t rows = 0;
  uint32_t columns = 0;

  // How many sums run side by side, and how long each is.
  uint32_t lines() const { return along_rows ? rows : columns; }
  uint32_t steps() const { return along_rows ? columns : rows; }
  int64_t row_bytes() const { return int64_t{columns} * bytes_of(type); }

  static Pipe pipe() { return Pipe::V; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("type", self.type);
    visit("along_rows", self.along_rows);
    visit("saturate", self.saturate);
    visit("dst", self.dst);
    visit("src", self.src);
    visit("rows", self.rows);
    visit("columns", self.columns);
  }
};

}  // namespace ascemu
