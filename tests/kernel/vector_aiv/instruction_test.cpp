#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <set>

#include "emu/execute/convert.h"
#include "isa/model/chip/lane_table.h"
#include "isa/model/insn/vector/compare.h"
#include "isa/model/insn/vector/quantize.h"
#include "isa/model/insn/vector/spr.h"
#include "tests/kernel/vector_aiv/reference.h"
#include "tests/support/findings.h"
#include "tests/support/flow_audit.h"
#include "tests/support/probe.h"
#include "tests/support/rig.h"
#include "tests/support/simd_targets.h"

namespace ascemu::test {
namespace {

using testing::IsEmpty;

// Four areas of UB, one for each operand.
constexpr int64_t kArea = 8_KiB;

uint32_t width_of(DType a, DType b) { return 2048 / std::max({bits_of(a), bits_of(b), 16U}); }

// Every operation with every type and rounding mode that the chip accepts.
std::vector<LaneWise> accepted_operations() {
  std::vector<LaneWise> all;
  for (const DType from : kAll<DType>) {
    for (const DType to : kAll<DType>) {
      for (const LaneOp op : kAll<LaneOp>) {
        if (kDav2201Lanes.results[op][from].contains(to)) all.push_back({op, to, from});
      }
      for (const CastMode mode : kAll<CastMode>) {
        if (kDav2201Lanes.cast_modes[from][to].contains(mode)) all.push_back({LaneOp::Cast, to, from, mode});
      }
    }
  }
  return all;
}

// Exp and Ln may be one step away.
bool agrees(const LaneWise& insn, uint64_t actual, uint64_t expected) {
  const bool approximate =
      (insn.op == LaneOp::Exp || insn.op == LaneOp::Ln) && std::isfinite(decode(insn.dst_type, expected));
  return actual == expected || (approximate && (actual == expected + 1 || actual + 1 == expected));
}

class LaneInstruction : public testing::Test {
 protected:
  uint64_t pick(uint64_t choices) { return random_() % choices; }

  // Any bits, edge values, ties, and values of everyday size.
  uint64_t value(DType type) {
    constexpr Exact kEdges[] = {0.0,   -0.0,   1,     -1,     INFINITY, -INFINITY, NAN,
                                65504, -65504, 65520, 0x1p31, -0x1p63,  0x1p-24,   0x1p-149};
    switch (pick(5)) {
      case 0: return random_() & low_bits(bits_of(type));
      case 1: return encode(type, kEdges[pick(std::size(kEdges))]);
      case 2: return encode(type, (static_cast<Exact>(pick(600)) - 300) / 2);
      default: return encode(type, (static_cast<Exact>(pick(1 << 28)) - (1 << 27)) / (1 << pick(28)));
    }
  }

  void fill(DType dst_type, DType src_type) {
    for (int64_t area = 0; area < 3; ++area) {
      const DType type = area == 0 ? dst_type : src_type;
      Bytes& pool = pools_[type];
      if (pool.empty()) {
        pool.resize(2 * kArea);
        for (int64_t bit = 0; bit < 2 * kArea * 8; bit += bits_of(type))
          set_element(pool, bit, bits_of(type), value(type));
      }
      std::memcpy(memory_.data() + area * kArea, pool.data() + pick(kArea / 8) * 8, kArea);
    }
  }

  LaneMask mask(uint32_t width, bool in_pairs = false) {
    const uint64_t even = in_pairs ? ~uint64_t{1} : ~uint64_t{0};
    const auto repeat = static_cast<int32_t>(pick(5));
    const auto word = [&] {
      const uint64_t bits = pick(2) == 0 ? random_() : 0x0101010101010101 * pick(256);
      return in_pairs ? (bits & 0x5555555555555555) * 3 : bits;
    };
    switch (pick(4)) {
      case 0: return LaneMask::counted(pick(4 * width) & even);
      case 1: return LaneMask::all(repeat);
      case 2: return LaneMask::first(pick(width + 1) & even, repeat);
      default: return {MaskMode::Bits, repeat, word(), word()};
    }
  }

