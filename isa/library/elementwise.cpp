#include "isa/library/elementwise.h"

#include <algorithm>
#include <limits>

#include "isa/library/formulas.h"
#include "isa/library/moves.h"
#include "isa/library/tiles.h"

namespace ascemu::library {
namespace {

using F = Function;

struct FunctionTypes {
  DTypeSet everywhere;
  DTypeSet on_registers;
};

FunctionTypes source_types(Function function) {
  switch (function) {
    case F::Power:
      return {kHalfAndFloat | DType::I32, {DType::I8, DType::U8, DType::I16, DType::U16, DType::U32, DType::BF16}};
    case F::Sign: return {kHalfAndFloat, DType::I64};
    case F::Xor: return {{DType::I16, DType::U16}};
    case F::ReGlu: return {kHalfAndFloat | DType::BF16};
    case F::Hypot:
    case F::IsFinite: return {{}, kHalfAndFloat | DType::BF16};
    case F::SinCos:
    case F::Fma:
    case F::Rint:
    case F::IsInf:
    case F::IsNan: return {{}, kHalfAndFloat};
    default: break;
  }
  if (function >= F::BitwiseAnd && function <= F::BitwiseXor) return {{}, kIntegers};
  if (function == F::Clamp || (function >= F::Where && function <= F::LogicalXor)) return {{}, kNumbers};
  return {kHalfAndFloat};
}

Matrix indicator(const Condition& condition, const Matrix& like) { return select(condition, constant(like, 1), 0.F); }

// 1 for zero, else 0.
Matrix is_zero(const Matrix& x) {
  const DType readable = x.type == DType::U16   ? DType::I16
                         : x.type == DType::U32 ? DType::I32
                         : x.type == DType::U64 ? DType::I64
                                                : x.type;
  const Matrix number = to_float(x.as(readable));
  return indicator(number == 0.F, number);
}

Matrix where(const Matrix& condition, const Matrix& a, const Matrix& b) {
  const Matrix chosen = to_float(condition);
  if (bits_of(a.type) == 8) {
    const auto widened = [](const Matrix& bytes) { return convert(bytes.as(DType::U8), DType::F16); };
    return convert(where(chosen, widened(a), widened(b)), DType::U8).as(a.type);
  }
  if (bits_of(a.type) < 64) return select(chosen == 0.F, b, a);
  Matrix element = counting(a.call(), 0, 2 * a.columns);
  split_off(element, 2);
  return where(take(chosen, element), a.as(DType::U32), b.as(DType::U32)).as(a.type);
}

// Results wrap. A negative exponent gives 0, unless the base is 1 or -1.
Matrix integer_power(const Matrix& x, const Matrix& y) {
  const uint32_t width = bits_of(x.type);
  const bool is_signed = kSignedTypes.contains(x.type);
  const auto widened = [&](const Matrix& value) {
    return width == 32 ? value.as(DType::I32) : convert(value, DType::I32);
  };
  const Matrix exponent = widened(y);
  Matrix base = widened(x), result = filled(x.call(), DType::I32, 1, 1, x.columns);
  const Condition is_unit = abs(to_float(base)) == 1.F;
  for (uint32_t place = 0; place < width; ++place) {
    const Matrix digit = exponent << (31 - place) >> 31;
    result = result * apply(LaneOp::Adds, digit * apply(LaneOp::Adds, base, ~0U), 1);
    base = base * base;
  }
  if (is_signed) result = select(is_unit, result, select(to_float(exponent) > -1.F, result, 0.F));
  if (width == 32) return result.as(x.type);
  const Matrix top = result << (32 - width);
  return is_signed ? apply(LaneOp::ShiftRight, top, 32 - width) : top >> (32 - width);
}

Matrix gated(const Matrix& x, const Matrix& gate) { return x / (exp(-gate) + 1.F); }
Matrix gelu(const Matrix& x) { return gated(x, x * (x * x * 0.0713548163F + 1.59576912F)); }

Matrix faster_gelu_v2(const Matrix& x) {
  const Matrix gap = min(abs(x * 0.7071F), 1.769F) - 1.769F, height = gap * gap * -0.1444F + 0.5F;
  return x * (select(x < 0.F, -height, height) + 0.5F);
}

Matrix sign(const Matrix& x) {
  if (x.type == DType::I64) {
    const auto all = [&](uint64_t bits) { return filled(x.call(), x.type, bits, 1, x.columns); };
    return min(max(x, all(~uint64_t{0})), all(1));
  }
  const Matrix number = to_float(x);
  return select(number < 0.F, -1.F, indicator(number > 0.F, number));
}

// One tile of a call.
class Evaluator {
 public:
  Evaluator(const ElementwiseCall& given, Call& call, const std::vector<Matrix>& tensors, const Tile& tile)
      : given_(given), call_(call), tensors_(tensors), tile_(tile) {}

