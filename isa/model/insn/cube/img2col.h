#pragma once

#include "isa/model/insn/cube/fractals.h"

namespace ascemu {

// A filter's walk along the height or the width of a feature map.
struct FilterAxis {
  uint16_t size = 0;
  uint8_t pad_before = 0;
  uint8_t pad_after = 0;
  uint16_t taps = 1;
  uint8_t stride = 1;
  uint8_t dilation = 1;
  // The first place is this far into the padded map.
  uint8_t phase = 0;

  // How many places the filter takes.
  int64_t positions() const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("size", self.size);
    visit("pad_before", self.pad_before);
    visit("pad_after", self.pad_after);
    visit("taps", self.taps);
    visit("stride", self.stride);
    visit("dilation", self.dilation);
    visit("phase", self.phase);
  }
};

// The rows or the columns that a load takes from the unfolded matrix.
struct MatrixWindow {
  uint32_t start = 0;
  uint16_t extent = 0;
  // Repeats are laid one after another, each padded to whole fractals. Their stride is in fractals.
  uint8_t repeat = 1;
  uint16_t repeat_stride = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("start", self.start);
    visit("extent", self.extent);
    visit("repeat", self.repeat);
    visit("repeat_stride", self.repeat_stride);
  }
};

// Unfolds a feature map in L1 (C1HWC0) into a matrix with a row for each place of the filter and a column for each
// (C1, tap, C0), and loads a window of it. Whole fractals are written; what the map does not supply is `padding`.
struct Img2Col {
  static constexpr const char* kName = "load_3d";
  Ref dst;
  Ref src;
  DType type = DType::F16;
  FractalOrder left_order = FractalOrder::Zz;
  // Rows of the window run along k. Loads to L0B always do.
  bool transpose = false;
  uint32_t channels = 0;
  FilterAxis height{};
  FilterAxis width{};
  MatrixWindow rows{};
  MatrixWindow columns{};
  uint32_t padding = 0;
  // Reads wrap round to the start of L1 here, unless it is 0.
  uint32_t boundary = 0;
  // In fractals of dst: from one line of fractals to the next, and along k. With 0, they are packed.
  uint16_t dst_line_stride = 0;
  uint16_t dst_depth_stride = 0;

  // `count` pixels, `stride` bytes apart in L1, give `bytes` each to consecutive rows of the window.
  struct Run {
    Ref from;
    int64_t stride;
    uint32_t bytes;
    uint32_t count;
    uint32_t row;
    uint32_t column_byte;
  };
  class RunVisitor {
   public:
    virtual void operator()(const Run& run) = 0;

   protected:
    ~RunVisitor() = default;
  };
  template <class Visit>
  void for_each_run(Visit visit) const {
    struct Adapter final : RunVisitor {
      explicit Adapter(Visit& target) : target(target) {}
      void operator()(const Run& run) override { target(run); }
      Visit& target;
    } adapter(visit);
    visit_runs(adapter);
  }

  bool empty() const;
  // The window in fractals of 16 rows by 32 bytes, and the same after any transposition.
  uint32_t row_tiles() const { return rows.repeat * ceil_div(uint32_t{rows.extent}, kFractalRows); }
  uint32_t column_tiles() const { return columns.repeat * ceil_div(uint32_t{columns.extent}, line_elements(type)); }
  uint32_t line_tiles() const;
  uint32_t depth_tiles() const;
  Fractals target() const;

  static Pipe pipe() { return Pipe::MTE1; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("dst", self.dst);
    visit("src", self.src);
    visit("type", self.type);
    visit("left_order", self.left_order);
    visit("transpose", self.transpose);
    visit("channels", self.channels);
    visit("height", self.height);
    visit("width", self.width);
    visit("rows", self.rows);
    visit("columns", self.columns);
    visit("padding", self.padding);
    visit("boundary", self.boundary);
    visit("dst_line_stride", self.dst_line_stride);
    visit("dst_depth_stride", self.dst_depth_stride);
  }

 private:
  void visit_runs(RunVisitor& visit) const;
};

}  // namespace ascemu
