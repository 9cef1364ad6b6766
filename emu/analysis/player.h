#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "emu/machine/machine.h"
#include "emu/trace/event.h"
#include "emu/trace/trace.h"

namespace ascemu {

// Half of this computer's memory.
int64_t default_memory_limit();

struct PlayOptions {
  // A trace that needs more than this for GM and queued instructions is refused.
  int64_t memory_limit = default_memory_limit();
  // Follow what changes, so that `save` and `restore` work.
  bool snapshots = false;
};

// The first instruction that does not do what it did when it was recorded.
struct Mismatch {
  enum class Kind : uint8_t { Result, NowFaults, NoLongerFaults };

  Kind kind = Kind::Result;
  uint64_t event = 0;
  // The launch's number in the run.
  uint32_t launch = 0;
  Party party;
  std::string instruction;
};

// Drives a machine of its own through a trace, one event at a time. Attach observers to `machine()` before the first
// step. GM holds the recorded run's bytes wherever a launch so far reads or writes; others that the host copied in are
// not in the trace.
class Player {
 public:
  // The machine and the place in the trace. It shares unchanged cores and GM pages with other snapshots. It does not
  // cover observers or findings.
  struct Snapshot;
  // Gets the position now and then, and returns false to cancel.
  using Progress = std::function<bool(uint64_t position)>;

  explicit Player(const Trace& trace, const PlayOptions& options = {});
  ~Player();

  Machine& machine();
  const Machine& machine() const;
  // Those that playing has produced, with the launch numbers of the run.
  const Findings& findings() const;

  // How many events have been played, of `Trace::events()`.
  uint64_t position() const;
  // How many instructions have executed, without markers.
  uint64_t instructions() const;
  // An instruction now faults, or no longer does, so the rest of the trace does not apply.
  bool diverged() const;
  // That, or the end of the trace.
  bool done() const;
  const std::optional<Mismatch>& mismatch() const;

  // These throw TraceError if the trace is corrupt or asks for the impossible; the Player is then of no further use.
  // Plays the next event and returns it, valid until the next call; null if `done`.
  const Event* step();
  // Plays until `position()` is `target` or `done`. Returns false if cancelled.
  bool play_to(uint64_t target, const Progress& progress = {});
  bool play(const Progress& progress = {}) { return play_to(UINT64_MAX, progress); }

  // Once `done`: if the trace breaks off inside a launch, ends that launch as interrupted, so that observers finish.
  void end_open_launch();

  std::shared_ptr<const Snapshot> save();
  // Backwards or forwards, to a snapshot of this Player.
  void restore(const Snapshot& snapshot);

 private:
  class Driver;
  std::unique_ptr<Driver> driver_;
};

}  // namespace ascemu
