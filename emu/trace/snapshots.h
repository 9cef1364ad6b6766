#pragma once

#include <boost/container/flat_map.hpp>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "emu/base/spool.h"
#include "emu/machine/core.h"
#include "emu/machine/machine.h"

namespace ascemu {

// Some bytes of a memory, compressed, and on the disk once there are many.
class SavedPage;
using SharedPage = std::shared_ptr<const SavedPage>;

struct SavedCore {
  // Without its memories.
  Core core;
  std::vector<SharedPage> pages;
};

struct MachineSnapshot {
  Machine::Outline outline;
  // By the core that each is a copy of. Those that are missing had not been used.
  std::map<Core*, std::shared_ptr<const SavedCore>> cores;
  // By offset. Those that are missing had not been written.
  boost::container::flat_map<int64_t, SharedPage> pages;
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
  // `before` is what was last saved of the same bytes, if anything.
  SharedPage save_page(std::span<const std::byte> bytes, const SharedPage& before) const;
  std::shared_ptr<const SavedCore> save_core(Core& core, const SavedCore* before) const;

  Machine& machine_;
  std::shared_ptr<SpoolStore> store_ = std::make_shared<SpoolStore>(size_t{4} << 20);
  // The machine is this, but for the changed cores and pages.
  MachineSnapshot base_;
  std::set<Core*> changed_cores_;
  const Core* last_changed_ = nullptr;
  std::set<int64_t> changed_pages_;
};

}  // namespace ascemu
