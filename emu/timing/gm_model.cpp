#include "emu/timing/gm_model.h"

#include <algorithm>
#include <utility>

namespace ascemu {
namespace {

double hbm_cycles_per_byte(const Chip& chip, double bytes_per_ns_per_stack) {
  const double stacks = 1.0 * chip.gm_gib / timing_of(chip).gm.hbm_stack_gib;
  return cycles_in(chip, 1 / (bytes_per_ns_per_stack * stacks));
}

}  // namespace

void RequestCursor::start(const TransferRecord& transfer) {
  transfer_ = transfer;
  origin_ += transfer.moved_by;
  place_ = {};
}

GmRequest RequestCursor::next(const GmTiming& table) {
  int64_t run = origin_;
  for (size_t dim = 0; dim < place_.size(); ++dim) run += place_[dim] * transfer_.strides[dim];
  const int64_t grain = run % kBlockBytes == 0 ? table.line_bytes : table.sector_bytes;
  const int64_t offset = run + sent_;
  const int64_t bytes = std::min(transfer_.run_bytes - sent_, grain - (offset & (grain - 1)));
  sent_ += bytes;
  if (sent_ == transfer_.run_bytes) {
    sent_ = 0;
    for (size_t dim = 0; ++place_[dim] == transfer_.counts[dim] && dim + 1 < place_.size(); ++dim) place_[dim] = 0;
  }
  return {offset, bytes, transfer_.use, transfer_.bypass_l2};
}

GmModel::GmModel(const Chip& chip)
    : table_(timing_of(chip).gm),
      capacity_((size_t{chip.l2_mib} << 20) / table_.line_bytes),
      hbm_read_cycles_per_byte_(hbm_cycles_per_byte(chip, table_.hbm_read_bytes_per_ns)),
      hbm_write_cycles_per_byte_(hbm_cycles_per_byte(chip, table_.hbm_write_bytes_per_ns)),
      l2_latency_(cycles_in(chip, table_.l2_latency_ns)),
      miss_latency_(cycles_in(chip, table_.hbm_latency_ns - table_.l2_latency_ns)),
      line_turn_(cycles_in(chip, table_.line_turn_ns)),
      atomic_turn_(cycles_in(chip, table_.atomic_turn_ns)) {}

double GmModel::serve(const GmRequest& request, double now, double sent) {
  const bool reads = request.use != Use::Write;
  const bool writes = request.use != Use::Read;
  const auto bytes = static_cast<double>(round_up(request.bytes, table_.sector_bytes));
  Line& line = line_at(request.offset);
  (writes ? traffic_.written_bytes : traffic_.read_bytes) += request.bytes;

  double turn = std::max({sent, use_l2(now, bytes / table_.l2_bytes_per_cycle), line.free});
  const double turn_cycles = request.use == Use::Atomic ? atomic_turn_ : line_turn_;
  if (request.bypass_l2 && !line.resident) {
    line.free = turn + turn_cycles;
    const double through = use_hbm(now, bytes * hbm_read_cycles_per_byte_);
    return std::max(turn, through) + miss_latency_ + l2_latency_;
  }

  if (line.resident) {
    line.used_again = true;
    traffic_.l2_hit_bytes += writes ? 0 : request.bytes;
  } else {
    if (make_resident(line)) turn = std::max(turn, use_hbm(now, table_.line_bytes * hbm_write_cycles_per_byte_));
    if (reads) turn = std::max(turn, use_hbm(now, table_.line_bytes * hbm_read_cycles_per_byte_)) + miss_latency_;
  }
  line.dirty = line.dirty || writes;
  line.free = turn + turn_cycles;
  return turn + l2_latency_;
}

GmModel::Line& GmModel::line_at(int64_t offset) {
  const size_t line = offset >> __builtin_ctz(table_.line_bytes);
  if (line / kPageLines >= pages_.size()) pages_.resize(line / kPageLines + 1);
  auto& page = pages_[line / kPageLines];
  if (!page) page = std::make_unique<std::array<Line, kPageLines>>();
  return (*page)[line % kPageLines];
}

bool GmModel::make_resident(Line& line) {
  line.resident = true;
  if (resident_.size() < capacity_) {
    resident_.push_back(&line);
    return false;
  }
  while (std::exchange(resident_[hand_]->used_again, false)) hand_ = (hand_ + 1) % capacity_;
  Line& evicted = *std::exchange(resident_[hand_], &line);
  hand_ = (hand_ + 1) % capacity_;
  evicted.resident = false;
  return std::exchange(evicted.dirty, false);
}

double GmModel::use_hbm(double now, double cycles) {
  traffic_.hbm_busy += cycles;
  return hbm_free_ = std::max(hbm_free_, now) + cycles;
}

double GmModel::use_l2(double now, double cycles) {
  traffic_.l2_busy += cycles;
  return l2_free_ = std::max(l2_free_, now) + cycles;
}

}  // namespace ascemu
