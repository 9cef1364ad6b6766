#include <algorithm>
#include <cstring>

#include "emu/core/define_shape.h"
#include "emu/core/local_memory.h"
#include "emu/execute/lanes/kernel.h"
#include "emu/regs/tensor_calls.h"
#include "isa/insn/vector/clobber.h"
#include "isa/insn/vector/compare.h"
#include "isa/insn/vector/lanewise.h"
#include "isa/insn/vector/layout.h"
#include "isa/insn/vector/spr.h"

namespace ascemu {
namespace {

struct alignas(64) RepeatBuffer {
  std::byte bytes[kRepeatBytes];
};

// Feeds a kernel the lanes of one instruction. A repeat reads all its sources before it writes.
class LaneRunner {
 public:
  LaneRunner(const LaneLayout& layout, Unit& unit, LaneKernel kernel, KernelArgs& args)
      : layout_(layout), lanes_(layout.lanes), unit_(unit), kernel_(kernel), args_(args) {
    if (layout.src1) return;
    const uint64_t lane = low_bits(8 * bytes_of(args.src_type));
    const uint64_t word = (args.scalar & lane) * (UINT64_MAX / lane);
    std::fill_n(scalars_, kKernelLanes, word);
    args.src1 = reinterpret_cast<const std::byte*>(scalars_);
    args.src1_index_mask = 0;
  }

  void run() {
    if (lanes_.empty()) return;
    if (lanes_.dense(layout_.dst) && streams(layout_.src0) && streams(layout_.src1) && streams(layout_.src2)) {
      return run_dense();
    }
    for (uint32_t repeat = 0; repeat < lanes_.repeats(); ++repeat) store(repeat, compute(repeat));
  }

  // The lanes of a repeat up to its last active one, side by side.
  const std::byte* compute(uint32_t repeat) {
    const uint32_t end = lanes_.active(repeat).end();
    if (layout_.src0) args_.src0 = gather(*layout_.src0, repeat, end, gathered_[0]);
    if (layout_.src1) args_.src1 = gather(*layout_.src1, repeat, end, gathered_[1]);
    if (layout_.src2) args_.src2 = gather(*layout_.src2, repeat, end, gathered_[2]);
    call(result_.bytes, int64_t{repeat} * lanes_.width(), round_up(end, kKernelLanes));
    return result_.bytes;
  }

 private:
  // Whether one pass from first lane to last reads each source byte before it is overwritten.
  bool streams(const std::optional<LaneOperand>& source) const {
    if (!source) return true;
    const LaneOperand& dst = layout_.dst;
    if (source->at.space != dst.at.space) return lanes_.dense(*source);
    const int64_t ahead = source->at.offset - dst.at.offset;
    return lanes_.dense(*source) && ((ahead >= 0 && source->bits >= dst.bits) || ahead >= dst.bytes(lanes_.end()) ||
                                     -ahead >= source->bytes(lanes_.end()));
  }

  void run_dense() {
    const int64_t count = lanes_.end();
    const int64_t body = count - count % kKernelLanes;
    std::byte* dst = unit_.at(layout_.dst.at);
    point_sources_at(0);
    call(dst, 0, body);
    if (body == count) return;
    point_sources_at(body);
    call(result_.bytes, body, kKernelLanes);
    std::memcpy(dst + layout_.dst.bytes(body), result_.bytes, layout_.dst.bytes(count - body));
  }

  void point_sources_at(int64_t lane) {
    if (layout_.src0) args_.src0 = unit_.at(layout_.src0->at) + layout_.src0->bytes(lane);
    if (layout_.src1) args_.src1 = unit_.at(layout_.src1->at) + layout_.src1->bytes(lane);
    if (layout_.src2) args_.src2 = unit_.at(layout_.src2->at) + layout_.src2->bytes(lane);
  }

  void call(std::byte* dst, int64_t position, size_t count) {
    args_.dst = dst;
    args_.position = position;
    args_.count = count;
    kernel_(args_);
  }

  const std::byte* gather(const LaneOperand& source, uint32_t repeat, uint32_t end, RepeatBuffer& buffer) {
    const std::byte* from = unit_.at(source.ref(repeat));
    if (source.contiguous(end)) return from;
    for (int64_t byte = 0; byte < source.bytes(end); byte += kBlockBytes, from += source.block_stride) {
      std::memcpy(buffer.bytes + byte, from, kBlockBytes);
    }
    return buffer.bytes;
  }

