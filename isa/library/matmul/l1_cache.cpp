#include "isa/library/matmul/l1_cache.h"

#include <algorithm>
#include <cinttypes>
#include "isa/model/insn/diagnose.h"

namespace ascemu::mm {
namespace {

int64_t padded_row_bytes(const Job& job, uint32_t element_bytes) {
  return int64_t{round_up(job.base.n, job.b.line_unit())} * element_bytes;
}

int64_t bias_row_bytes(const Job& job) { return job.has_bias ? padded_row_bytes(job, kSumBytes) : 0; }

// Only where one core has both memories. The copy runs on MTE3.
void fetch_from_ub(const Operand& operand, const Panel& panel) {
  for (const Pipe earlier : {Pipe::V, Pipe::MTE1, Pipe::MTE2}) shim::order_pipes(earlier, Pipe::MTE3);
  fetch_panel(operand, panel);
  for (const Pipe later : {Pipe::V, Pipe::MTE1}) shim::order_pipes(Pipe::MTE3, later);
}

void call_copy_in(const Job& job, Side side, const Panel& panel, int64_t bytes) {
  const bool left = side == Side::Left;
  const auto* gm = reinterpret_cast<const void*>(ascemu_gm_base + (left ? job.a : job.b).values.at.offset);
  const int32_t step = panel.depth.first / job.base.k;
  if (left) {
    job.callbacks.a(panel.values.at, bytes, gm, panel.lines.first / job.base.m, step, panel.lines.count,
                    panel.depth.count, job.callback_info, job.callback_data);
  } else {
    job.callbacks.b(panel.values.at, bytes, gm, step, panel.lines.first / job.base.n, panel.depth.count,
                    panel.lines.count, job.callback_info, job.callback_data);
  }
}

}  // namespace

// Keeps less than the tiling asks for if that does not fit.
void L1Cache::lay_out(const Job& job, RingShape (&shapes)[2]) const {
  const int64_t scale_bytes =
      job.scaling == Scaling::PerColumn ? padded_row_bytes(job, FixpipeCopy::kParameterBytes) : 0;
  shapes[0] = {job.l1_begin, 0, std::min(job.a.panels, kMaxPanels), job.a.panel_blocks * job.base.k};
  shapes[1] = {0, 0, std::min(job.b.panels, kMaxPanels), job.b.panel_blocks * job.base.k};
  for (;;) {
    shapes[0].slot_bytes = panel_bytes(job.a, job.base.m, shapes[0].depth);
    shapes[1].slot_bytes = panel_bytes(job.b, job.base.n, shapes[1].depth);
    shapes[1].begin = shapes[0].end();
    const int64_t end = shapes[1].end() + bias_row_bytes(job) + scale_bytes;
    if (end <= job.l1_end) return;

    const auto spare = [&job](const RingShape& ring) {
      return ring.slots > 1 || ring.depth > job.base.k ? ring.end() - ring.begin : 0;
    };
    RingShape& larger = shapes[spare(shapes[0]) >= spare(shapes[1]) ? 0 : 1];
    if (spare(larger) == 0) {
      shim::fail(FindingKind::OutOfBounds, "choose smaller base blocks, or keep less in L1",
                 "one base block of each matrix takes %" PRId64 " bytes of L1, and %u are free", end - job.l1_begin,
                 job.l1_end - job.l1_begin);
    }
    if (larger.depth > job.base.k) {
      larger.depth -= job.base.k;
    } else {
      --larger.slots;
    }
  }
}

void L1Cache::prepare(const Job& job) {
  RingShape shapes[2];
  lay_out(job, shapes);
  const auto keeps_place = [&](int side) {
    const RingShape& old = rings_[side].shape;
    return old.begin == shapes[side].begin && old.slot_bytes == shapes[side].slot_bytes &&
           old.slots == shapes[side].slots;
  };
  const bool moves = !keeps_place(0) || !keeps_place(1) || bias_bytes_ != bias_row_bytes(job);
  if (moves && contents_ != 0) {
    shim::order_pipes(Pipe::MTE1, Pipe::MTE2);
    if (!this_block().chip->generation.unified()) shim::order_pipes(Pipe::FIX, Pipe::MTE2);
  }
  const uint64_t contents = uint64_t{1} << 48 | uint64_t{job.object} << 40 | uint64_t{job.client} << 32 | job.revision;
  if (!moves && contents == contents_) return;
  contents_ = contents;
  bias_bytes_ = bias_row_bytes(job);
  for (int side = 0; side < 2; ++side) {
    Ring& ring = rings_[side];
    ring.shape = shapes[side];
    ring.oldest %= ring.shape.slots;
    for (Slot& slot : ring.slots) slot.lines = {};
  }
}

Panel L1Cache::panel(const Job& job, Side side, Span lines, int32_t depth) {
  const bool left = side == Side::Left;
  const Operand& operand = left ? job.a : job.b;
  Ring& ring = rings_[left ? 0 : 1];
  const RingShape& shape = ring.shape;
  const int32_t first = depth / shape.depth * shape.depth;
  const Span deep{first, std::min(shape.depth, job.single.k - first)};
  if (shape.slot_bytes == 0) return place_panel(operand, lines, deep, {});

  Slot* slot = std::find_if(ring.slots, ring.slots + shape.slots,
                            [&](const Slot& it) { return it.lines == lines && it.depth == deep; });
  const bool present = slot != ring.slots + shape.slots;
  if (!present) slot = ring.slots + ring.oldest;
  const Ref room = raw_ref(Space::L1, shape.begin + (slot - ring.slots) * shape.slot_bytes);
  const Panel panel = place_panel(operand, lines, deep, room);
  if (!present) {
    ring.oldest = (ring.oldest + 1) % shape.slots;
    freed_.await(slot->last_read);
    const bool by_callback = (left ? job.callbacks.a : job.callbacks.b) != nullptr;
    if (by_callback) {
      call_copy_in(job, side, panel, shape.slot_bytes);
    } else if (operand.values.at.space == Space::UB) {
      fetch_from_ub(operand, panel);
    } else {
      fetch_panel(operand, panel);
    }
    fetched_ = true;
  }
  *slot = {lines, deep};
  in_use_[left ? 0 : 1] = static_cast<int32_t>(slot - ring.slots);
  return panel;
}

Ref L1Cache::bias(const Job& job, Span columns) {
  const Ref first = job.bias + bytes_in(columns.first, job.bias_type);
  if (first.space == Space::L1) return first;
  freed_.await(bias_read_);
  fetched_ = bias_in_use_ = true;
  const Ref row = raw_ref(Space::L1, rings_[1].shape.end());
  fetch_row(row, first, bytes_in(columns.count, job.bias_type),
            bytes_in(lines_in_l0(job.b, columns.count), job.bias_type));
  return row;
}

// Tickets are taken only now, since fetching may itself have marked.
void L1Cache::hand_over() {
  for (int side = 0; side < 2; ++side) rings_[side].slots[in_use_[side]].last_read = freed_.next_ticket();
  if (bias_in_use_) bias_read_ = freed_.next_ticket();
  if (fetched_) shim::order_pipes(Pipe::MTE2, Pipe::MTE1);
  fetched_ = bias_in_use_ = false;
}

Ref L1Cache::scales(const Job& job, Span columns) const {
  const Ref first = job.scales + int64_t{columns.first} * FixpipeCopy::kParameterBytes;
  if (first.space == Space::L1) return first;
  shim::order_pipes(Pipe::FIX, Pipe::MTE2);
  const Ref row = raw_ref(Space::L1, rings_[1].shape.end() + bias_bytes_);
  fetch_row(row, first, bytes_in(columns.count, DType::U64),
            bytes_in(round_up(columns.count, kStripColumns), DType::U64));
  shim::order_pipes(Pipe::MTE2, Pipe::FIX);
  return row;
}

}  // namespace ascemu::mm
