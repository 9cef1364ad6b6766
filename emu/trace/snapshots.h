#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "emu/machine/core.h"
#include "emu/machine/machine.h"

namespace ascemu {

struct MachineSnapshot {
  Machine::Outline outline;
  // By the core that each is a copy of. Those that are missing had not been used.
  std::map<Core*, std::shared_ptr<const Core>> cores;
  // By offset. Those that are missing had not been written.
  std::map<int64_t, std::shared_ptr<const std::vector<std::byte>>> pages;
};

// Follows which cores and GM pages change, so that a snapshot copies only those, and so does going back to one. It
// must observe the machine from the start.
class SnapshotKeeper final : public Observer {
 public:
  explicit SnapshotKeeper(Machine& machine) : machine_(machine) {}

  MachineSnapshot save();
  void restore(const MachineSnapshot& snapshot);
  // For a change that no observer hears of.
  void note_gm(int64_t begin, int64_t end);

  bool serial() const override { return true; }
  void host(const HostEvent& event, const Machine& machine) override;
  void launch_begin(const Machine& /*machine*/) override { note_every_core(); }
  void block_begin(const Core& core) override { note_core(core); }
  void issued(const Step& /*step*/, const Core& core) override { note_core(core); }
  void rejected(const Step& /*step*/, const Core& core) override { note_core(core); }
  void after(const Step& step, const Core& core) override;
  void block_end(const Core& core) override { note_core(core); }
  void round_end(const Machine& /*machine*/) override { note_every_core(); }
  void launch_end(const Machine& /*machine*/, LaunchEnd /*end*/) override { note_every_core(); }

 private:
  void note_core(const Core& core);
  void note_every_core() { changed_cores_.insert(machine_.cores().begin(), machine_.cores().end()); }
  std::span<std::byte> page_at(int64_t offset) const;

  Machine& machine_;
  // The machine is this, but for the changed cores and pages.
  MachineSnapshot base_;
  std::set<Core*> changed_cores_;
  const Core* last_changed_ = nullptr;
  std::set<int64_t> changed_pages_;
};

}  // namespace ascemu
