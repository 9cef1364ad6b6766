#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <optional>

#include "emu/execute/convert.h"
#include "isa/model/chip/reg_table.h"
#include "tests/kernel/reg_3510_aiv/bench.h"
#include "tests/support/simd_targets.h"

namespace ascemu::test {
namespace {

using enum RegRole;
using Wide = __int128;
constexpr const RegTable& kTable = kDav3510Registers;

Wide as_integer(DType type, uint64_t bits) {
  const uint32_t above = 64 - bits_of(type);
  return kSignedTypes.contains(type) ? Wide{static_cast<int64_t>(bits << above) >> above} : Wide{bits};
}

Wide integer_result(RegOp op, DType type, Wide a, Wide b, Wide old) {
  using Unsigned = unsigned __int128;
  switch (op) {
    case RegOp::Add: return a + b;
    case RegOp::Sub: return a - b;
    case RegOp::Mul:
    case RegOp::Mull: return static_cast<Unsigned>(a) * b;
    case RegOp::MulAddDst: return static_cast<Unsigned>(a) * b + old;
    case RegOp::Div: return b == 0 ? -1 : a / b;
    case RegOp::Max: return std::max(a, b);
    case RegOp::Min: return std::min(a, b);
    case RegOp::And: return a & b;
    case RegOp::Or: return a | b;
    case RegOp::Xor: return a ^ b;
    case RegOp::Not: return ~a;
    case RegOp::ShiftLeft: return b >= bits_of(type) ? 0 : static_cast<Unsigned>(a) << b;
    case RegOp::ShiftRight: return a >> std::min<Wide>(b, 64);
    case RegOp::AbsSub: return integer_result(RegOp::Abs, type, as_integer(type, a - b), 0, 0);
    case RegOp::Abs: return a < 0 ? -a : a;
    case RegOp::Neg: return -a;
    default: return std::max<Wide>(a, 0);
  }
}

Exact greater_of(Exact a, Exact b) {
  return std::isnan(a) || std::isnan(b) ? NAN : a > b || (a == b && std::signbit(b)) ? a : b;
}

// Rounded to odd, so that rounding it again to a lane is as good as rounding once.
Exact fused(Exact a, Exact b, Exact c) {
  const Exact sum = a * b + c;
  const Exact error = std::fabs(a * b) > std::fabs(c) ? a * b - sum + c : c - sum + a * b;
  int exponent = 0;
  const bool even = std::isfinite(sum) &&
                    std::fmod(std::ldexp(std::frexp(sum, &exponent), std::numeric_limits<Exact>::digits), 2) == 0;
  return even && error != 0 ? std::nextafter(sum, error * INFINITY) : sum;
}

Exact float_result(const RegCode& code, Exact a, Exact b, Exact old) {
  switch (code.op) {
    case RegOp::Add: return a + b;
    case RegOp::Sub: return a - b;
    case RegOp::Mul: return a * b;
    case RegOp::Div: return a / b;
    case RegOp::Max: return greater_of(a, b);
    case RegOp::Min: return -greater_of(-a, -b);
    case RegOp::Prelu: return std::signbit(a) ? a * b : a;
    case RegOp::AbsSub: return std::fabs(a - b);
    case RegOp::ExpSub: return std::exp(Exact{static_cast<float>(a - b)});
    case RegOp::MulAddDst: return fused(a, b, old);
    case RegOp::MulDstAdd: return fused(old, a, b);
    case RegOp::MulsCast: return decode(DType::F16, encode(DType::F16, static_cast<float>(a * b), CastMode::Round));
    case RegOp::Abs: return std::fabs(a);
    case RegOp::Neg: return -a;
    case RegOp::Relu: return a <= 0 ? 0 : a;
    case RegOp::Exp: return std::exp(a);
    case RegOp::Ln: return std::log(a);
    case RegOp::Log2: return std::log2(a);
    case RegOp::Log10: return std::log10(a);
    case RegOp::Sqrt: return std::sqrt(a);
    default: return std::fabs(a) < 0x1p30 ? decode(DType::I32, encode(DType::I32, a, CastMode{code.mode})) : a;
  }
}

uint64_t complex_result(const RegCode& code, uint64_t a_bits, uint64_t b_bits) {
  const DType part = code.from == DType::C32 ? DType::F16 : DType::F32;
  const auto value = [part](uint64_t bits) {
    return std::complex<Exact>(decode(part, bits & low_bits(bits_of(part))), decode(part, bits >> bits_of(part)));
  };
  const std::complex<Exact> a = value(a_bits), b = value(b_bits);
  if (code.op == RegOp::Abs) return encode(part, std::abs(a));
  const std::complex<Exact> result = code.op == RegOp::Add   ? a + b
                                     : code.op == RegOp::Sub ? a - b
                                     : code.op == RegOp::Mul ? a * b
                                                             : a * std::conj(b) / std::norm(b);
  return encode(part, result.real()) | encode(part, result.imag()) << bits_of(part);
}

bool approximates(RegOp op) { return (op >= RegOp::Exp && op <= RegOp::Log10) || op == RegOp::ExpSub; }

uint64_t lane_result(const RegCode& code, uint64_t a, uint64_t b, uint64_t old, bool saturate) {
  const DType type = code.type;
  if (code.op == RegOp::Move) return a;
  if (code.op == RegOp::Duplicate) return b;
  if (kComplexTypes.contains(code.from)) return complex_result(code, a, b);
  if (!is_float(type) || code.op == RegOp::Not) {
    return integer_result(code.op, type, as_integer(type, a), as_integer(type, b), as_integer(type, old)) &
           low_bits(bits_of(type));
  }
  const bool flushes =
      (approximates(code.op) || code.op == RegOp::Div || code.op == RegOp::Sqrt) && !code.has(RegCode::kKeepSubnormals);
  const auto flushed = [&](DType held, Exact value) {
    return flushes && std::fabs(value) < (held == DType::F16 ? 0x1p-14 : 0x1p-126) ? std::copysign(0.0L, value) : value;
  };
  const auto source = [&](uint64_t bits) {
    return code.op == RegOp::ExpSub ? decode(code.from, bits) : flushed(code.from, decode(code.from, bits));
  };
  return encode(type, flushed(type, float_result(code, source(a), source(b), decode(type, old))), CastMode::Rint,
                saturate);
}

// Lanes of floats may be so many representable numbers apart, and any NaN is as good as another.
bool alike(DType type, uint64_t got, uint64_t wanted, uint64_t ulps) {
  if (kComplexTypes.contains(type)) {
    const DType part = type == DType::C32 ? DType::F16 : DType::F32;
    const auto close = [&](uint32_t shift) {
      const auto value = [&](uint64_t bits) { return decode(part, bits >> shift & low_bits(bits_of(part))); };
      return std::fabs(value(got) - value(wanted)) <=
             (part == DType::F16 ? 0x1p-9 : 0x1p-21) * std::fabs(value(wanted));
    };
    return close(0) && close(bits_of(part));
  }
  if (is_float(type) && bits_of(type) >= 16 && std::isnan(decode(type, wanted))) return std::isnan(decode(type, got));
  return std::max(got, wanted) - std::min(got, wanted) <= ulps;
}

// Where the lanes of an instruction lie, by the vendor's description of RegLayout.
struct Layout {
  explicit Layout(const RegCode& code) {
    const uint32_t from_bits = bits_of(code.from) / (code.has(RegCode::kAPair) ? 2 : 1);
    const uint32_t to_bits = bits_of(code.type) / (code.has(RegCode::kDstPair) ? 2 : 1);
    count = 8 * kVectorBytes / std::max(from_bits, to_bits);
    const auto place = [&](uint32_t own, uint32_t other, uint32_t i) {
      return own == 4 ? i / 2 * 8 + 2 * code.part + i % 2 : own < other ? i * (other / own) + code.part : i;
    };
    for (uint32_t i = 0; i < count; ++i) {
      source.push_back(place(from_bits, to_bits, i));
      result.push_back(place(to_bits, from_bits, i));
      mask_bit.push_back((to_bits == 4 ? i & ~1U : source.back()) * from_bits / 8);
    }
  }

