#pragma once

#include "isa/model/insn/cube/fractals.h"

namespace ascemu {

// What a quantisation parameter is. Half: a factor. Word: 64 bits with a float factor, a shift, an offset and a sign.
ASCEMU_ENUM(SumFactor, None, Half, Word)

// One side of a SumsCopy, whose rows have 16 elements. Pitches are in bytes.
struct SumRows {
  Ref at;
  DType type = DType::F32;
  uint16_t row_pitch = 0;
  uint16_t unit_pitch = 0;
  uint32_t burst_pitch = 0;

  uint32_t row_bytes() const { return kStripColumns * bytes_of(type); }
  Ref row(int64_t burst, int64_t unit, int64_t row) const {
    return at + (burst * burst_pitch + unit * unit_pitch + row * row_pitch);
  }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("at", self.at);
    visit("type", self.type);
    visit("row_pitch", self.row_pitch);
    visit("unit_pitch", self.unit_pitch);
    visit("burst_pitch", self.burst_pitch);
  }
};

// The vector unit of a chip with no Fixpipe moves rows between L0C and UB. A unit is a fractal, or its first row.
struct SumsCopy {
  static constexpr const char* kName = "copy_sums";
  SumRows dst;
  SumRows src;
  uint16_t bursts = 1;
  uint16_t units = 0;
  uint8_t rows = kFractalRows;
  bool relu = false;
  SumFactor factor = SumFactor::None;
  uint64_t parameter = 0;
  // In place of `parameter`, `table` holds one for each column of each burst.
  bool per_column = false;
  Ref table;

  bool empty() const { return bursts == 0 || units == 0; }
  uint32_t parameter_bytes() const { return factor == SumFactor::Half ? 2 : 8; }
  Ref parameters_of(int64_t burst) const { return table + burst * kStripColumns * parameter_bytes(); }

  static Pipe pipe() { return Pipe::V; }
  const char* mnemonic() const;
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("dst", self.dst);
    visit("src", self.src);
    visit("bursts", self.bursts);
    visit("units", self.units);
    visit("rows", self.rows);
    visit("relu", self.relu);
    visit("factor", self.factor);
    visit("parameter", self.parameter);
    visit("per_column", self.per_column);
    visit("table", self.table);
  }
};

}  // namespace ascemu
