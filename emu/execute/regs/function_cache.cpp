#include "emu/execute/regs/function_cache.h"

#include <algorithm>
#include <cstring>

#include "emu/execute/local_memory.h"

namespace ascemu {
namespace {

// Bounds the memory that kept logs take.
constexpr size_t kMostKeptRecords = size_t{1} << 15;

// Whether the lanes or addresses that matter can differ with the data.
bool steered_by_data(const RegStep& step) {
  switch (step.code.op) {
    case RegOp::AddC:
    case RegOp::SubC:
    case RegOp::Compare:
    case RegOp::MaskFromBits:
    case RegOp::LoadMask:
    case RegOp::Permute:
    case RegOp::Gather:
    case RegOp::GatherB:
    case RegOp::Scatter:
    case RegOp::StoreSqueezed:
    case RegOp::StoreSpr:
    case RegOp::Squeeze: return true;
    case RegOp::StoreUnAlignPost: return step.code.mode != 0;
    default: return false;
  }
}

bool same_header(const VectorFunction& a, const VectorFunction& b) {
  return a.records == b.records && a.buffers == b.buffers && a.mask_low == b.mask_low && a.mask_high == b.mask_high &&
         a.ctrl == b.ctrl;
}

}  // namespace

FunctionCache::Outcome FunctionCache::run(const Insn& insn, const LocalMemory& memory, Footprint& touched) {
  const VectorFunction& function = *insn.as<VectorFunction>();
  const std::span<const std::byte> payload = insn.payload;
  const std::optional<RegProgram> program = RegProgram::of(insn);
  if (!program || payload.empty() || function.records > kMostKeptRecords ||
      std::ranges::any_of(program->steps, steered_by_data)) {
    return {passing_, passing_.run(insn, memory, touched)};
  }
  for (Kept& kept : kept_) {
    if (kept.generation != &memory.generation() || kept.payload.size() != payload.size() ||
        !same_header(kept.run.engine().function, function) ||
        std::memcmp(kept.payload.data(), payload.data(), payload.size()) != 0) {
      continue;
    }
    kept.run.repeat(*program, memory);
    touched = kept.touched;
    return {kept.run, true};
  }
  Kept& kept = kept_[oldest_++ % kept_.size()];
  const bool passed = kept.run.run(insn, memory, touched);
  kept.generation = passed ? &memory.generation() : nullptr;
  kept.payload.assign(payload.begin(), payload.end());
  kept.touched = touched;
  return {kept.run, passed};
}

}  // namespace ascemu