  uint32_t count;
  std::vector<uint32_t> source, result, mask_bit;
};

class RegisterLanes : public testing::Test {
 protected:
  using Reference = std::function<uint64_t(uint64_t a, uint64_t b, uint64_t old, uint32_t lane)>;

  void check(const RegCode& code, const Reference& reference, uint64_t ulps = 0) {
    bench.shuffle();
    bench.fill(RegBench::kA, code.from);
    bench.fill(RegBench::kB, code.from);
    bench.fill(RegBench::kOld, code.type);
    const Layout layout(code);
    if (code.op == RegOp::ShiftLeft || code.op == RegOp::ShiftRight) {
      for (uint32_t i = 0; i < layout.count; ++i)
        bench.set_lane(RegBench::kB, code.from, i, bench.random(bits_of(code.from) + 3));
    }
    const uint64_t scalar = bench.lane(RegBench::kB, code.from, 0);
    const bool masked = code.op != RegOp::Arange;
    bench.run_one(code, scalar, EnumSet<RegRole>{Dst, A} | (masked ? Mask : A) | (code.has(RegCode::kScalar) ? A : B));

    const uint32_t lanes = (code.has(RegCode::kDstPair) ? 2 : 1) * 8 * kVectorBytes / bits_of(code.type);
    Lanes64 wanted(lanes);
    for (uint32_t i = 0; code.has(RegCode::kMerge) && i < lanes; ++i)
      wanted[i] = bench.lane(RegBench::kOld, code.type, i);
    std::vector<std::pair<uint64_t, uint64_t>> inputs(lanes);
    for (uint32_t i = 0; i < layout.count; ++i) {
      const uint64_t a = bench.lane(RegBench::kA, code.from, layout.source[i]);
      const uint64_t b = code.has(RegCode::kScalar) ? scalar : bench.lane(RegBench::kB, code.from, layout.source[i]);
      const bool active = !masked || bench.bit(RegBench::kMask, layout.mask_bit[i]);
      inputs[layout.result[i]] = {a, b};
      if (code.op == RegOp::Select) wanted[i] = active ? a : b;
      if (code.op != RegOp::Select && active)
        wanted[layout.result[i]] = reference(a, b, bench.lane(RegBench::kOld, code.type, i), i);
    }
    for (uint32_t i = 0; i < lanes; ++i) {
      const uint64_t got = bench.result(RegBench::kOut, code.type, i);
      if (got == wanted[i] || alike(code.type, got, wanted[i], ulps)) continue;
      ADD_FAILURE() << name_of(code.op) << " " << name_of(code.from) << " to " << name_of(code.type) << ", flags "
                    << code.flags << ", mode " << +code.mode << ", lane " << i << std::hex << ": " << inputs[i].first
                    << ", " << inputs[i].second << " gives " << got << ", not " << wanted[i];
      return;
    }
  }

