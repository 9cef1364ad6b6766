#pragma once

#include "isa/model/insn/copy/atomic.h"

namespace ascemu {

inline constexpr uint32_t kMaxBursts = 4095;

// `count` runs of `bytes` source bytes. A pitch is the distance in bytes from the start of one run to the next.
struct Bursts {
  Ref dst;
  Ref src;
  uint32_t count = 1;
  uint32_t bytes = 0;
  uint64_t dst_pitch = 0;
  uint64_t src_pitch = 0;

  bool empty() const { return count == 0 || bytes == 0; }
  Ref dst_of(uint32_t burst) const { return dst + static_cast<int64_t>(burst * dst_pitch); }
  Ref src_of(uint32_t burst) const { return src + static_cast<int64_t>(burst * src_pitch); }

  Pipe pipe() const;
  void check(Rules& rules) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("dst", self.dst);
    visit("src", self.src);
    visit("count", self.count);
    visit("bytes", self.bytes);
    visit("dst_pitch", self.dst_pitch);
    visit("src_pitch", self.src_pitch);
  }
};

// Moves bytes unchanged along any path that the chip has.
struct BurstCopy : Bursts {
  static constexpr const char* kName = "copy";
  AtomicMode atomic{};

  const char* mnemonic() const;
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    Bursts::fields(self, visit);
    visit("atomic", self.atomic);
  }
};

// GM to UB or L1, with each run placed between padding and filled up to whole blocks. A run that has no padding is
// filled with its own first element, any other with the padding value.
struct PaddedCopy : Bursts {
  static constexpr const char* kName = "copy_gm_to_ubuf_align";
  uint8_t element_bytes = 1;
  uint32_t left_bytes = 0;
  uint32_t right_bytes = 0;
  uint32_t pad_value = 0;
  // False if the kernel never chose a padding value.
  bool pad_known = false;

  // The runs lie side by side, and only the last is filled up, with the padding value.
  bool compact = false;
  // Even a run with no padding is filled up with the padding value.
  bool constant_filler = false;

  bool padded() const { return left_bytes != 0 || right_bytes != 0 || constant_filler; }
  int64_t compact_bytes() const { return int64_t{count} * bytes; }
  int64_t compact_tail_bytes() const { return round_up(compact_bytes(), kBlockBytes) - compact_bytes(); }
  // The same runs, with nothing filled.
  BurstCopy side_by_side() const { return {{dst, src, count, bytes, bytes, src_pitch}}; }
  int64_t row_bytes() const { return round_up(int64_t{left_bytes} + bytes + right_bytes, kBlockBytes); }
  int64_t tail_bytes() const { return row_bytes() - left_bytes - bytes; }

  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    Bursts::fields(self, visit);
    visit("element_bytes", self.element_bytes);
    visit("left_bytes", self.left_bytes);
    visit("right_bytes", self.right_bytes);
    visit("pad_value", self.pad_value);
    visit("pad_known", self.pad_known);
    visit("compact", self.compact);
    visit("constant_filler", self.constant_filler);
  }
};

// 16-bit floats in L1 become floats in the bias table.
struct WideningCopy : Bursts {
  static constexpr const char* kName = "copy_cbuf_to_bt_f162f32";

  DType type = DType::F16;

  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    Bursts::fields(self, visit);
    visit("type", self.type);
  }
};

}  // namespace ascemu
