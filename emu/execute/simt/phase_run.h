#pragma once

#include "emu/base/byte_set.h"
#include "emu/execute/body.h"
#include "emu/execute/simt/phase_log.h"

namespace ascemu {

// One execution of a SimtPhase.
class PhaseRun final : public Body {
 public:
  // Returns false if it broke a rule.
  bool run(const Insn& insn, BodyHost& host, Footprint& touched);
  void commit(const Footprint& touched, LocalMemory& memory) const override;
  bool changes_gm() const override;

  struct Bytes {
    int64_t begin = 0;
    int64_t end = 0;
  };

  const PhaseLog& log() const { return log_; }
  // Of all that one site of the log touched, if it has any accesses.
  Bytes hull_of(size_t site) const { return by_site_[site].hull; }
  // The accesses of the footprint that one site of the log made.
  std::span<const Access> accesses_of(size_t site, const Footprint& touched) const {
    return {touched.begin() + first_accesses_[site], touched.begin() + first_accesses_[site + 1]};
  }

 private:
  struct SiteBytes {
    std::vector<Bytes> runs;
    Bytes hull;
    // Every bit that is set in any of its offsets.
    uint64_t offset_bits = 0;
  };

  Run as_run() const override { return this; }
  void collect_runs();
  void merge_runs(SiteBytes& bytes, Space space);
  bool check_site(const SimtSite& site, const SiteBytes& bytes, BodyHost& host) const;

  PhaseLog log_;
  std::vector<SiteBytes> by_site_;
  std::vector<size_t> first_accesses_;
  ByteSet merged_;
};

}  // namespace ascemu
