#pragma once

#include <array>
#include <memory>
#include <vector>

#include "emu/timing/records.h"
#include "emu/timing/timing.h"
#include "isa/model/chip/timing.h"

namespace ascemu {

// The bytes that a core asks for at once. They count as lying in the line of L2 in which they begin.
struct GmRequest {
  int64_t offset = 0;
  int64_t bytes = 0;
  Use use = Use::Read;
  bool bypass_l2 = false;
};

// Cuts the transfers of one pipe into requests.
class RequestCursor {
 public:
  void start(const TransferRecord& transfer);
  bool done() const { return place_.back() == transfer_.counts[Access::kMaxDims - 1]; }
  GmRequest next(const GmTiming& table);
  double cycles_per_byte() const { return transfer_.cycles_per_byte; }

 private:
  TransferRecord transfer_;
  int64_t origin_ = 0;
  std::array<uint32_t, Access::kMaxDims> place_{};
  int64_t sent_ = 0;
};

// What all cores share: L2, which is empty at first, and the memory behind it.
class GmModel {
 public:
  explicit GmModel(const Chip& chip);

  // When a request that leaves its core at `sent` completes. Bandwidth is granted in the order of the calls, so `now`
  // never decreases, and `sent` is not much later.
  double serve(const GmRequest& request, double now, double sent);
  const GmTraffic& traffic() const { return traffic_; }

 private:
  struct Line {
    // When it can next answer.
    double free = 0;
    uint8_t channel = 0;
    bool resident = false;
    bool used_lately = false;
    bool dirty = false;
  };
  static constexpr size_t kPageLines = 1024;

  Line& line_at(int64_t offset);
  // Returns the dirty line that had to make way, if any.
  const Line* make_resident(Line& line);
  // Both return when the work is through.
  double use_hbm(const Line& line, double now, double cycles);
  double use_l2(double now, double cycles);

  const GmTiming& table_;
  size_t capacity_;
  // On one channel.
  double hbm_read_cycles_per_byte_;
  double hbm_write_cycles_per_byte_;
  double l2_latency_;
  double write_latency_;
  double write_back_slack_;
  double miss_latency_;
  double line_turn_;
  double atomic_turn_;
  std::vector<std::unique_ptr<std::array<Line, kPageLines>>> pages_;
  // Replacement is by the clock algorithm, which stands in for least recently used.
  std::vector<Line*> resident_;
  size_t hand_ = 0;
  std::vector<double> channels_free_;
  double l2_free_ = 0;
  GmTraffic traffic_;
};

}  // namespace ascemu