  Matrix source(uint32_t which) const {
    const Operand& operand = given_.sources[which];
    if (!operand.is_tensor()) return filled(call_, operand.type, operand.bits, 1, tile_.columns);
    if (tensors_[which].columns >= tile_.column + tile_.columns) return tensors_[which][tile_];
    return take(tensors_[which], filled(call_, DType::F32, 0, 1, tile_.columns));
  }
  Matrix number(uint32_t which) const { return to_float(source(which)); }

  Matrix value(const Matrix& dst) const {
    switch (given_.function) {
      case F::Axpy: return to_float(dst) + number(0) * number(1);
      case F::Fma: return fma();
      case F::Sign: return sign(source(0));
      case F::Clamp: return min(max(source(0), source(1)), source(2));
      case F::ClampMax: return min(source(0), source(1));
      case F::ClampMin: return max(source(0), source(1));
      case F::Where: return where(source(2), source(0), source(1));
      case F::LogicalNot: return is_zero(source(0));
      case F::LogicalAnd:
      case F::LogicalAnds: return 1.F - max(is_zero(source(0)), is_zero(source(1)));
      case F::LogicalOr:
      case F::LogicalOrs: return 1.F - min(is_zero(source(0)), is_zero(source(1)));
      case F::LogicalXor: return abs(is_zero(source(0)) - is_zero(source(1)));
      case F::BitwiseAnd: return source(0) & source(1);
      case F::BitwiseNot: return ~source(0);
      case F::BitwiseOr: return source(0) | source(1);
      case F::BitwiseXor:
      case F::Xor: return source(0) ^ source(1);
      default: return is_float(given_.sources[0].type) ? of_floats(number(0)) : integer_power(source(0), source(1));
    }
  }

 private:
  Matrix fma() const {
    const Matrix a = source(0), b = source(1);
    Matrix sum = as_result(source(2));
    apply(LaneOp::MulAddDst, sum, &a, &b);
    return sum;
  }

  Matrix sine_beside_cosine(const Matrix& x) const {
    const formula::SineAndCosine both = formula::sincos(x, true);
    store(tensors_[2][tile_], both.cosine);
    return both.sine;
  }

  Matrix of_floats(const Matrix& x) const {
    constexpr float kUnbounded = std::numeric_limits<float>::infinity();
    // Every quotient of halves takes five rounds, and every one of floats 28.
    const uint32_t fmod_rounds = call_.on_registers() && given_.dst.type == DType::F32 ? 28 : 5;
    switch (given_.function) {
      case F::Acos: return formula::acos(x);
      case F::Acosh: return formula::acosh(x);
      case F::Asin: return formula::asin(x);
      case F::Asinh: return formula::asinh(x);
      case F::Atan: return formula::atan(x);
      case F::Atanh: return formula::atanh(x);
      case F::Cos: return formula::sincos(x, given_.option != 0).cosine;
      case F::Cosh: return formula::cosh(x);
      case F::Sin: return formula::sincos(x, given_.option != 0).sine;
      case F::Sinh: return formula::sinh(x);
      case F::SinCos: return sine_beside_cosine(x);
      case F::Tan: return formula::tan(x);
      case F::Tanh: return formula::tanh(x);
      case F::Erf: return formula::erf(x);
      case F::Erfc: return formula::erfc(x);
      case F::Lgamma: return formula::lgamma(x);
      case F::Digamma: return formula::digamma(x);
      case F::Exp: return formula::taylor_exp(x, given_.option);
      case F::Log: return ln(x);
      case F::Log2: return formula::log2(x);
      case F::Log10: return formula::log10(x);
      case F::Power: return formula::pow(x, number(1));
      case F::Hypot: return formula::hypot(x, number(1));
      case F::Fmod: return formula::fmod(x, number(1), fmod_rounds);
      case F::Ceil: return rounded(x, CastMode::Ceil);
      case F::Floor: return rounded(x, CastMode::Floor);
      case F::Frac: return x - rounded(x, CastMode::Trunc);
      case F::Trunc: return rounded(x, CastMode::Trunc);
      case F::IsFinite: return indicator(abs(x) < kUnbounded, x);
      case F::IsInf: return indicator(abs(x) == kUnbounded, x);
      case F::IsNan: return 1.F - indicator(abs(x) > -1.F, x);
      case F::Sigmoid: return gated(constant(x, 1), x);
      case F::Silu: return gated(x, x);
      case F::Swish: return gated(x, x * number(1));
      case F::Gelu: return gelu(x);
      case F::FasterGelu: return gated(x, x * 1.702F);
      case F::FasterGeluV2: return faster_gelu_v2(x);
      case F::GeGLU: return x * gelu(number(1));
      case F::ReGlu: return x * max(number(1), 0.F);
      case F::SwiGLU: return x * gated(number(1), number(1) * number(2));
      // Rint and Round.
      default: return rounded(x, CastMode::Rint);
    }
  }

