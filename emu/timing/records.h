#pragma once

#include "emu/base/ids.h"
#include "emu/base/spool.h"
#include "isa/model/insn/footprint.h"

// What is left of a step once its cost is known. The simulation sees nothing else.

namespace ascemu {

// NewBlock is no step: the core drains and takes up its next block.
enum class Action : uint8_t { Work, Marker, Signal, Wait, Drain, DrainAll, NewBlock };

struct IssueRecord {
  const char* mnemonic = "";
  SiteId site = 0;
  // The scalar unit's time, for a step on another pipe.
  uint16_t cycles = 0;
  Pipe pipe = Pipe::S;
  Action action = Action::Work;
};

struct WorkRecord {
  // How long the pipe is held if GM keeps up, and how much later the step completes.
  float cycles = 0;
  float latency = 0;
  // How many records of each kind belong to it.
  uint16_t causes = 0;
  uint16_t transfers = 0;
  // Other steps may name it as a cause.
  bool awaited = false;
  // It follows its cause block by block, so it may start early but not finish first.
  bool trails = false;
  bool reads_l1 = false;
  bool fills_l1 = false;
};

struct CauseRecord {
  // The waiting step's index, less the cause's.
  int64_t back = 0;
  int64_t core = 0;
};

// An Access to GM.
struct TransferRecord {
  // From where the pipe's previous transfer began.
  int64_t moved_by = 0;
  int64_t run_bytes = 0;
  int64_t strides[Access::kMaxDims] = {};
  uint32_t counts[Access::kMaxDims] = {};
  Use use = Use::Read;
  bool bypass_l2 = false;
  uint16_t unused = 0;
  double cycles_per_byte = 0;
};

// In the order of execution, which on one pipe is that of issue. Steps that never executed have none.
struct PipeRecords {
  Spool<WorkRecord> work;
  Spool<CauseRecord> causes;
  Spool<TransferRecord> transfers;
};

struct CoreRecords {
  CoreId id;
  Spool<IssueRecord> issues;
  EnumArray<Pipe, PipeRecords> pipes;
};

}  // namespace ascemu