  void store(uint32_t repeat, const std::byte* result) {
    const LaneOperand& dst = layout_.dst;
    const LaneSet active = lanes_.active(repeat);
    std::byte* to = unit_.at(dst.ref(repeat));
    const bool contiguous = dst.contiguous(active.end());
    if (contiguous && active.is_prefix()) return static_cast<void>(std::memcpy(to, result, dst.bytes(active.end())));
    active.for_each_run(contiguous ? kMaskBits : dst.lanes_per_block(), [&](uint32_t lane, uint32_t count) {
      std::memcpy(to + dst.offset(lane), result + dst.bytes(lane), dst.bytes(count));
    });
  }

  const LaneLayout& layout_;
  const Lanes& lanes_;
  Unit& unit_;
  LaneKernel kernel_;
  KernelArgs& args_;
  uint64_t scalars_[kKernelLanes];
  RepeatBuffer gathered_[3];
  RepeatBuffer result_;
};

LaneKernel find_lane_kernel(LaneOp op, const KernelArgs& args) {
  const bool converts = op == LaneOp::Cast || op == LaneOp::Dequantize;
  const LaneKernel kernel = converts ? cast_kernel(op, args) : arithmetic_kernel(op, args);
  return kernel != nullptr ? kernel : scalar_kernel(op);
}

}  // namespace

void execute(const LaneWise& insn, Unit& unit) {
  KernelArgs args{.scalar = insn.scalar,
                  .dst_type = insn.dst_type,
                  .src_type = insn.src_type,
                  .rounding = insn.op == LaneOp::Cast ? rounding_of(insn.cast_mode) : Rounding::Rint,
                  .saturate = insn.saturate};
  if (insn.stored_scalar) std::memcpy(&args.scalar, unit.at(insn.src1.at), bytes_of(insn.src_type));
  const std::optional<regs::TensorCall> call =
      unit.generation().has_vector_registers ? regs::tensor_call_of(insn) : std::nullopt;
  if (call) args.call = &*call;
  LaneRunner(insn.layout(), unit, call ? regs::run_tensor_call : find_lane_kernel(insn.op, args), args).run();
}
ASCEMU_DEFINE_SHAPE(LaneWise);

void execute(const LaneCompare& insn, Unit& unit) {
  const LaneLayout layout = insn.layout();
  KernelArgs args{.scalar = insn.scalar, .src_type = insn.type};
  if (insn.stored_scalar) std::memcpy(&args.scalar, unit.at(insn.src1.at), bytes_of(insn.type));
  const bool on_registers = unit.generation().has_vector_registers;
  const regs::TensorCall call = regs::tensor_call_of(insn);
  args.call = &call;
  LaneRunner runner(layout, unit, on_registers ? regs::run_tensor_call : compare_kernel(insn.relation, insn.type),
                    args);
  if (layout.lanes.empty() || (!on_registers && !insn.to_register())) return runner.run();
  const Lanes written(insn.written(), layout.lanes.width());
  for (uint32_t repeat = insn.to_register() ? written.repeats() - 1 : 0; repeat < written.repeats(); ++repeat) {
    const LaneSet active = layout.lanes.active(repeat);
    uint64_t words[2] = {};
    std::memcpy(words, runner.compute(repeat), layout.dst.bytes(active.end()));
    words[0] &= active.low();
    words[1] &= active.high();
    std::memcpy(unit.at(layout.dst.ref(repeat)), words,
                insn.to_register() ? sizeof words : layout.dst.bytes(written.active(repeat).end()));
  }
}
ASCEMU_DEFINE_SHAPE(LaneCompare);

void execute(const LaneSelect& insn, Unit& unit) {
  KernelArgs args{.scalar = insn.scalar, .src_type = insn.type};
  if (insn.other == SelectOther::Stored) std::memcpy(&args.scalar, unit.at(insn.src1.at), bytes_of(insn.type));
  LaneRunner(insn.layout(unit), unit, select_kernel(insn.type), args).run();
}
ASCEMU_DEFINE_SHAPE(LaneSelect);

void execute(const Clobber& insn, Unit& unit) { std::fill_n(unit.at(insn.at), insn.bytes, kJunkByte); }
ASCEMU_DEFINE_SHAPE(Clobber);

void execute(const MoveCompareMask& insn, Unit& unit) {
  std::memmove(unit.at(insn.dst), unit.at(insn.src), spr::kCompareMaskBytes);
}
ASCEMU_DEFINE_SHAPE(MoveCompareMask);

}  // namespace ascemu
