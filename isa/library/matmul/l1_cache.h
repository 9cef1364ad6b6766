#pragma once

#include "isa/library/matmul/backlink.h"
#include "isa/library/matmul/panel.h"

namespace ascemu::mm {

enum class Side : uint8_t { Left, Right };

// The L1 of one cube core: a ring of panels for each operand, then a row of bias and one of quantisation parameters.
class L1Cache {
 public:
  void prepare(const Job& job);

  // The panel that holds this part of an operand. MTE1 may read it after `hand_over`.
  Panel panel(const Job& job, Side side, Span lines, int32_t depth);
  Ref bias(const Job& job, Span columns);
  void hand_over();
  // MTE1 has been given all its reads of some panel.
  void panel_read() { freed_.mark(); }

  // FIX may read these at once.
  Ref scales(const Job& job, Span columns) const;
  void drain() { freed_.await_marked(); }

 private:
  static constexpr int32_t kMaxPanels = 32;

  struct Slot {
    Span lines;
    Span depth;
    Backlink::Ticket last_read = 0;
  };
  struct RingShape {
    int64_t begin = 0;
    int64_t slot_bytes = 0;
    int32_t slots = 0;
    int32_t depth = 0;

    int64_t end() const { return begin + slots * slot_bytes; }
  };
  struct Ring {
    RingShape shape;
    int32_t oldest = 0;
    Slot slots[kMaxPanels];
  };

  void lay_out(const Job& job, RingShape (&shapes)[2]) const;

  Ring rings_[2];
  int64_t bias_bytes_ = 0;
  Backlink freed_{Pipe::MTE1, Pipe::MTE2};
  Backlink::Ticket bias_read_ = 0;
  uint64_t contents_ = 0;
  // What has been asked for since the last hand-over.
  int32_t in_use_[2]{};
  bool bias_in_use_ = false;
  bool fetched_ = false;
};

}  // namespace ascemu::mm
