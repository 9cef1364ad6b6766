#pragma once

#include <initializer_list>

#include "emu/analysis/player.h"

namespace ascemu {

// How today's emulator fares on a trace. Findings are unresolved.
struct Replay {
  // Without markers.
  uint64_t instructions = 0;
  std::optional<Mismatch> mismatch;
  bool diverged = false;
  // Today's, without the suppressed ones, and with those of the recorded ones that only a whole run can make.
  std::vector<Finding> findings;
  std::vector<Finding> appeared;
  std::vector<Finding> vanished;

  bool matches() const { return !mismatch && appeared.empty() && vanished.empty(); }
};

// Default: the checker without its notes on needless synchronisation, whatever the run had.
enum class Checks : uint8_t { AsRecorded, Default };

// Plays the whole trace. These throw TraceError.
Replay replay(const Trace& trace, const PlayOptions& options = {}, std::initializer_list<Observer*> observers = {},
              Checks checks = Checks::AsRecorded);
// Writes the trace anew, with today's results and findings. It must not have diverged.
void update_trace(const Trace& trace, const std::string& path, const PlayOptions& options = {});

// What differs, in compiler form.
std::string differences_text(const Replay& replay, const Trace& trace, bool colour);
// "add.asc:31: error: `message`", the source line, and the instruction with its core and pipe.
std::string instruction_text(const Party& party, const std::string& instruction, const Trace& trace,
                             std::string_view message);

}  // namespace ascemu
