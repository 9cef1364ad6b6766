#include "isa/library/values.h"

#include <algorithm>
#include <cstring>

#include "isa/model/chip/lane_table.h"
#include "isa/model/chip/library_arch.h"
#include "isa/model/insn/vector/compare.h"
#include "isa/model/insn/vector/lanewise.h"

namespace ascemu::library {
namespace {

const LaneTable& lane_table(const Call& call) {
  return *kLaneTables[arch_for_types(call.generation(), Space::WORK, Space::WORK)];
}

// Covers `dst` with as few instructions as it can: one, one for each row, or one for each repeat's worth of columns.
void issue_over(LaneWise insn, const Matrix& dst, const View* a, const View* b) {
  if (dst.rows == 0 || dst.columns == 0) return;
  const int64_t lanes = lanes_per_repeat(insn.dst_type, insn.src_type);
  const auto issue_with = [&](const LaneMask& mask, const auto& place) {
    insn.mask = mask;
    insn.dst = place(dst);
    if (a != nullptr) insn.src0 = place(*a);
    if (b != nullptr) insn.src1 = place(*b);
    issue(insn);
  };
  bool contiguous = true, whole_blocks = true;
  for (const View* view : {static_cast<const View*>(&dst), a, b}) {
    if (view == nullptr) continue;
    contiguous = contiguous && view->rows == dst.rows && view->contiguous();
    whole_blocks = whole_blocks && view->row_step() % kBlockBytes == 0;
  }

  dst.call().barrier();
  if (contiguous || !whole_blocks || dst.rows <= ceil_div(dst.columns, lanes)) {
    for (int64_t row = 0; row < (contiguous ? 1 : dst.rows); ++row) {
      issue_with(LaneMask::counted(dst.columns * (contiguous ? dst.rows : 1)), [&](const View& view) {
        return view.spread ? Strided{view.address(row), 0, 0} : dense(view.address(row), view.type, lanes);
      });
    }
    return;
  }
  for (int64_t row = 0; row < dst.rows; row += kMaxRepeat) {
    const auto repeats = static_cast<int32_t>(std::min<int64_t>(kMaxRepeat, dst.rows - row));
    for (int64_t column = 0; column < dst.columns; column += lanes) {
      issue_with(LaneMask::first(std::min(lanes, dst.columns - column), repeats), [&](const View& view) {
        return Strided{view.address(row, column), static_cast<uint16_t>(view.spread ? 0 : 1),
                       static_cast<uint16_t>(view.row_step() / kBlockBytes)};
      });
    }
  }
}

LaneWise lane_instruction(LaneOp op, DType dst_type, DType src_type) {
  LaneWise insn;
  insn.keeps_subnormals = true;
  insn.op = op;
  insn.dst_type = dst_type;
  insn.src_type = src_type;
  const bool narrow_float = is_float(dst_type) && dst_type != DType::F32;
  insn.saturate = narrow_float && (core_registers()[Register::Ctrl] & kCtrlKeepInfNan) == 0;
  return insn;
}

Matrix result_like(const Matrix& like, DType type) { return like.call().result(type, like.rows, like.columns); }

// A mode that the chip lacks for these types gives way to its default. False if it has no such cast.
bool cast_directly(const Matrix& dst, const Matrix& value, CastMode mode) {
  const EnumSet<CastMode> modes = lane_table(dst.call()).cast_modes[value.type][dst.type];
  for (const CastMode choice : {mode, CastMode::Rint, CastMode::None, CastMode::Round}) {
    if (!modes.contains(choice)) continue;
    LaneWise insn = lane_instruction(LaneOp::Cast, dst.type, value.type);
    insn.cast_mode = choice;
    issue_over(insn, dst, &value, nullptr);
    return true;
  }
  return false;
}

// The type to pass through where the chip has no direct cast.
DType stepping_stone(DType from, DType to) {
  constexpr DTypeSet kNarrowIntegers{DType::I4, DType::I8, DType::U8};
  constexpr DTypeSet kThroughBf16{DType::F4E2M1, DType::F4E1M2, DType::F8E8M0};
  if (kThroughBf16.contains(from) || kThroughBf16.contains(to)) return DType::BF16;
  if (kNarrowIntegers.contains(from)) return DType::F16;
  if (kNarrowIntegers.contains(to)) return from == DType::F32 ? DType::F16 : DType::F32;
  if (from == DType::U16) return DType::U32;
  return to == DType::U16 ? DType::I32 : DType::F32;
}

void copy_bits(const Matrix& dst, const Matrix& value) {
  if (bits_of(dst.type) == 8) {
    cast_directly(dst.as(DType::U8), convert(value.as(DType::U8), DType::F16), CastMode::None);
    return;
  }
  const DType word = bits_of(dst.type) == 16 ? DType::U16 : DType::U32;
  const Matrix source = value.as(word);
  apply(LaneOp::Copy, dst.as(word), &source);
}

Matrix bitwise(LaneOp op, const Matrix& a, const Matrix* b) {
  const DType word = has_op(a.call(), op, a.type) ? a.type : DType::U16;
  const Matrix result = result_like(a, a.type), first = a.as(word), second = (b != nullptr ? *b : a).as(word);
  apply(op, result.as(word), &first, b != nullptr ? &second : nullptr);
  return result;
}

Matrix with_float(LaneOp op, const Matrix& a, float b) { return apply(op, a, bits_of_float(b)); }

Condition compare(Relation relation, const Matrix& a, const Matrix* b, float scalar) {
  // A comparison takes whole repeats.
  const Matrix first = as_result(a).flat(), second = b != nullptr ? as_result(*b) : first;
  const int64_t count = round_up(first.columns, lanes_per_repeat(a.type));
  Condition condition{a.call().result(DType::U8, 1, count / 8)};
  LaneCompare insn;
  insn.relation = relation;
  insn.type = a.type;
  insn.mask = LaneMask::counted(count);
  insn.dst = condition.bits.at;
  insn.src0.at = first.at;
  insn.src1.at = second.at;
  insn.with_scalar = b == nullptr;
  insn.scalar = bits_of_float(scalar);
  a.call().barrier();
  issue(insn);
  return condition;
}

Matrix choose(const Condition& condition, const Matrix& chosen, const Matrix* otherwise, float scalar) {
  const auto laid_out = [](const Matrix& value) { return value.rows == 1 ? value : as_result(value); };
  const Matrix first = laid_out(chosen), second = otherwise != nullptr ? laid_out(*otherwise) : first;
  Matrix result = result_like(chosen, chosen.type);
  LaneSelect insn;
  insn.type = bits_of(chosen.type) == 16 ? DType::F16 : DType::F32;
  insn.other = otherwise != nullptr ? SelectOther::Tensor : SelectOther::Scalar;
  insn.mask = LaneMask::counted(result.flat().columns);
  insn.bits = condition.bits.at;
  insn.dst.at = result.at;
  insn.src0.at = first.at;
  insn.src1.at = second.at;
  insn.scalar = bits_of_float(scalar);
  chosen.call().barrier();
  issue(insn);
  return result;
}

}  // namespace

void apply(LaneOp op, const Matrix& dst, const Matrix* a, const Matrix* b, uint32_t scalar) {
  LaneWise insn = lane_instruction(op, dst.type, a != nullptr ? a->type : dst.type);
  insn.scalar = scalar;
  issue_over(insn, dst, a, b);
}

Matrix apply(LaneOp op, const Matrix& a, const Matrix& b) {
  Matrix result = a.call().result(a.type, std::max(a.rows, b.rows), a.spread ? b.columns : a.columns);
  apply(op, result, &a, &b);
  return result;
}

Matrix apply(LaneOp op, const Matrix& a, uint32_t scalar) {
  Matrix result = result_like(a, a.type);
  apply(op, result, &a, nullptr, scalar);
  return result;
}

bool has_op(const Call& call, LaneOp op, DType type) { return lane_table(call).results[op][type].contains(type); }

void store(const Matrix& dst, const Matrix& value, CastMode mode) {
  if (dst.type == value.type) return copy_bits(dst, value);
  if (cast_directly(dst, value, mode)) return;
  // Only an uint16_t comes this way, so the sign is clear.
  if (value.type == DType::U32) return store(dst, value.as(DType::I32), mode);
  DType step = stepping_stone(value.type, dst.type);
  if (step == value.type || step == dst.type) step = DType::F32;
  if (step == value.type || step == dst.type) dst.call().refuse(spelling_of(step == dst.type ? value.type : dst.type));
  // Rounding twice would be wrong.
  const bool to_integer = value.type == DType::F32 && step == DType::F16;
  store(dst, convert(to_integer ? rounded(value, mode) : value, step, mode), mode);
}

Matrix convert(const Matrix& value, DType type, CastMode mode) {
  if (value.type == type) return value;
  Matrix result = result_like(value, type);
  store(result, value, mode);
  return result;
}

Matrix to_float(const Matrix& value) { return convert(value, DType::F32); }

Matrix as_result(const Matrix& value) {
  if (value.is_result() && !value.spread) return value;
  Matrix result = result_like(value, value.type);
  store(result, value);
  return result;
}

Matrix filled(Call& call, DType type, uint64_t bits, int64_t rows, int64_t columns) {
  for (uint32_t width = bits_of(type); width < 64; width *= 2) bits |= bits << width;
  Matrix result = call.result(type, rows, columns);
  const Matrix words = result.flat().as(DType::U32);
  const auto low = static_cast<uint32_t>(bits), high = static_cast<uint32_t>(bits >> 32);
  apply(LaneOp::Duplicate, words, nullptr, nullptr, low);
  if (high == low) return result;
  LaneWise odd_words = lane_instruction(LaneOp::Duplicate, DType::U32, DType::U32);
  odd_words.mask = {MaskMode::Bits, static_cast<int32_t>(ceil_div(words.extent(), kRepeatBytes)), 0xaaaaaaaaaaaaaaaa,
                    0};
  odd_words.dst.at = result.at;
  odd_words.scalar = high;
  call.barrier();
  issue(odd_words);
  return result;
}

Matrix constant(const Matrix& like, float value) {
  return filled(like.call(), DType::F32, bits_of_float(value), like.rows, like.columns);
}

Matrix counting(Call& call, int64_t first, int64_t count) {
  Matrix result = call.result(DType::F32, 1, count);
  apply(LaneOp::Index, result, nullptr, nullptr, bits_of_float(static_cast<float>(first)));
  return result;
}

uint32_t bits_of_float(float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

Matrix operator+(const Matrix& a, const Matrix& b) { return apply(LaneOp::Add, a, b); }
Matrix operator-(const Matrix& a, const Matrix& b) { return apply(LaneOp::Sub, a, b); }
Matrix operator*(const Matrix& a, const Matrix& b) { return apply(LaneOp::Mul, a, b); }
Matrix operator/(const Matrix& a, const Matrix& b) { return apply(LaneOp::Div, a, b); }
Matrix max(const Matrix& a, const Matrix& b) { return apply(LaneOp::Max, a, b); }
Matrix min(const Matrix& a, const Matrix& b) { return apply(LaneOp::Min, a, b); }

Matrix operator&(const Matrix& a, const Matrix& b) { return bitwise(LaneOp::And, a, &b); }
Matrix operator|(const Matrix& a, const Matrix& b) { return bitwise(LaneOp::Or, a, &b); }
Matrix operator~(const Matrix& a) { return bitwise(LaneOp::Not, a, nullptr); }
Matrix operator^(const Matrix& a, const Matrix& b) {
  const Matrix either = a | b;
  return either & ~(a & b);
}
Matrix operator&(const Matrix& a, uint32_t bits) { return a & filled(a.call(), a.type, bits, a.rows, a.columns); }
Matrix operator<<(const Matrix& a, uint32_t distance) {
  return apply(LaneOp::ShiftLeft, a.as(DType::U32), distance).as(a.type);
}
Matrix operator>>(const Matrix& a, uint32_t distance) {
  return apply(LaneOp::ShiftRight, a.as(DType::U32), distance).as(a.type);
}

Matrix operator+(const Matrix& a, float b) { return with_float(LaneOp::Adds, a, b); }
Matrix operator-(const Matrix& a, float b) { return a + -b; }
Matrix operator*(const Matrix& a, float b) { return with_float(LaneOp::Muls, a, b); }
Matrix operator/(const Matrix& a, float b) { return a / constant(a, b); }
Matrix operator-(float a, const Matrix& b) { return -b + a; }
Matrix operator/(float a, const Matrix& b) { return constant(b, a) / b; }
Matrix operator-(const Matrix& a) { return a * -1.F; }
Matrix max(const Matrix& a, float b) { return with_float(LaneOp::Maxs, a, b); }
Matrix min(const Matrix& a, float b) { return with_float(LaneOp::Mins, a, b); }
Matrix abs(const Matrix& a) { return apply(LaneOp::Abs, a); }
Matrix sqrt(const Matrix& a) { return apply(LaneOp::Sqrt, a); }
Matrix exp(const Matrix& a) { return apply(LaneOp::Exp, a); }
Matrix ln(const Matrix& a) { return apply(LaneOp::Ln, a); }

Matrix rounded(const Matrix& a, CastMode mode) {
  Matrix result = result_like(a, DType::F32);
  if (cast_directly(result, a, mode)) return result;
  // From here on every float is a whole number.
  return select(abs(a) < 0x1p23F, to_float(convert(a, DType::I32, mode)), a);
}

Condition operator<(const Matrix& a, const Matrix& b) { return compare(Relation::LT, a, &b, 0); }
Condition operator==(const Matrix& a, const Matrix& b) { return compare(Relation::EQ, a, &b, 0); }
Condition operator<(const Matrix& a, float b) { return compare(Relation::LT, a, nullptr, b); }
Condition operator>(const Matrix& a, float b) { return compare(Relation::GT, a, nullptr, b); }
Condition operator==(const Matrix& a, float b) { return compare(Relation::EQ, a, nullptr, b); }

Matrix select(const Condition& condition, const Matrix& chosen, const Matrix& otherwise) {
  return choose(condition, chosen, &otherwise, 0);
}
Matrix select(const Condition& condition, const Matrix& chosen, float otherwise) {
  return choose(condition, chosen, nullptr, otherwise);
}
Matrix select(const Condition& condition, float chosen, const Matrix& otherwise) {
  return select(condition, constant(otherwise, chosen), otherwise);
}

}  // namespace ascemu::library
