// Chooses the kernel of a lane-wise instruction, and what saturates.

#include <algorithm>
#include <cstring>

#include "emu/execute/lanes/arrays.h"
#include "emu/execute/lanes/families.h"
#include "isa/model/registers.h"

namespace ascemu {
namespace {

// A kernel does not know whether its second source is a scalar.
LaneOp form_with_two_arrays(LaneOp op) {
  using enum LaneOp;
  switch (op) {
    case Adds: return Add;
    case Subs: return Sub;
    case Muls: return Mul;
    case Divs: return Div;
    case Maxs: return Max;
    case Mins: return Min;
    case Ands: return And;
    case Ors: return Or;
    case Axpy: return MulAddDst;
    case LeakyRelu: return Prelu;
    case ShiftLeft: return ShiftLeftBy;
    case ShiftRight: return ShiftRightBy;
    default: return op;
  }
}

void run_in_pieces(const KernelArgs& whole) {
  alignas(64) std::byte scalars[kPieceLanes * sizeof(uint64_t)];
  const bool has_scalar = whole.src1_index_mask == 0;
  const uint32_t size = bytes_of(whole.src_type);
  if (has_scalar) fill_lanes(scalars, lane_at(whole.src1, size, 0), size, std::min(kPieceLanes, whole.count) * size);
  KernelArgs piece = whole;
  piece.src1_index_mask = ~size_t{0};
  for (size_t done = 0; done < whole.count; done += kPieceLanes) {
    const size_t skipped = done * bits_of(whole.src_type) / 8;
    const auto from = [skipped](const std::byte* source) { return source != nullptr ? source + skipped : nullptr; };
    piece.dst = whole.dst + done * (whole.relation ? 1 : bits_of(whole.dst_type)) / 8;
    piece.src0 = from(whole.src0);
    piece.src1 = has_scalar ? scalars : from(whole.src1);
    piece.src2 = from(whole.src2);
    if (whole.scalar_first) std::swap(piece.src0, piece.src1);
    piece.count = std::min(kPieceLanes, whole.count - done);
    piece.position = whole.position + static_cast<int64_t>(done) * whole.position_step;
    whole.for_each_piece(piece);
  }
}

LaneKernel in_pieces(LaneKernel kernel, KernelArgs& args) {
  args.for_each_piece = kernel;
  return run_in_pieces;
}

void copy_lanes(const KernelArgs& args) { std::memmove(args.dst, args.src0, args.count * bytes_of(args.dst_type)); }

LaneKernel choose_cast(const LaneForm& form, KernelArgs& args) {
  const DType to = form.dst_type;
  const DType from = form.src_type;
  if (to == DType::F64 || from == DType::F64) return in_pieces(wide::cast_doubles, args);
  args.saturate = form.ctrl      ? cast_saturates(*form.ctrl, to, form.cast_saturates)
                  : is_float(to) ? form.saturate
                                 : !form.wraps_casts;
  if (to == DType::F8E8M0) {
    args.rounding = Rounding::Trunc;
    args.saturate = true;
    return in_pieces(wide::cast_floats_keeping_nan, args);
  }
  if (!is_float(from) && !is_float(to) && bits_of(to) > bits_of(from)) args.saturate = true;
  if (const LaneKernel simd = is_float(to) || args.saturate ? cast_kernel(args) : nullptr) return simd;
  if (!is_float(from)) return in_pieces(wide::cast_integers, args);
  if (!is_float(to)) return in_pieces(wide::cast_floats_to_integers, args);
  if (to == DType::HiF8 && form.cast_mode == CastMode::Hybrid) return in_pieces(wide::cast_hybrid, args);
  const bool keeps_nan = (to == DType::F8E4M3 || to == DType::F8E5M2) && (form.ctrl.value_or(0) & kCtrlKeepFp8Nan) != 0;
  return in_pieces(keeps_nan ? wide::cast_floats_keeping_nan : wide::cast_floats, args);
}

bool floats_saturate(const LaneForm& form) {
  using enum LaneOp;
  if (!form.ctrl) return form.saturate;
  // These saturate whenever they are asked to, and the others only while CTRL holds for every instruction.
  constexpr EnumSet<LaneOp> kWhenAsked{Add,   Adds,        Sub,         Mul,     Muls,       Max,
                                       Maxs,  Min,         Mins,        Abs,     Relu,       LeakyRelu,
                                       Index, AddReluCast, SubReluCast, MulCast, AddDeqRelu, Dequantize};
  if (form.saturate && kWhenAsked.contains(form.op) && !(kComplexTypes | DType::BF16).contains(form.src_type))
    return true;
  return DTypeSet{DType::F16, DType::C32}.contains(form.dst_type) && form.op != Truncate &&
         (*form.ctrl & (kCtrlKeepInfNan | kCtrlGlobalSaturation)) == kCtrlGlobalSaturation;
}

bool integers_saturate(const LaneForm& form, LaneOp op) {
  using enum LaneOp;
  const bool asked = form.ctrl ? (*form.ctrl & kCtrlSaturateIntegers) != 0 : form.saturate;
  return asked && bits_of(form.dst_type) < 64 &&
         EnumSet<LaneOp>{Add, Sub, Mul, Neg, Abs, AddRelu, SubRelu}.contains(op);
}

LaneKernel choose(const LaneForm& form, KernelArgs& args) {
  using enum LaneOp;
  switch (args.op) {
    case Cast: return choose_cast(form, args);
    case Dequantize: return cast_kernel(args);
    case Copy: return copy_lanes;
    case Index: return in_pieces(wide::count_lanes, args);
    case AddDeqRelu: return in_pieces(wide::add_dequantize_relu, args);
    case Log2:
    case Log10:
      return in_pieces(form.keeps_subnormals ? wide::take_logarithms : wide::take_logarithms_of_normals, args);
    case Duplicate:
    case And:
    case Or:
    case Xor:
    case Not: return integer_kernel(args);
    default: break;
  }
  if (kComplexTypes.contains(form.src_type)) return in_pieces(wide::compute_complex, args);
  if (is_float(form.src_type) || form.src_type != form.dst_type)
    return float_kernel(args, form.ctrl.has_value(), form.keeps_subnormals);
  return integers_saturate(form, args.op) ? in_pieces(wide::compute_saturating, args) : integer_kernel(args);
}

}  // namespace

bool cast_saturates(uint64_t ctrl, DType to, bool asked) {
  if ((ctrl & kCtrlGlobalSaturation) == 0) return asked;
  return (ctrl & (is_float(to) ? kCtrlKeepInfNan : kCtrlWrapCasts)) == 0;
}

LaneKernel lane_kernel(const LaneForm& form, KernelArgs& args) {
  args.op = form_with_two_arrays(form.op);
  args.dst_type = form.dst_type;
  args.src_type = form.src_type;
  const bool rounds = form.op == LaneOp::Cast || form.op == LaneOp::Truncate;
  args.rounding = rounds ? rounding_of(form.cast_mode) : Rounding::Rint;
  args.saturate = form.op == LaneOp::Cast ? form.saturate : floats_saturate(form);
  args.scalar_first = form.scalar_first;
  const LaneKernel kernel = choose(form, args);
  return form.scalar_first && kernel != run_in_pieces ? in_pieces(kernel, args) : kernel;
}

LaneKernel compare_kernel(Relation relation, DType type, bool on_registers, KernelArgs& args) {
  args.relation = relation;
  args.dst_type = args.src_type = type;
  if (!is_float(type)) return integer_compare_kernel(type);
  const bool widens = type == DType::BF16 || (on_registers && relation == Relation::NE);
  return widens ? in_pieces(wide::compare_floats, args) : float_compare_kernel(relation, type);
}

}  // namespace ascemu
