#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "emu/analysis/debug/catalog.h"
#include "emu/analysis/player.h"
#include "emu/machine/core.h"

namespace ascemu::debug {

// Gets the fraction of a load that is done, and returns false to cancel.
using Progress = std::function<bool(double)>;
struct Cancelled {};

// An instruction with its operands, and what it overwrote.
struct Effect {
  struct Run {
    Place place;
    // Into `old_bytes`.
    size_t first = 0;
  };

  Queued instruction;
  std::vector<Run> written;
  std::vector<std::byte> old_bytes;
};

// A machine that can be put at any instruction of a trace, by playing on from the nearest checkpoint.
class Replayer final : private Observer {
 public:
  // Called just before an instruction executes.
  using Probe = std::function<void(const Step&, const Core&)>;

  // Plays the whole trace once, to fill in the catalog and lay the checkpoints. Throws TraceError and Cancelled.
  Replayer(const Trace& trace, const PlayOptions& options, const Progress& progress, Catalog& catalog);

  const Machine& machine() const { return player_.machine(); }
  const Core& core(CoreId id) { return player_.machine().core(id); }
  // The start of a memory.
  const std::byte* base(Memory memory);

  // Leaves the machine as it is once the instruction has had its turn.
  void seek(const Entry& entry) { seek(entry.position); }
  void seek(const Entry& entry, const Probe& probe);
  Effect effect_of(const Entry& entry);

 private:
  struct Checkpoint {
    uint64_t position = 0;
    std::shared_ptr<const Player::Snapshot> snapshot;
  };

  void play_once(const Progress& progress, int64_t budget_bytes, uint64_t events);
  void seek(uint64_t position);

  void host(const HostEvent& event, const Machine& machine) override;
  void launch_begin(const Machine& machine) override;
  void block_begin(const Core& core) override;
  void issued(const Step& step, const Core& core) override;
  void rejected(const Step& step, const Core& core) override;
  void before(const Step& step, const Core& core) override;
  void after(const Step& step, const Core& core) override;
  void launch_end(const Machine& machine, LaunchEnd end) override;

  Player player_;
  std::vector<Checkpoint> checkpoints_;
  // Only during the first pass.
  Observer* cataloguer_ = nullptr;
  // What playing has cost since the last checkpoint, in bytes touched.
  int64_t work_ = 0;
  const Probe* probe_ = nullptr;
};

}  // namespace ascemu::debug
