#include "tests/kernel/reg_3510_aiv/bench.h"

#include <cmath>

#include "isa/kernel/reg/lower.h"
#include "tests/support/findings.h"

namespace ascemu::test {

void record(RegOp op, DType type, uint64_t scalar, const void* dst, const void* a, const void* b, const void* mask,
            uint8_t mode, const void* dst1, const void* c) {
  record_register_op({op, type, type, DType::U8, mode}, scalar, dst, a, b, mask, dst1, c);
}

RegBench::RegBench() { rig_.observe(*this); }

void RegBench::shuffle() {
  for (uint8_t& byte : ub) byte = random_();
  const uint32_t kind = round_++ % 5;
  const uint64_t tail = kind == 2 ? kVectorBytes : kind == 3 ? random(kVectorBytes) : 0;
  for (uint32_t i = 0; kind >= 2 && i < kVectorBytes; ++i) set_element(ub, 8 * kMask + i, 1, i < tail ? 1 : 0);
}

uint64_t RegBench::random_lane(DType type) {
  if (kComplexTypes.contains(type)) {
    const DType part = type == DType::C32 ? DType::F16 : DType::F32;
    return encode(part, 1 + random(7)) | encode(part, Exact{-3} + random(7)) << bits_of(part);
  }
  const uint64_t all = low_bits(bits_of(type));
  const bool ordinary = random(2) == 0 && !kSmallFloats.contains(type);
  if (ordinary) return encode(type, (static_cast<Exact>(random(1200)) - 400) / 16);
  const uint64_t special[] = {0, 1, all, all / 2, all / 2 + 1};
  if (random(4) == 0) return special[random(std::size(special))];
  return random(16) == 0 && bits_of(type) >= 16 ? encode(type, random(2) == 0 ? INFINITY : -INFINITY) : random_() & all;
}

void RegBench::fill(uint32_t at, DType type) {
  for (uint32_t i = 0; i < 2 * kVectorBytes * 8 / bits_of(type); ++i) set_lane(at, type, i, random_lane(type));
}

uint64_t RegBench::lane(uint32_t at, DType type, uint32_t index) const {
  return element(ub, 8 * at + index * bits_of(type), bits_of(type));
}

void RegBench::set_lane(uint32_t at, DType type, uint32_t index, uint64_t bits) {
  set_element(ub, 8 * at + index * bits_of(type), bits_of(type), bits);
}

void RegBench::before(const Step& step, const Core& /*core*/) {
  for (const Access& access : step.touched) {
    if (!access.reads() || access.at.space != Space::UB) continue;
    access.for_each_run(
        [this](int64_t begin, int64_t end) { std::fill(read_.begin() + begin, read_.begin() + end, true); });
  }
}

Bytes RegBench::run_on(const Bytes& memory, const std::function<void()>& body) {
  const Ref start = raw_ref(Space::UB, 0);
  rig_.write(start, memory);
  read_.assign(kBytes, false);
  rig_.run(CoreKind::AIV, [&] {
    shim::set_register(Register::Ctrl, ctrl);
    __VEC_SCOPE__ { body(); }
  });
  EXPECT_THAT(rig_.findings(), testing::IsEmpty());
  return rig_.read<uint8_t>(start, kBytes);
}

void RegBench::run(const std::function<void()>& body, unsigned pairs, DType pair_type) {
  const auto load = [&](char* variable, uint32_t at, unsigned pair) {
    const DType half = shim::unsigned_of_size(bytes_of(pair_type) / 2);
    (pairs & pair) != 0 ? record(RegOp::Load, half, at, variable, nullptr, nullptr, nullptr,
                                 index_of(LoadMode::Deinterleave), variable + 1)
                        : record(RegOp::Load, DType::U8, at, variable, nullptr, nullptr, nullptr);
  };
  const auto whole = [&] {
    load(v.a, kA, RegCode::kAPair);
    load(v.b, kB, RegCode::kBPair);
    load(v.dst, kOld, RegCode::kDstPair);
    for (const auto& [variable, at] : {std::pair{&v.mask, kMask}, {&v.carry, kCarry}, {&v.keep, kKeep}}) {
      record(RegOp::LoadMask, DType::U8, at, variable, nullptr, nullptr, nullptr);
    }
    body();
  };
  after = run_on(ub, whole);
  Bytes changed = ub;
  for (uint32_t i = 0; i < kInputs; ++i)
    changed[i] ^= read_[i] || (keeps_indices && i >= kB && i < kOld) ? 0 : 1 + random(255);
  changed = run_on(changed, whole);
  EXPECT_TRUE(std::equal(after.begin() + kInputs, after.end(), changed.begin() + kInputs))
      << "a needed byte is not in the footprint";
}

void RegBench::run_one(RegCode code, uint64_t scalar, EnumSet<RegRole> roles, EnumSet<RegRole> masks) {
  const auto operand = [&](RegRole role, const void* variable) { return roles.contains(role) ? variable : nullptr; };
  const DType pair_type = code.has(RegCode::kDstPair) ? code.type : code.from;
  for (const bool partly : {true, false}) {
    const void* keep = partly ? &v.keep : nullptr;
    const auto store = [&](RegRole role, char* variable, uint32_t at) {
      if (!roles.contains(role)) return;
      if (masks.contains(role)) return record(RegOp::StoreMask, DType::U8, at, nullptr, variable, nullptr, nullptr);
      if (!code.has(RegCode::kDstPair)) return record(RegOp::Store, DType::U8, at, nullptr, variable, nullptr, keep);
      record(RegOp::Store, shim::unsigned_of_size(bytes_of(pair_type) / 2), at, nullptr, variable, variable + 1, keep,
             index_of(StoreMode::MaskedInterleave));
    };
    run(
        [&] {
          for (const auto& [role, variable, at] : {std::tuple{RegRole::A, v.a, kA}, {RegRole::B, v.b, kB}}) {
            if (masks.contains(role)) record(RegOp::LoadMask, DType::U8, at, variable, nullptr, nullptr, nullptr);
          }
          record_register_op(code, scalar, v.dst, operand(RegRole::A, v.a), operand(RegRole::B, v.b),
                             operand(RegRole::Mask, &v.mask), operand(RegRole::Dst1, v.dst1),
                             operand(RegRole::C, &v.carry));
          store(RegRole::Dst, v.dst, kOut);
          store(RegRole::Dst1, v.dst1, kOut1);
        },
        code.flags, pair_type);
  }
}

}  // namespace ascemu::test
