#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

#include "emu/execute/define_kind.h"
#include "emu/execute/lanes/arrays.h"
#include "emu/execute/lanes/kernel.h"
#include "emu/execute/local_memory.h"
#include "isa/model/insn/vector/clobber.h"
#include "isa/model/insn/vector/compare.h"
#include "isa/model/insn/vector/lanewise.h"
#include "isa/model/insn/vector/layout.h"
#include "isa/model/insn/vector/spr.h"

namespace ascemu {
namespace {

struct alignas(64) RepeatBuffer {
  std::byte bytes[kRepeatBytes];
};

// The second source of an instruction that has only one.
class ScalarLanes {
 public:
  explicit ScalarLanes(const KernelArgs& args) {
    std::ranges::fill(words_, repeated_lane(args.scalar, bytes_of(args.src_type)));
  }
  void lend_to(KernelArgs& args) const {
    args.src1 = reinterpret_cast<const std::byte*>(words_);
    args.src1_index_mask = 0;
  }

 private:
  uint64_t words_[kKernelLanes];
};

// Whether one pass from first lane to last reads each source byte before it is overwritten.
bool is_one_pass(const LaneLayout& layout) {
  const Lanes& lanes = layout.lanes;
  const LaneOperand& dst = layout.dst;
  const auto streams = [&](const std::optional<LaneOperand>& source) {
    if (!source) return true;
    if (source->at.space != dst.at.space) return lanes.dense(*source);
    const int64_t ahead = source->at.offset - dst.at.offset;
    return lanes.dense(*source) && ((ahead >= 0 && source->bits >= dst.bits) || ahead >= dst.bytes(lanes.end()) ||
                                    -ahead >= source->bytes(lanes.end()));
  };
  return lanes.dense(dst) && streams(layout.src0) && streams(layout.src1) && streams(layout.src2);
}

void point_at_sources(KernelArgs& args, const LaneLayout& layout, ExecContext& context, int64_t lane) {
  if (layout.src0) args.src0 = context.at(layout.src0->at) + layout.src0->bytes(lane);
  if (layout.src1) args.src1 = context.at(layout.src1->at) + layout.src1->bytes(lane);
  if (layout.src2) args.src2 = context.at(layout.src2->at) + layout.src2->bytes(lane);
}

// Feeds a kernel the lanes of one instruction. A repeat reads all its sources before it writes.
class LaneRunner {
 public:
  LaneRunner(const LaneLayout& layout, ExecContext& context, LaneKernel kernel, KernelArgs& args)
      : layout_(layout), lanes_(layout.lanes), context_(context), kernel_(kernel), args_(args) {
    if (!layout.src1) scalars_.emplace(args).lend_to(args);
  }

  void run() {
    if (lanes_.empty()) return;
    if (is_one_pass(layout_)) return run_dense();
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
  void run_dense() {
    const int64_t count = lanes_.end();
    const int64_t body = count - count % kKernelLanes;
    std::byte* dst = context_.at(layout_.dst.at);
    int64_t done = 0;
    for (const int64_t piece = ReadAhead::kPieceBytes * 8 >> std::countr_zero(layout_.dst.bits);
         context_.read_ahead().busy() && body - done >= piece; done += piece) {
      context_.read_ahead().between_pieces();
      point_at_sources(args_, layout_, context_, done);
      call(dst + layout_.dst.bytes(done), done, piece);
    }
    point_at_sources(args_, layout_, context_, done);
    call(dst + layout_.dst.bytes(done), done, body - done);
    if (body == count) return;
    point_at_sources(args_, layout_, context_, body);
    call(result_.bytes, body, kKernelLanes);
    std::memcpy(dst + layout_.dst.bytes(body), result_.bytes, layout_.dst.bytes(count - body));
  }

  void call(std::byte* dst, int64_t position, size_t count) {
    args_.dst = dst;
    args_.position = position;
    args_.count = count;
    kernel_(args_);
  }

  const std::byte* gather(const LaneOperand& source, uint32_t repeat, uint32_t end, RepeatBuffer& buffer) {
    const std::byte* from = context_.at(source.ref(repeat));
    if (source.contiguous(end)) return from;
    for (int64_t byte = 0; byte < source.bytes(end); byte += kBlockBytes, from += source.block_stride) {
      std::memcpy(buffer.bytes + byte, from, kBlockBytes);
    }
    return buffer.bytes;
  }

  void store(uint32_t repeat, const std::byte* result) {
    const LaneOperand& dst = layout_.dst;
    const LaneSet active = lanes_.active(repeat);
    std::byte* to = context_.at(dst.ref(repeat));
    const bool contiguous = dst.contiguous(active.end());
    if (contiguous && active.is_prefix()) {
      // A copy of a constant size is inlined.
      const int64_t bytes = dst.bytes(active.end());
      return static_cast<void>(bytes == kRepeatBytes ? std::memcpy(to, result, kRepeatBytes)
                                                     : std::memcpy(to, result, bytes));
    }
    active.for_each_run(contiguous ? kMaskBits : dst.lanes_per_block(), [&](uint32_t lane, uint32_t count) {
      std::memcpy(to + dst.offset(lane), result + dst.bytes(lane), dst.bytes(count));
    });
  }

  const LaneLayout& layout_;
  const Lanes& lanes_;
  ExecContext& context_;
  LaneKernel kernel_;
  KernelArgs& args_;
  std::optional<ScalarLanes> scalars_;
  RepeatBuffer gathered_[3];
  RepeatBuffer result_;
};

LaneKernel kernel_of(const LaneWise& insn, const ExecContext& context, KernelArgs& args) {
  LaneForm form{insn.op, insn.dst_type, insn.src_type, insn.cast_mode, insn.saturate};
  form.wraps_casts = (uint64_t{insn.ctrl_modes} << LaneWise::kCtrlModesShift & kCtrlWrapCasts) != 0;
  if (context.generation().has_vector_registers) {
    form.scalar_first = insn.scalar_first;
    form.ctrl = uint64_t{insn.ctrl_modes} << LaneWise::kCtrlModesShift & ~(insn.saturate ? kCtrlKeepInfNan : 0);
    form.keeps_subnormals = insn.keeps_subnormals;
    form.cast_saturates = true;
  }
  return lane_kernel(form, args);
}

// Instructions of one form on plain arrays: their kernel is chosen once.
class PlainCall {
 public:
  PlainCall(const LaneWise& insn, const LaneWise::Plain& form, const ExecContext& context)
      : form_(form), kernel_(kernel_of(insn, context, args_)) {}

