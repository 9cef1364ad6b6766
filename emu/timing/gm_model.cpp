#include "emu/timing/gm_model.h"

#include <algorithm>
#include <utility>

namespace ascemu {
namespace {

double hbm_cycles_per_byte(const Chip& chip, double bytes_per_ns_per_stack) {
  return cycles_in(chip, timing_of(chip).gm.hbm_channels / bytes_per_ns_per_stack);
}

// Adjacent lines take the channels in turn, each round from a hashed start, so that no stride keeps to one channel.
uint8_t channel_of(uint64_t line, size_t channels) {
  const uint64_t round = line / channels * 0x9e3779b97f4a7c15;
  return (line + ((round ^ round >> 32) * 0xd6e8feb86659fd93 >> 32)) % channels;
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
  const int64_t offset = run + sent_;
  const int64_t most =
      run % kBlockBytes == 0 ? table.line_bytes - (offset & (table.line_bytes - 1)) : table.unaligned_bytes;
  const int64_t bytes = std::min(transfer_.run_bytes - sent_, most);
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
      write_latency_(cycles_in(chip, table_.write_latency_ns)),
      write_back_slack_(cycles_in(chip, table_.write_back_slack_ns)),
      miss_latency_(cycles_in(chip, table_.hbm_latency_ns - table_.l2_latency_ns)),
      line_turn_(cycles_in(chip, table_.line_turn_ns)),
      atomic_turn_(cycles_in(chip, table_.atomic_turn_ns)),
      channels_free_(ceil_div(chip.gm_gib, table_.hbm_stack_gib) * table_.hbm_channels) {}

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
    const double through = use_hbm(line, now, bytes * hbm_read_cycles_per_byte_);
    return std::max(turn, through) + miss_latency_ + l2_latency_;
  }

  line.used_lately = true;
  if (line.resident) {
    traffic_.l2_hit_bytes += writes ? 0 : request.bytes;
  } else {
    if (const Line* dirty = make_resident(line)) {
      turn = std::max(turn, use_hbm(*dirty, now, table_.line_bytes * hbm_write_cycles_per_byte_) - write_back_slack_);
    }
    if (reads) turn = std::max(turn, use_hbm(line, now, table_.line_bytes * hbm_read_cycles_per_byte_)) + miss_latency_;
  }
  line.dirty = line.dirty || writes;
  line.free = turn + turn_cycles;
  return turn + (reads ? l2_latency_ : write_latency_);
}

GmModel::Line& GmModel::line_at(int64_t offset) {
  const size_t line = offset >> __builtin_ctz(table_.line_bytes);
  if (line / kPageLines >= pages_.size()) pages_.resize(line / kPageLines + 1);
  auto& page = pages_[line / kPageLines];
  if (!page) {
    page = std::make_unique<std::array<Line, kPageLines>>();
    for (size_t i = 0; i < kPageLines; ++i) {
      (*page)[i].channel = channel_of(line - line % kPageLines + i, channels_free_.size());
    }
  }
  return (*page)[line % kPageLines];
}

const GmModel::Line* GmModel::make_resident(Line& line) {
  line.resident = true;
  if (resident_.size() < capacity_) {
    resident_.push_back(&line);
    return nullptr;
  }
  while (std::exchange(resident_[hand_]->used_lately, false)) hand_ = (hand_ + 1) % capacity_;
  Line& evicted = *std::exchange(resident_[hand_], &line);
  hand_ = (hand_ + 1) % capacity_;
  evicted.resident = false;
  return std::exchange(evicted.dirty, false) ? &evicted : nullptr;
}

double GmModel::use_hbm(const Line& line, double now, double cycles) {
  traffic_.hbm_busy += cycles / static_cast<double>(channels_free_.size());
  double& free = channels_free_[line.channel];
  return free = std::max(free, now) + cycles;
}

double GmModel::use_l2(double now, double cycles) {
  traffic_.l2_busy += cycles;
  return l2_free_ = std::max(l2_free_, now) + cycles;
}

}  // namespace ascemu
