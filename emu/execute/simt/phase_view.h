#pragma once

#include <array>

#include "emu/execute/body_view.h"
#include "emu/execute/simt/phase_log.h"

namespace ascemu {

class LocalMemory;

// A phase as a warp would run it: an instruction is one site, as each thread passes it for the nth time.
class PhaseView final : public BodyView {
 public:
  // The phase has executed, so its accesses lie in memory.
  PhaseView(const PhaseLog& log, const LocalMemory& before);

  size_t size() const override { return passes_.size(); }
  Instruction instruction(size_t index) const override;
  void run_to(size_t count) override { position_ = std::min(count, size()); }
  size_t position() const override { return position_; }
  void read_ub(int64_t offset, std::span<std::byte> to) const override;
  std::vector<Thread> threads(size_t index) const override;
  std::optional<Writer> last_writer(const Ref& byte) const override;

 private:
  struct Pass {
    SimtSite site;
    uint32_t round = 0;
    std::vector<uint32_t> deeds;
  };
  // One access, with the bytes that it found and those that it left.
  struct Deed {
    uint32_t pass = 0;
    uint32_t thread = 0;
    int64_t offset = 0;
    std::array<std::byte, kLargestSimtAccess> found{};
    std::array<std::byte, kLargestSimtAccess> left{};
  };

  bool wrote(const Deed& deed, Space space) const {
    const SimtSite& site = passes_[deed.pass].site;
    return site.writes() && site.stray == 0 && site.space() == space;
  }

  const LocalMemory& before_;
  SimtIndex block_size_;
  std::vector<Pass> passes_;
  // In the order in which they happened.
  std::vector<Deed> deeds_;
  size_t position_ = 0;
};

}  // namespace ascemu