  const ElementwiseCall& given_;
  Call& call_;
  const std::vector<Matrix>& tensors_;
  Tile tile_;
};

}  // namespace

uint32_t tmp_factor(Function function, uint32_t type_bytes, bool on_registers) {
  constexpr EnumSet<Function> kStayInRegisters{F::Digamma, F::Lgamma, F::Power, F::Round};
  if (on_registers && kStayInRegisters.contains(function)) return 0;
  const auto by_type = [type_bytes](uint32_t of_half, uint32_t of_float) {
    return type_bytes == 2 ? of_half : of_float;
  };
  switch (function) {
    case F::Acos:
    case F::Asin:
    case F::Cosh: return by_type(6, 2);
    case F::Acosh:
    case F::Ceil:
    case F::Trunc: return by_type(2, 1);
    case F::Atan: return by_type(12, 5);
    case F::Atanh:
    case F::Sinh:
    case F::Tanh: return by_type(4, 1);
    case F::Erf: return by_type(8, 3);
    case F::Cos:
    case F::Sin: return by_type(8, 2);
    case F::Exp: return by_type(4, 2);
    case F::Erfc: return by_type(16, 7);
    case F::Lgamma: return by_type(13, 7);
    case F::Digamma: return by_type(16, 6);
    case F::Floor: return by_type(2, 0);
    case F::Log2:
    case F::Round: return by_type(1, 0);
    case F::Axpy:
    case F::Frac:
    case F::GeGLU:
    case F::SwiGLU: return by_type(4, 0);
    case F::Fmod:
    case F::ReGlu: return by_type(6, 0);
    case F::Power: return by_type(8, 4);
    case F::Tan: return by_type(10, 4);
    case F::Asinh:
    case F::Sign:
    case F::Gelu:
    case F::FasterGelu:
    case F::FasterGeluV2: return 3;
    case F::ClampMax:
    case F::ClampMin:
    case F::Sigmoid:
    case F::Xor: return 1;
    default: return 0;
  }
}

void elementwise(const ElementwiseCall& given) {
  Call call(name_of(given.function), given.tmp);
  const Operand& main = given.sources[given.sources[0].is_tensor() || !given.sources[1].is_tensor() ? 0 : 1];
  const FunctionTypes types = source_types(given.function);
  call.accept(main, types.everywhere, types.on_registers);
  const int64_t count = given.count == kWholeTensor ? main.elements : given.count;
  const bool has_lone_element = (given.function == F::LogicalAnds || given.function == F::LogicalOrs) &&
                                given.sources[0].is_tensor() && given.sources[1].is_tensor();
  std::vector<Matrix> tensors;
  for (const Operand& source : given.sources) {
    tensors.push_back(call.tensor(source, has_lone_element && tensors.size() == given.option ? 1 : count));
  }
  const Matrix dst = call.tensor(given.dst, count);
  // Most functions forbid this, but shipping kernels call those in place that have a temporary buffer to work in.
  if ((given.function == F::Silu || given.function == F::Swish) && !call.on_registers() && dst.overlaps(tensors[0]))
    call.warn("give dst a buffer of its own", "dst overlaps the source");
  constexpr EnumSet<Function> kLongFormulas{F::Cos,    F::Sin,     F::SinCos, F::Tan, F::Erf,
                                            F::Lgamma, F::Digamma, F::Power,  F::Fmod};
  const bool is_long = kLongFormulas.contains(given.function) || bits_of(main.type) == 64;
  for_each_piece(count, is_long ? kUpTo31Values : kUpTo15Values,
                 [&](const Tile& tile) { store(dst[tile], Evaluator(given, call, tensors, tile).value(dst[tile])); });
  const int64_t bytes = bytes_of(main.type);
  // For the others isReuseSource is reserved.
  constexpr EnumSet<Function> kReuseFloats{F::Cos, F::Digamma, F::Lgamma, F::Sin};
  const bool may_reuse = kReuseFloats.contains(given.function) || (given.function == F::Exp && given.option != 0);
  if (given.reuses_source && may_reuse && main.type == DType::F32 && !call.on_registers())
    call.overwrite_source(tensors[0], {dst});
  const int64_t factor = tmp_factor(given.function, bytes, call.on_registers());
  // A clamp keeps only a mask there, and an Exp with no Taylor terms is one instruction.
  const bool clamps = given.function == F::ClampMax || given.function == F::ClampMin;
  if (count > 0 && (given.function != F::Exp || given.option != 0)) {
    call.require_tmp(factor * kBlockBytes, clamps ? kLeastClampTmpBytes : factor * kRepeatBytes);
    call.require_tmp_apart(std::min<int64_t>(factor, 1) * (clamps ? ceil_div(count, 8) : count * bytes));
  }
  call.finish(std::min<int64_t>(factor, 1) * count * bytes);
}

}  // namespace ascemu::library