  // The repeats of a destination never meet. Sources may stand still.
  Strided operand(int64_t area, DType type, uint32_t width, bool plain) {
    const Ref at = ub(area * kArea + static_cast<int64_t>(pick(4)) * 32);
    const auto blocks = static_cast<uint16_t>(width * bits_of(type) / 256);
    if (plain) return {at, 1, blocks};
    if (area != 0) return {at, static_cast<uint16_t>(pick(3)), static_cast<uint16_t>(pick(20))};
    const auto block_stride = static_cast<uint16_t>(1 + pick(3));
    return {at, block_stride, static_cast<uint16_t>(block_stride * blocks + pick(3))};
  }

  uint64_t lane_value(const Strided& from, DType type, ActiveLane lane) const {
    return element(memory_, lane_bit(from, type, lane.repeat, lane.lane), bits_of(type));
  }

  // The memory after `body`, which must be the same on every SIMD target.
  Bytes run(const std::function<void()>& body) {
    Bytes first;
    for_each_simd_target([&] {
      rig_.write(ub(0), memory_);
      EXPECT_EQ(rig_.run(CoreKind::AIV, body), LaunchEnd::Completed);
      const Bytes result = rig_.read<uint8_t>(ub(0), memory_.size());
      if (first.empty()) first = result;
      EXPECT_TRUE(result == first) << "the SIMD targets differ";
    });
    return first;
  }

  void expect_reference(const LaneWise& insn) {
    SCOPED_TRACE(disassemble(Insn::of(insn)));
    const Bytes actual = run([&] { issue(insn); });
    const uint32_t width = width_of(insn.dst_type, insn.src_type);
    const uint32_t bits = bits_of(insn.dst_type);
    Bytes expected = memory_;
    for (const ActiveLane lane : active_lanes(insn.mask, width)) {
      const uint64_t a = lane_value(insn.src0, insn.src_type, lane);
      const uint64_t b = lane_value(insn.src1, insn.src_type, lane);
      const uint64_t wanted = reference_lane(insn, a, b, lane_value(insn.dst, insn.dst_type, lane),
                                             int64_t{lane.repeat} * width + lane.lane);
      const int64_t bit = lane_bit(insn.dst, insn.dst_type, lane.repeat, lane.lane);
      const uint64_t got = element(actual, bit, bits);
      if (!agrees(insn, got, wanted)) FAIL() << std::hex << a << ", " << b << " gave " << got << ", not " << wanted;
      set_element(expected, bit, bits, got);
    }
    ASSERT_TRUE(actual == expected) << "bytes outside the active lanes changed";
  }

  // Runs a unary operation on each of `inputs`.
  void expect_reference_for(LaneWise insn, const std::vector<uint32_t>& inputs) {
    constexpr size_t kBatch = 16384;
    const uint32_t width = width_of(insn.dst_type, insn.src_type);
    memory_.resize(8 * kBatch);
    insn.dst = dense(ub(0), insn.dst_type, width);
    insn.src0 = insn.src1 = dense(ub(4 * kBatch), insn.src_type, width);
    for (size_t start = 0; start < inputs.size() && !HasFailure(); start += kBatch) {
      insn.mask = LaneMask::counted(std::min(kBatch, inputs.size() - start));
      for (uint32_t i = 0; i < insn.mask.low; ++i) {
        set_element(memory_, (insn.src0.at.offset * 8) + int64_t{i} * bits_of(insn.src_type), bits_of(insn.src_type),
                    inputs[start + i]);
      }
      expect_reference(insn);
    }
  }

  Rig rig_;
  FlowAudit flow_audit_;
  Bytes memory_ = Bytes(4 * kArea);
  std::mt19937_64 random_;

