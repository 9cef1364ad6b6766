#pragma once

#include "emu/machine/observer.h"

namespace ascemu {

// One call that drives the machine.
struct Event {
  enum class Kind : uint8_t {
    // Issue an instruction and execute it at once.
    Execute,
    // Issue an instruction into its pipe's queue.
    Enqueue,
    // Execute the instruction at the head of a queue.
    Advance,
    BlockBegin,
    BlockEnd,
    RoundEnd,
    LaunchBegin,
    LaunchEnd,
    Host,
  };
  // What came of an execution. `check` holds the low 8 or 32 bits of the digest after one that wrote to memory.
  enum class Outcome : uint8_t { NoWrite, ShortCheck, LongCheck, Rejected };

  Kind kind = Kind::RoundEnd;
  Outcome outcome = Outcome::NoWrite;
  // For the kinds up to BlockEnd.
  CoreSlot core = 0;
  // Execute and Enqueue.
  Insn insn;
  SiteId site = 0;
  // Advance.
  Pipe pipe = Pipe::S;
  // BlockBegin.
  uint32_t block = 0;
  // LaunchEnd, whose `check` is the whole digest.
  LaunchEnd end = LaunchEnd::Completed;
  uint64_t check = 0;
  // A Write has no data: the bytes that a launch needs arrive as it begins.
  HostEvent host;
};

}  // namespace ascemu
