#pragma once

#include <string>
#include <vector>

#include "emu/analysis/debug/debugger.h"

// What one core is doing at the cursor.

namespace ascemu::debug {

struct PipeState {
  enum class Activity : uint8_t { Idle, Running, Waiting };

  Pipe pipe = Pipe::S;
  Activity activity = Activity::Idle;
  // What runs or waits.
  std::optional<Ordinal> head;
  // Issued, and behind the head. Only the first few are listed.
  uint64_t queued = 0;
  std::vector<Ordinal> queue;
};

std::vector<PipeState> pipe_states(const Debugger& debugger, CoreSlot core);
const char* activity_name(PipeState::Activity activity);
// What a wait or a barrier waits for, and from whom: "MTE2_V id 0 from MTE2".
std::string awaited_by(const Catalog& catalog, const Instruction& wait);

struct FlagState {
  Flag flag;
  // Sets that no wait has consumed.
  size_t raised = 0;
  // By a wait at the head of its pipe.
  bool awaited = false;
};

// The flags that are raised or awaited.
std::vector<FlagState> flag_states(Debugger& debugger, CoreSlot core);

struct QueueBuffer {
  Region region;
  // The last call on it.
  QueueOp after = QueueOp::FreeTensor;
};

std::vector<QueueBuffer> queue_buffers(const Debugger& debugger, CoreSlot core);
// "free", "allocated", "enqueued" or "dequeued".
const char* state_name(QueueOp after);

// Which lanes a vector instruction works on.
struct VectorMask {
  MaskMode mode = MaskMode::Bits;
  uint64_t low = 0;
  uint64_t high = 0;
  uint32_t lanes = 128;
  int64_t repeats = 1;

  // In counter mode, of the last repeat.
  bool active(uint32_t lane) const;
};

VectorMask mask_register(const Registers& registers);
// Nothing for an instruction that has no mask.
std::optional<VectorMask> mask_of(const Insn& insn);
// "off", "Add on float".
std::string atomic_text(const Registers& registers);

}  // namespace ascemu::debug