 private:
  EnumArray<DType, Bytes> pools_;
};

TEST_F(LaneInstruction, EveryOperationMatchesTheReferenceUnderAnyMaskAndStrides) {
  constexpr EnumSet<LaneOp> kShifts{LaneOp::ShiftLeft, LaneOp::ShiftRight, LaneOp::ShiftRightRound};
  rig_.observe(flow_audit_);
  for (LaneWise insn : accepted_operations()) {
    const uint32_t width = width_of(insn.dst_type, insn.src_type);
    for (int round = 0; round < 6; ++round) {
      fill(insn.dst_type, insn.src_type);
      insn.saturate = round % 3 == 2;
      insn.mask =
          round == 0 ? LaneMask::counted(5 * width + 2 * pick(width / 2)) : mask(width, insn.dst_type == DType::I4);
      insn.dst = operand(0, insn.dst_type, width, round == 0 || pick(2) == 0);
      insn.src0 = operand(1, insn.src_type, width, round == 0 || pick(2) == 0);
      insn.src1 = operand(2, insn.src_type, width, round == 0 || pick(2) == 0);
      const bool scaled = insn.dst_type == DType::F16 && insn.src_type == DType::I32;
      insn.scalar = kShifts.contains(insn.op) ? (round == 1 ? bits_of(insn.src_type) : pick(bits_of(insn.src_type)))
                                              : value(scaled ? DType::F16 : insn.src_type);
      ASSERT_NO_FATAL_FAILURE(expect_reference(insn));
    }
  }
  EXPECT_THAT(rig_.findings(), IsEmpty());
}

std::vector<uint32_t> all_patterns(uint32_t bits) {
  std::vector<uint32_t> patterns(size_t{1} << bits);
  for (uint32_t i = 0; i < patterns.size(); ++i) patterns[i] = i;
  return patterns;
}

// For each finite value of `type`: the float equal to it, the tie above it, and the floats beside both.
std::vector<uint32_t> floats_around(DType type, uint32_t step) {
  std::vector<uint32_t> floats;
  for (uint32_t bits = 0; bits < 0x8000; bits += step) {
    const Exact value = decode(type, bits);
    const Exact above = decode(type, bits + 1);
    const Exact tie = std::isinf(above) ? value + (value - decode(type, bits - 1)) / 2 : (value + above) / 2;
    const auto exact = static_cast<uint32_t>(encode(DType::F32, value));
    const auto middle = static_cast<uint32_t>(encode(DType::F32, tie));
    const uint32_t sign = (bits >> 1 & 1) << 31;
    for (const uint32_t near : {exact, exact + 1, middle - 1, middle, middle + 1}) floats.push_back(near | sign);
  }
  return floats;
}

TEST_F(LaneInstruction, EveryCastFromSixteenBitsOrFewerIsExactForAllInputs) {
  for (const LaneWise& insn : accepted_operations()) {
    if (insn.op != LaneOp::Cast || bits_of(insn.src_type) > 16) continue;
    expect_reference_for(insn, all_patterns(bits_of(insn.src_type)));
  }
}

TEST_F(LaneInstruction, FloatsRoundToHalfAndBfloat16CorrectlyAroundEveryValueAndTie) {
  for (const LaneWise& insn : accepted_operations()) {
    if (insn.op != LaneOp::Cast || insn.src_type != DType::F32 ||
        !DTypeSet(DType::F16, DType::BF16).contains(insn.dst_type))
      continue;
    expect_reference_for(insn, floats_around(insn.dst_type, insn.cast_mode == CastMode::Rint ? 1 : 7));
  }
}

TEST_F(LaneInstruction, FunctionsHoldTheirAccuracyForEveryHalfAndAcrossAllFloats) {
  std::vector<uint32_t> floats;
  for (uint64_t bits = 0; bits >> 32 == 0; bits += 65521) floats.push_back(bits);
  for (const LaneOp op : {LaneOp::Exp, LaneOp::Ln, LaneOp::Sqrt, LaneOp::Reciprocal, LaneOp::Rsqrt}) {
    expect_reference_for({op, DType::F16, DType::F16}, all_patterns(16));
    expect_reference_for({op, DType::F32, DType::F32}, floats);
  }
}

TEST(Conversions, BulkAndScalarFormsAgreeWithTheReference) {
  for (const DType type : {DType::F16, DType::BF16}) {
    const std::vector<uint32_t> floats = floats_around(type, 5);
    std::vector<uint16_t> nearest;
    for (size_t i = 0; i < floats.size(); ++i) {
      const Exact value = decode(DType::F32, floats[i]);
      const auto mode = static_cast<CastMode>(i % index_of(CastMode::Hybrid));
      ASSERT_EQ(round_to_float(type, static_cast<double>(value), rounding_of(mode), i % 2 == 0),
                encode(type, value, mode, i % 2 == 0));
      ASSERT_EQ(round_to_integer(DType::I32, static_cast<double>(value), rounding_of(mode)),
                decode(DType::I32, encode(DType::I32, value, mode)));
      nearest.push_back(encode(type, value));
    }
    for_each_simd_target([&] {
      std::vector<uint16_t> narrowed(floats.size());
      narrow(type, reinterpret_cast<const float*>(floats.data()), narrowed.data(), floats.size());
      EXPECT_TRUE(narrowed == nearest);
      std::vector<float> widened(floats.size());
      widen(type, nearest.data(), widened.data(), floats.size());
      for (size_t i = 0; i < floats.size(); ++i) {
        const uint64_t exact = encode(DType::F32, decode(type, nearest[i]));
        ASSERT_EQ(encode(DType::F32, widened[i]), exact);
        ASSERT_EQ(encode(DType::F32, float_from_bits(type, nearest[i])), exact);
      }
    });
  }
}

bool related(Relation relation, Exact a, Exact b) {
  const bool outcomes[] = {(a < b), (a > b), a == b, a <= b, a >= b, std::islessgreater(a, b)};
  return outcomes[index_of(relation)];
}

TEST_F(LaneInstruction, ComparisonsMatchTheReference) {
  for (int round = 0; round < 200; ++round) {
    const DType type = std::array{DType::F16, DType::F32, DType::I32}[round % 3];
    const uint32_t width = width_of(type, type);
    const bool to_register = pick(3) == 0;
    fill(type, type);
    LaneCompare insn{type == DType::I32 ? Relation::EQ : static_cast<Relation>(pick(6)),
                     type,
                     LaneMask::all(3),
                     ub(0),
                     operand(1, type, width, pick(2) == 0),
                     operand(2, type, width, pick(2) == 0),
                     pick(2) == 0,
                     static_cast<uint32_t>(value(type))};
    Bytes expected = memory_;
    if (to_register) {
      insn.dst = spr::kCompareMask;
      insn.mask = {MaskMode::Bits, 1, random_(), random_()};
      std::fill_n(expected.begin(), 16, 0);
    }
    for (const ActiveLane lane : active_lanes(insn.mask, width)) {
      const Exact b = decode(type, insn.with_scalar ? insn.scalar : lane_value(insn.src1, type, lane));
      set_element(expected, lane.repeat * width + lane.lane, 1,
                  related(insn.relation, decode(type, lane_value(insn.src0, type, lane)), b));
    }
    const Bytes actual = run([&] {
      issue(insn);
      if (to_register) issue(MoveCompareMask{ub(0), spr::kCompareMask});
    });
    ASSERT_TRUE(actual == expected) << disassemble(Insn::of(insn));
  }
}

TEST_F(LaneInstruction, SelectionsMatchTheReference) {
  constexpr int64_t kBits = 3 * kArea + 64;
  rig_.observe(flow_audit_);
  for (int round = 0; round < 150; ++round) {
    const DType type = round % 2 == 0 ? DType::F16 : DType::F32;
    const uint32_t width = width_of(type, type);
    fill(type, type);
    for (int64_t i = 0; i < 128; ++i) memory_[kBits + i] = random_();
    LaneSelect insn{type,
                    static_cast<SelectBits>(pick(3)),
                    static_cast<SelectOther>(pick(3)),
                    mask(width),
                    ub(kBits),
                    operand(0, type, width, pick(2) == 0),
                    operand(1, type, width, pick(2) == 0),
                    operand(2, type, width, pick(2) == 0),
                    static_cast<uint32_t>(value(type))};
    set_element(memory_, 3 * kArea * 8, 32, insn.other == SelectOther::Stored ? insn.scalar : kBits);
    if (insn.other == SelectOther::Stored) insn.src1.at = spr::kCompareMask;
    if (insn.other == SelectOther::Stored && insn.selection == SelectBits::Indirect) continue;
    if (insn.selection == SelectBits::Indirect) insn.bits = spr::kCompareMask;
    Bytes expected = memory_;
    for (const ActiveLane lane : active_lanes(insn.mask, width)) {
      const uint32_t position = (insn.selection == SelectBits::Repeated ? 0 : lane.repeat * width) + lane.lane;
      const uint64_t other = insn.other == SelectOther::Tensor ? lane_value(insn.src1, type, lane) : insn.scalar;
      set_element(expected, lane_bit(insn.dst, type, lane.repeat, lane.lane), bits_of(type),
                  element(memory_, kBits * 8 + position, 1) != 0 ? lane_value(insn.src0, type, lane) : other);
    }
    const Bytes actual = run([&] {
      issue(MoveCompareMask{spr::kCompareMask, ub(3 * kArea)});
      issue(insn);
    });
    ASSERT_TRUE(actual == expected) << disassemble(Insn::of(insn));
  }
}

TEST_F(LaneInstruction, QuantizationFillsHalfOfEachBlock) {
  rig_.observe(flow_audit_);
  for (int round = 0; round < 30; ++round) {
    fill(DType::I16, DType::I16);
    const LaneQuantize insn{mask(128),
                            operand(0, DType::I16, 128, false),
                            operand(1, DType::I16, 128, false),
                            pick(2) == 0,
                            round % 2 == 0,
                            ub(3 * kArea),
                            uint64_t{1} << 46 | uint64_t{0x1fd} << 37 | 0x3e000fff};
    // Lane i of a block has the scale i / 4 and the offset i, and is unsigned.
    for (int64_t i = 0; i < 16; ++i)
      set_element(memory_, (3 * kArea + i * 8) * 8, 64, i << 37 | encode(DType::F32, i / 4.0L));
    Bytes expected = memory_;
    for (const ActiveLane lane : active_lanes(insn.mask, 128)) {
      const Exact source = decode(DType::I16, lane_value(insn.src, DType::I16, lane));
      const uint32_t i = lane.lane % 16;
      const int64_t bit =
          lane_bit(insn.dst, DType::I16, lane.repeat, lane.lane - i) + int64_t{insn.upper_half ? i + 16 : i} * 8;
      set_element(expected, bit, 8,
                  insn.per_lane ? encode(DType::U8, std::rint(source * i / 4) + i)
                                : encode(DType::I8, std::rint(source / 8) - 3));
    }
    ASSERT_TRUE(run([&] { issue(insn); }) == expected) << disassemble(Insn::of(insn));
  }
}

TEST_F(LaneInstruction, AFootprintHoldsExactlyTheBytesOfActiveLanes) {
  for (int round = 0; round < 300; ++round) {
    const DType type = round % 2 == 0 ? DType::F16 : DType::F32;
    const uint32_t width = width_of(type, type);
    const LaneWise insn{.op = LaneOp::Abs,
                        .dst_type = type,
                        .src_type = type,
                        .mask = mask(width),
                        .dst = operand(0, type, width, pick(2) == 0),
                        .src0 = operand(1, type, width, pick(2) == 0)};
    Bytes expected(2 * kArea);
    for (const ActiveLane lane : active_lanes(insn.mask, width)) {
      for (const Strided& each : {insn.dst, insn.src0})
        set_element(expected, lane_bit(each, type, lane.repeat, lane.lane), bits_of(type), ~uint64_t{0});
    }
    Footprint footprint;
    insn.touch(footprint);
    Bytes touched(2 * kArea);
    for (const Access& access : footprint) {
      if (access.happens())
        access.for_each_run([&](int64_t begin, int64_t end) { std::memset(&touched[begin], 0xff, end - begin); });
    }
    ASSERT_TRUE(touched == expected) << disassemble(Insn::of(insn));
  }
}

}  // namespace
}  // namespace ascemu::test