  void check_arithmetic(const RegCode& code) {
    const bool saturate = (bench.ctrl & kCtrlKeepInfNan) == 0;
    check(
        code, [&](uint64_t a, uint64_t b, uint64_t old, uint32_t) { return lane_result(code, a, b, old, saturate); },
        approximates(code.op) || kComplexTypes.contains(code.from) ? 1 : 0);
  }

  // With one register to an operand, and with two where the type allows.
  static std::vector<RegCode> codes_of(RegOp op, DTypeSet types, uint16_t flags = 0, uint8_t mode = 0) {
    std::vector<RegCode> codes;
    for (const DType type : kAll<DType>) {
      if (!types.contains(type)) continue;
      codes.push_back({op, type, type, DType::U8, mode, 0, flags});
      if (!kTable.paired.contains(type)) continue;
      codes.push_back(codes.back());
      codes.back().flags |= RegCode::kDstPair | RegCode::kAPair | RegCode::kBPair;
    }
    return codes;
  }

  RegBench bench;
};

TEST_F(RegisterLanes, ArithmeticMatchesTheReferenceInEveryTypeUnderRandomMasks) {
  using enum RegOp;
  for_each_simd_target([&] {
    for (const RegOp op :
         {Add,    Sub,       Mul,       Div, Max, Min, And,  Or,  Xor, ShiftLeft, ShiftRight, Prelu, AbsSub,
          ExpSub, MulAddDst, MulDstAdd, Abs, Neg, Not, Relu, Exp, Ln,  Log2,      Log10,      Sqrt}) {
      for (RegCode code : codes_of(op, kTable.sources[op])) {
        if (op == Abs && kComplexTypes.contains(code.from)) {
          code.type = code.from == DType::C32 ? DType::F16 : DType::F32;
          code.flags &= ~RegCode::kDstPair;
        }
        for (const uint16_t flag : {0, 0, +RegCode::kMerge, +RegCode::kScalar, +RegCode::kKeepSubnormals}) {
          RegCode flagged = code;
          flagged.flags |= flag;
          check_arithmetic(flagged);
        }
      }
    }
  });
}

TEST_F(RegisterLanes, HalfArithmeticSaturatesWhenCtrlSaysSo) {
  bench.ctrl &= ~kCtrlKeepInfNan;
  for (const RegOp op : {RegOp::Add, RegOp::Mul, RegOp::Div, RegOp::Exp, RegOp::Neg, RegOp::MulAddDst}) {
    for (const RegCode& code : codes_of(op, {DType::F16, DType::F32})) check_arithmetic(code), check_arithmetic(code);
  }
}

TEST_F(RegisterLanes, IntegerSumsSaturateWhenCtrlSaysSo) {
  bench.ctrl |= kCtrlSaturateIntegers;
  for (const RegCode& code : codes_of(RegOp::Add, {DType::I16, DType::I32})) {
    check(code, [&](uint64_t a, uint64_t b, uint64_t, uint32_t) {
      return encode(code.type, decode(code.type, a) + decode(code.type, b));
    });
  }
}

TEST_F(RegisterLanes, MoveSelectAndDuplicateKeepEveryBit) {
  const DTypeSet types{DType::U8, DType::F16, DType::F32, DType::I64, DType::C32};
  for (const uint16_t merge : {0, +RegCode::kMerge}) {
    for (const RegCode& code : codes_of(RegOp::Move, types, merge)) check_arithmetic(code);
    for (const RegCode& code : codes_of(RegOp::Duplicate, types, merge | RegCode::kScalar)) check_arithmetic(code);
    for (const RegCode& code : codes_of(RegOp::Select, types)) check_arithmetic(code);
  }
}

TEST_F(RegisterLanes, TruncateAndTheFusedConversionsRoundAsDocumented) {
  for (size_t mode = index_of(CastMode::Rint); mode <= index_of(CastMode::Trunc); ++mode) {
    for (const RegCode& code : codes_of(RegOp::Truncate, kTable.sources[RegOp::Truncate], 0, mode))
      check_arithmetic(code);
    const auto part = static_cast<uint8_t>(mode % 2);
    check_arithmetic({RegOp::MulsCast, DType::F16, DType::F32, DType::U8, 0, part, RegCode::kScalar});
    check_arithmetic({RegOp::ExpSub, DType::F32, DType::F16, DType::U8, 0, part});
  }
}

TEST_F(RegisterLanes, ArangeCountsUpFromItsScalarOrDownToIt) {
  for (const uint8_t falling : {0, 1}) {
    for (const RegCode& code : codes_of(RegOp::Arange, kTable.sources[RegOp::Arange], RegCode::kScalar, falling)) {
      check(code, [&](uint64_t, uint64_t least, uint64_t, uint32_t lane) {
        const uint32_t step = falling != 0 ? Layout(code).count - 1 - lane : lane;
        return is_float(code.type) ? encode(code.type, decode(code.type, least) + step)
                                   : (least + step) & low_bits(bits_of(code.type));
      });
    }
  }
}

uint64_t cast_result(const RegCode& code, uint64_t bits, bool saturate) {
  // The conversions of small floats have tests of their own, so here they are taken as right.
  const Exact value = kSmallFloats.contains(code.from) ? float_from_bits(code.from, bits) : decode(code.from, bits);
  const CastMode mode{code.mode};
  if (kSmallFloats.contains(code.type)) {
    return round_to_float(code.type, static_cast<double>(value),
                          code.type == DType::F8E8M0 ? Rounding::Trunc : rounding_of(mode), saturate);
  }
  if (is_float(code.type) || saturate || !std::isfinite(value)) return encode(code.type, value, mode, saturate);
  const bool widens_integer = !is_float(code.from) && bits_of(code.type) > bits_of(code.from);
  if (widens_integer) return encode(code.type, value);
  const Exact whole =
      std::fabs(value) < 0x1p62 ? decode(DType::I64, encode(DType::I64, value, mode)) : std::fmod(value, 0x1p64);
  return static_cast<uint64_t>(static_cast<Wide>(whole)) & low_bits(bits_of(code.type));
}

TEST_F(RegisterLanes, EveryCastMatchesTheReferenceInEveryLayoutAndRounding) {
  bench.ctrl &= ~kCtrlGlobalSaturation;
  for (const DType from : kAll<DType>) {
    for (const DType to : kAll<DType>) {
      if (!kTable.conversions[RegOp::Cast][from].contains(to)) continue;
      const uint32_t ratio = std::max(bits_of(from), bits_of(to)) / std::min(bits_of(from), bits_of(to));
      for (uint8_t round = 0; round < 10; ++round) {
        const bool saturate = round >= 5;
        RegCode code{
            RegOp::Cast, to, from, DType::U8, static_cast<uint8_t>(1 + round % 5), static_cast<uint8_t>(round % ratio)};
        if (to == DType::F8E8M0 || to == DType::F8E4M3 || to == DType::F8E5M2) code.mode = 0;
        if (to == DType::HiF8) code.mode = index_of(CastMode::Round);
        if (from == DType::F32 && to == DType::F16 && round == 4) code.mode = index_of(CastMode::Odd);
        code.flags = saturate ? RegCode::kSaturate : 0;
        if (code.part == 0 && round % 4 == 0)
          code.flags |= to == DType::I64     ? RegCode::kDstPair
                        : from == DType::I64 ? RegCode::kAPair | RegCode::kBPair
                                             : 0;
        if (to == DType::F8E8M0) continue;
        check(code, [&](uint64_t a, uint64_t, uint64_t, uint32_t) { return cast_result(code, a, saturate); });
      }
    }
  }
}

TEST_F(RegisterLanes, CtrlOverrulesTheSatModeOfACastUntilItsBit60IsCleared) {
  for (const auto& [to, flags, saturate] :
       {std::tuple{DType::F16, +RegCode::kSaturate, false}, {DType::I16, 0, true}}) {
    const RegCode code{RegOp::Cast, to, DType::F32, DType::U8, 1, 0, static_cast<uint16_t>(flags)};
    check(code, [&](uint64_t a, uint64_t, uint64_t, uint32_t) { return cast_result(code, a, saturate); });
  }
}

TEST_F(RegisterLanes, ComparisonsSetOneBitALaneAndOnlyNotEqualHoldsForNan) {
  for (const Relation relation : kAll<Relation>) {
    for (const uint16_t scalar : {0, +RegCode::kScalar}) {
      for (RegCode code : codes_of(RegOp::Compare, kTable.sources[RegOp::Compare], scalar, index_of(relation))) {
        const Layout layout(code);
        bench.shuffle();
        bench.fill(RegBench::kA, code.from);
        bench.fill(RegBench::kB, code.from);
        bench.run_one(code, bench.lane(RegBench::kB, code.from, 0), {Dst, A, scalar != 0 ? A : B, Mask}, Dst);
        const auto value = [&](uint32_t at, uint32_t i) {
          const uint64_t bits = bench.lane(at, code.from, i);
          return is_float(code.from) ? decode(code.from, bits) : static_cast<Exact>(as_integer(code.from, bits));
        };
        Bytes wanted(kVectorBytes / 8 + 8);
        for (uint32_t i = 0; i < layout.count; ++i) {
          const Exact a = value(RegBench::kA, i), b = value(RegBench::kB, scalar != 0 ? 0 : i);
          const bool holds[] = {a<b, a> b, a == b, a <= b, a >= b, a != b};
          set_element(wanted, layout.mask_bit[i], 1,
                      holds[index_of(relation)] && bench.bit(RegBench::kMask, layout.mask_bit[i]));
        }
        EXPECT_TRUE(std::equal(wanted.begin(), wanted.end() - 8, bench.after.begin() + RegBench::kOut))
            << name_of(relation) << " " << name_of(code.from) << ", flags " << code.flags;
      }
    }
  }
}

TEST_F(RegisterLanes, CarriesAndHighProductsComeOutInASecondResult) {
  for (const RegOp op : {RegOp::AddC, RegOp::SubC, RegOp::Mull}) {
    for (const RegCode& code : codes_of(op, kTable.sources[op])) {
      for (const bool carry_in : {false, op != RegOp::Mull}) {
        bench.shuffle();
        bench.fill(RegBench::kA, code.from);
        bench.fill(RegBench::kB, code.from);
        bench.run_one(code, 0, {Dst, Dst1, A, B, Mask, carry_in ? C : A},
                      op == RegOp::Mull ? EnumSet<RegRole>() : Dst1);
        for (uint32_t i = 0; i < kVectorBytes / 4; ++i) {
          const uint64_t a = bench.lane(RegBench::kA, code.from, i), b = bench.lane(RegBench::kB, code.from, i);
          const uint64_t in = carry_in ? bench.bit(RegBench::kCarry, 4 * i) : op == RegOp::SubC;
          const uint64_t both = op == RegOp::Mull ? as_integer(code.from, a) * as_integer(code.from, b)
                                                  : a + (op == RegOp::SubC ? b ^ UINT32_MAX : b) + in;
          const uint64_t high = op == RegOp::Mull ? bench.result(RegBench::kOut1, code.type, i)
                                                  : bench.result(RegBench::kOut1, DType::I4, i);
          ASSERT_EQ(high << 32 | bench.result(RegBench::kOut, code.type, i),
                    bench.bit(RegBench::kMask, 4 * i) ? both : 0)
              << name_of(op) << " " << i;
        }
      }
    }
  }
}

}  // namespace
}  // namespace ascemu::test
