#pragma once

#include "isa/library/matmul/job.h"

// The instructions that take a part of an operand from GM to L1, and from there to L0.

namespace ascemu::mm {

// Some lines of an operand, over a stretch of k, as NZ in L1.
struct Panel {
  Span lines;
  Span depth;
  Storage values;
  Storage beside;
};

// What a panel needs in L1. Nothing for the parts that the kernel has put there itself.
int64_t panel_bytes(const Operand& operand, int32_t lines, int32_t depth);

// Where a panel lies, if `room` is the L1 for it.
Panel place_panel(const Operand& operand, Span lines, Span depth, const Ref& room);
void fetch_panel(const Operand& operand, const Panel& panel);

// Fetches bias or scales, and leaves no byte of the `room` for them uninitialised.
void fetch_row(const Ref& to, const Ref& from, int64_t bytes, int64_t room);

// How many lines Mmad has to be told of.
int32_t lines_in_l0(const Operand& operand, int32_t lines);
void load_block(const Operand& operand, const Panel& panel, Span depth, const Ref& l0);

}  // namespace ascemu::mm