  static bool serves(const LaneWise& insn, const LaneWise::Plain& form) {
    return form.lanes != 0 && form.lanes * bytes_of(insn.dst_type) <= int64_t{ReadAhead::kPieceBytes};
  }

  void operator()(const void* data, ExecContext& context) {
    const auto& insn = *static_cast<const LaneWise*>(data);
    std::byte* dst = context.at(insn.dst.at);
    const bool same_scalar = std::exchange(args_.scalar, insn.scalar) == insn.scalar;
    if (form_.sources > 0) args_.src0 = context.at(insn.src0.at);
    if (form_.sources > 1) {
      args_.src1 = context.at(insn.src1.at);
    } else {
      if (!same_scalar || !scalars_) scalars_.emplace(args_);
      scalars_->lend_to(args_);
    }
    args_.src2 = dst;
    args_.count = round_up(form_.lanes, kKernelLanes);
    if (form_.lanes % kKernelLanes == 0) {
      args_.dst = dst;
      return kernel_(args_);
    }
    alignas(64) std::byte result[ReadAhead::kPieceBytes + kKernelLanes * sizeof(uint64_t)];
    args_.dst = result;
    kernel_(args_);
    std::memcpy(dst, result, form_.lanes * bytes_of(insn.dst_type));
  }

 private:
  LaneWise::Plain form_;
  KernelArgs args_;
  LaneKernel kernel_;
  std::optional<ScalarLanes> scalars_;
};

}  // namespace

Execution prepare(const LaneWise& insn, const ExecContext& context) {
  const LaneWise::Plain form = insn.plain();
  return PlainCall::serves(insn, form) ? PlainCall(insn, form, context) : Execution();
}

void execute(const LaneWise& insn, ExecContext& context) {
  if (const LaneWise::Plain form = insn.plain(); PlainCall::serves(insn, form))
    return PlainCall(insn, form, context)(&insn, context);
  KernelArgs args{.scalar = insn.scalar};
  if (insn.stored_scalar) std::memcpy(&args.scalar, context.at(insn.src1.at), bytes_of(insn.src_type));
  LaneRunner(insn.layout(), context, kernel_of(insn, context, args), args).run();
}
ASCEMU_DEFINE_KIND(LaneWise);

void execute(const LaneCompare& insn, ExecContext& context) {
  const LaneLayout layout = insn.layout();
  KernelArgs args{.scalar = insn.scalar, .src_type = insn.type};
  if (insn.stored_scalar) std::memcpy(&args.scalar, context.at(insn.src1.at), bytes_of(insn.type));
  const bool on_registers = context.generation().has_vector_registers;
  LaneRunner runner(layout, context, compare_kernel(insn.relation, insn.type, on_registers, args), args);
  if (layout.lanes.empty() || (!on_registers && !insn.to_register())) return runner.run();
  const Lanes written(insn.written(), layout.lanes.width());
  for (uint32_t repeat = insn.to_register() ? written.repeats() - 1 : 0; repeat < written.repeats(); ++repeat) {
    const LaneSet active = layout.lanes.active(repeat);
    uint64_t words[2] = {};
    std::memcpy(words, runner.compute(repeat), layout.dst.bytes(active.end()));
    words[0] &= active.low();
    words[1] &= active.high();
    std::memcpy(context.at(layout.dst.ref(repeat)), words,
                insn.to_register() ? sizeof words : layout.dst.bytes(written.active(repeat).end()));
  }
}
ASCEMU_DEFINE_KIND(LaneCompare);

void execute(const LaneSelect& insn, ExecContext& context) {
  KernelArgs args{.scalar = insn.scalar, .src_type = insn.type, .scalar_first = insn.scalar_first};
  if (insn.other == SelectOther::Stored) std::memcpy(&args.scalar, context.at(insn.src1.at), bytes_of(insn.type));
  LaneRunner(insn.layout(context), context, select_kernel(insn.type), args).run();
}
ASCEMU_DEFINE_KIND(LaneSelect);

void execute(const Clobber& insn, ExecContext& context) { std::fill_n(context.at(insn.at), insn.bytes, kPoisonByte); }
ASCEMU_DEFINE_KIND(Clobber);

void execute(const MoveCompareMask& insn, ExecContext& context) {
  std::memmove(context.at(insn.dst), context.at(insn.src), spr::kCompareMaskBytes);
}
ASCEMU_DEFINE_KIND(MoveCompareMask);

}  // namespace ascemu
