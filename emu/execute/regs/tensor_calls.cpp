#include "emu/execute/regs/tensor_calls.h"

#include <algorithm>
#include <cstring>

#include "emu/execute/convert.h"
#include "emu/execute/regs/lane_kernels.h"
#include "emu/execute/regs/lane_moves.h"

namespace ascemu::regs {
namespace {

struct alignas(64) CallLanes {
  std::byte bytes[kVectorBytes];
};

std::optional<RegOp> register_op_of(LaneOp op) {
  using enum LaneOp;
  switch (op) {
    case Add:
    case Adds:
    case AddRelu: return RegOp::Add;
    case Sub:
    case Subs:
    case SubRelu: return RegOp::Sub;
    case Mul:
    case Muls: return RegOp::Mul;
    case Div:
    case Divs: return RegOp::Div;
    case Max:
    case Maxs: return RegOp::Max;
    case Min:
    case Mins: return RegOp::Min;
    case And:
    case Ands: return RegOp::And;
    case Or:
    case Ors: return RegOp::Or;
    case MulAddDst:
    case Axpy:
    case FusedMulAdd:
    case MulAddRelu: return RegOp::MulAddDst;
    case ShiftLeft:
    case ShiftLeftBy: return RegOp::ShiftLeft;
    case ShiftRight:
    case ShiftRightBy: return RegOp::ShiftRight;
    case Sqrt:
    case Rsqrt: return RegOp::Sqrt;
    case Reciprocal: return RegOp::Move;
    case Exp: return RegOp::Exp;
    case Ln: return RegOp::Ln;
    case Abs: return RegOp::Abs;
    case Relu: return RegOp::Relu;
    case Not: return RegOp::Not;
    case Neg: return RegOp::Neg;
    case Cast: return RegOp::Cast;
    case Truncate: return RegOp::Truncate;
    case Prelu: return RegOp::Prelu;
    case AbsSub: return RegOp::AbsSub;
    case ExpSub: return RegOp::ExpSub;
    case MulsCast: return RegOp::MulsCast;
    default: return std::nullopt;
  }
}

bool computes_as_elsewhere(const LaneWise& insn) {
  using enum LaneOp;
  constexpr EnumSet<LaneOp> kExact{Add, Adds, Sub, Mul, Muls, Max, Maxs, Min, Mins, Abs, Relu};
  if (insn.op == MulAddDst || insn.op == Axpy) return insn.dst_type != insn.src_type;
  if (insn.op == Cast) return insn.dst_type == DType::F64 || insn.src_type == DType::F64;
  return kExact.contains(insn.op) && DTypeSet{DType::F16, DType::F32}.contains(insn.src_type);
}

// One register instruction, ready to run on up to a register of lanes.
class CallStep {
 public:
  CallStep(const RegCode& code, uint64_t ctrl)
      : kernel_(code.op == RegOp::Move ? nullptr : register_kernel(code, ctrl, args_)) {}

  const std::byte* operator()(size_t count, const std::byte* a, const std::byte* b, const std::byte* old = nullptr) {
    if (kernel_ == nullptr) return a;
    args_.dst = result_.bytes;
    args_.src0 = a;
    args_.src1 = b;
    args_.src2 = old;
    args_.count = count;
    kernel_(args_);
    return result_.bytes;
  }

 private:
  CallLanes result_;
  KernelArgs args_;
  LaneKernel kernel_;
};

}  // namespace

std::optional<TensorCall> tensor_call_of(const LaneWise& insn) {
  using enum LaneOp;
  const std::optional<RegOp> op = register_op_of(insn.op);
  if (!op || computes_as_elsewhere(insn)) return std::nullopt;
  TensorCall call{
      {*op, insn.dst_type, insn.src_type}, uint64_t{insn.ctrl_modes} << LaneWise::kCtrlModesShift, insn.scalar_first};
  if (insn.saturate) call.ctrl &= ~kCtrlKeepInfNan;
  call.code.mode = index_of(insn.cast_mode);
  call.code.flags = RegCode::kSaturate | (insn.keeps_subnormals ? RegCode::kKeepSubnormals : 0);
  call.scales_dst = insn.op == FusedMulAdd || insn.op == MulAddRelu;
  if (insn.op == Reciprocal || insn.op == Rsqrt) call.then = RegOp::Div;
  if (EnumSet<LaneOp>{AddRelu, SubRelu, MulAddRelu}.contains(insn.op) && insn.dst_type != DType::U64)
    call.then = RegOp::Relu;
  return call;
}

TensorCall tensor_call_of(const LaneCompare& insn) {
  TensorCall call{{RegOp::Compare, insn.type, insn.type}};
  call.code.mode = index_of(insn.relation);
  return call;
}

void run_tensor_call(const KernelArgs& args) {
  const TensorCall& call = *args.call;
  const DType type = call.code.type;
  CallStep first(call.code, call.ctrl);
  CallStep then({.op = call.then.value_or(RegOp::Move), .type = type, .from = type, .flags = call.code.flags},
                call.ctrl);
  CallLanes scalars, ones;
  if (args.src1_index_mask == 0) fill_lanes(scalars.bytes, args.scalar, bytes_of(call.code.from), kVectorBytes);
  if (call.then == RegOp::Div)
    fill_lanes(ones.bytes, is_float(type) ? round_to_float(type, 1) : 1, bytes_of(type), kVectorBytes);

  const size_t lanes = lanes_per_repeat(type, call.code.from);
  const size_t dst_bits = call.code.op == RegOp::Compare ? 1 : bits_of(type);
  for (size_t done = 0; done < args.count; done += lanes) {
    const size_t count = std::min(lanes, args.count - done);
    const size_t skip = done * bits_of(call.code.from) / 8;
    const std::byte* a = args.src0 + skip;
    const std::byte* b = args.src1_index_mask == 0 ? scalars.bytes : args.src1 + skip;
    const std::byte* old = args.src2 != nullptr ? args.src2 + skip : nullptr;
    if (call.scalar_first) std::swap(a, b);
    if (call.scales_dst) std::swap(b, old);
    const std::byte* result = first(count, a, b, old);
    result = then(count, call.then == RegOp::Div ? ones.bytes : result, result);
    std::memcpy(args.dst + done * dst_bits / 8, result, count * dst_bits / 8);
  }
}

}  // namespace ascemu::regs
