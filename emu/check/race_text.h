#pragma once

#include "emu/check/buffer_check.h"
#include "emu/check/flag_check.h"
#include "emu/check/overlap.h"

namespace ascemu::check {

// One of the two accesses of a race.
struct RaceSide {
  const Core& core;
  Mention where;
  Use use = Use::Read;
  bool auto_sync = false;
  uint32_t block = 0;
  // Its name, if a thread made the access.
  std::string thread;
};

struct Race {
  RaceSide earlier;
  RaceSide later;
  Space space = Space::GM;
  Span bytes;
  // Two stores, which leave the same bytes in either order.
  bool same_bytes = false;
  // If the later access is inside a vector or SIMT function: its call, before which a flag has to go.
  std::optional<Mention> later_call;
};

// "reads", "writes", "atomically updates".
const char* verb_of(Use use);

// "UB bytes 0..256", "bytes 64..96 of argument 'x'".
std::string describe_bytes(Space space, Span bytes, const Machine& machine);

// Says what races, why the synchronisation that is there does not help, and what to add. The flags and buffers are
// those of the later side's core as it issues that access; with no buffers, the flags are taken to be from some later
// time.
Finding describe_race(const Race& race, const FlagCheck& flags, const BufferCheck* buffers);

}  // namespace ascemu::check
