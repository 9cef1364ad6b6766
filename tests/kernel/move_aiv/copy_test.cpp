#include "tests/kernel/move_aiv/fixture.h"

namespace ascemu::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

class CopyTest : public MoveTest {
 protected:
  void SetUp() override { gm = rig.gm(gm_model); }
  testing::AssertionResult gm_matches() { return holds(Rig::gm_ref(gm), gm_model); }
  template <class Insn>
  void run_on_cube(const Insn& insn) {
    ASSERT_EQ(rig.run(CoreKind::AIC, [&] { issue(insn); }), LaunchEnd::Completed);
  }

  DataCopyParams random_params() { return {pick(0, 9), pick(0, 9), pick(0, 3), pick(0, 3)}; }
  static void copy_blocks(uint8_t* dst, const uint8_t* src, const DataCopyParams& params, size_t unit = 32) {
    for (int i = 0; i < params.blockCount; ++i) {
      std::memcpy(dst, src, params.blockLen * unit);
      dst += (params.blockLen + params.dstGap) * unit;
      src += params.blockLen * unit + params.srcGap * 32;
    }
  }

  Nd2NzParams random_nd2nz() {
    const uint32_t rows = pick(1, 19), columns = pick(1, 40), row_step = pick(1, 2);
    const uint32_t column_step = rows * row_step + pick(0, 2);
    return {pick(1, 2), rows, columns, pick(0, 999), columns + pick(0, 9), column_step, row_step, column_step * 160};
  }
  template <class T>
  static void to_nz(T* dst, const T* src, const Nd2NzParams& p) {
    constexpr int kC0 = 32 / sizeof(T);
    for (int m = 0; m < p.ndNum; ++m) {
      for (int n = 0; n < p.nValue; ++n) {
        for (uint32_t d = 0; d < round_up(p.dValue, kC0); ++d) {
          dst[m * p.dstNzMatrixStride + (d / kC0 * p.dstNzC0Stride + n * p.dstNzNStride) * kC0 + d % kC0] =
              d < p.dValue ? src[m * p.srcNdMatrixStride + n * p.srcDValue + d] : 0;
        }
      }
    }
  }

  template <class T>
  void check_padded_loads() {
    constexpr uint32_t kPerBlock = 32 / sizeof(T);
    for (int round = 0; round < 30; ++round) {
      const uint32_t length = pick(1, 70), skip = pick(0, 9), pad = round % 3 == 0 ? 0 : kPerBlock;
      const DataCopyExtParams params{pick(1, 5), length * sizeof(T), pick(0, 40), pick(0, 2), 0};
      const DataCopyPadExtParams<T> padding{round % 2 == 0, pick(0, pad), pick(0, pad), sizeof(T) == 8 ? 0 : random()};
      run([&] {
        if (!padding.isPad) SetPadValue(padding.paddingValue);
        DataCopyPad(local<T>(kDst), global<T>(gm + skip), params, padding);
      });
      T* row = at<T>(kDst);
      for (uint32_t i = 0; i < params.blockCount; ++i) {
        const uint8_t* data = &gm_model[skip + i * (params.blockLen + params.srcStride)];
        const uint32_t padded = padding.leftPadding + length + padding.rightPadding;
        T fill = padding.paddingValue;
        if (padded == length) std::memcpy(&fill, data, sizeof fill);
        if (sizeof(T) == 8) fill = static_cast<uint32_t>(fill) * 0x100000001U;
        std::fill_n(row, round_up(padded, kPerBlock), fill);
        std::memcpy(row + padding.leftPadding, data, params.blockLen);
        row += round_up(padded, kPerBlock) + params.dstStride * kPerBlock;
      }
      ASSERT_TRUE(matches_model()) << sizeof(T) << "-byte elements, round " << round;
    }
  }

  template <class T>
  void check_atomics() {
    using ascemu::AtomicOp;
    constexpr int kCount = 1100;
    T* held = reinterpret_cast<T*>(gm_model.data());
    for (const auto op : {AtomicOp::Add, AtomicOp::Max, AtomicOp::Min}) {
      for (T* values : {held, at<T>(kSrc)}) {
        for (int i = 0; !std::is_integral_v<T> && i < kCount; ++i) values[i] = static_cast<T>(pick(0, 999) / 7.0F - 70);
      }
      rig.write(Rig::gm_ref(gm), gm_model);
      run([&] {
        op == AtomicOp::Add ? SetAtomicAdd<T>() : op == AtomicOp::Max ? SetAtomicMax<T>() : SetAtomicMin<T>();
        DataCopyPad(global<T>(gm), local<T>(kSrc), DataCopyExtParams{1, kCount * sizeof(T), 0, 0, 0});
        SetAtomicNone();
      });
      for (int i = 0; i < kCount; ++i) {
        using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
        const auto a = static_cast<Wide>(held[i]), b = static_cast<Wide>(at<T>(kSrc)[i]);
        held[i] = static_cast<T>(op == AtomicOp::Add ? a + b : op == AtomicOp::Max ? std::max(a, b) : std::min(a, b));
      }
      EXPECT_TRUE(gm_matches()) << name_of(op) << " of " << spelling_of(shim::kDType<T>);
    }
  }

  Bytes gm_model = random_bytes(32_KiB);
  uint8_t* gm = nullptr;
};

TEST_F(CopyTest, ThePointerFormsCopyBlocksOrExactBytes) {
  run([&] {
    DataCopyGM2UBImpl(raw<uint8_t>(kSrc), gm, {2, 1, 1, 0});
    DataCopyPadGm2UBImpl(raw<uint8_t>(kDst), gm + 3, {1, 30, 0, 0, 0}, {true, 2, 0, 0});
    DataCopyUB2GMImpl(gm + 1024, raw<uint8_t>(kAux), {1, 2, 0, 0});
    DataCopyPadUB2GMImpl(gm + 2049, raw<uint8_t>(kAux), {1, 5, 0, 0, 0});
  });
  copy_blocks(at<uint8_t>(kSrc), gm_model.data(), {2, 1, 1, 0});
  *at<uint16_t>(kDst) = 0;
  std::memcpy(at<uint8_t>(kDst + 2), &gm_model[3], 30);
  std::memcpy(&gm_model[1024], at<uint8_t>(kAux), 64);
  std::memcpy(&gm_model[2049], at<uint8_t>(kAux), 5);
  EXPECT_TRUE(matches_model());
  EXPECT_TRUE(gm_matches());
}

TEST_F(CopyTest, BlocksAndGapsAreCountedIn32Bytes) {
  for (int round = 0; round < 40; ++round) {
    const DataCopyParams in = random_params(), across = random_params(), out = random_params();
    const uint32_t skip = 2 * pick(0, 20);
    run([&] {
      if (round % 2 == 0) {
        DataCopy(local<half>(kDst), global<half>(gm + skip), in);
        DataCopy(local<half>(kAux), local<half>(kSrc), across, DataCopyEnhancedParams{});
        return DataCopy(global<half>(gm + 16_KiB + skip), local<half>(kSrc), out);
      }
      copy_gm_to_ubuf(raw<half>(kDst), gm + skip, 0, in.blockCount, in.blockLen, in.srcGap, in.dstGap);
      copy_ubuf_to_ubuf(raw<half>(kAux), raw<half>(kSrc), 0, across.blockCount, across.blockLen, across.srcGap,
                        across.dstGap);
      copy_ubuf_to_gm(gm + 16_KiB + skip, raw<half>(kSrc), 0, out.blockCount, out.blockLen, out.srcGap, out.dstGap);
    });
    copy_blocks(&model[kDst], &gm_model[skip], in);
    copy_blocks(&model[kAux], &model[kSrc], across);
    copy_blocks(&gm_model[16_KiB + skip], &model[kSrc], out);
    ASSERT_TRUE(matches_model() && gm_matches()) << round;
  }
  EXPECT_THAT(rig.findings(), testing::IsEmpty());
}

TEST_F(CopyTest, ACountIsRoundedDownWithAWarning) {
  run([&] { DataCopy(local<float>(kDst), global<float>(gm), 12); });
  std::memcpy(&model[kDst], gm_model.data(), 32);
  EXPECT_TRUE(matches_model());
  ASSERT_THAT(rig.findings(), ElementsAre(IsWarning(FindingKind::Misaligned, "48 bytes asked, 32 copied")));
  EXPECT_THAT(rig.findings()[0].fix, testing::HasSubstr("DataCopyPad"));
}

TEST_F(CopyTest, PaddedLoadsFillWithThePadValueOrTheFirstElement) {
  check_padded_loads<uint8_t>();
  check_padded_loads<uint16_t>();
  check_padded_loads<uint32_t>();
  check_padded_loads<uint64_t>();
}

TEST_F(CopyTest, PaddingThatNobodyChoseIsPoison) {
  struct PoisonCounter : Observer {
    void before(const Step& step, const Core& /*core*/) override {
      for (const Access& access : step.touched) bytes += access.poison ? access.total_bytes() : 0;
    }
    int64_t bytes = 0;
  } poison;
  rig.observe(poison);
  run([&] { DataCopyPad(local<half>(kDst), global<half>(gm), {2, 10, 0, 0, 0}, {false, 1, 2, 0}); });
  EXPECT_EQ(poison.bytes, 2 * 22);
  run([&] { DataCopyPad(local<half>(kDst), global<half>(gm), {2, 10, 0, 0, 0}, {true, 1, 2, 0}); });
  EXPECT_EQ(poison.bytes, 2 * 22);
}

TEST_F(CopyTest, PaddedStoresWriteExactlyTheirBytes) {
  for (int round = 0; round < 30; ++round) {
    const DataCopyParams p{pick(0, 6), pick(0, 99), pick(0, 2), pick(0, 40)};
    run([&] {
      if (round % 2 == 0) return DataCopyPad(global<uint8_t>(gm + round), local<uint8_t>(kSrc), p);
      copy_ubuf_to_gm_align_b8(gm + round, raw<uint8_t>(kSrc), 0, p.blockCount, p.blockLen, 0, 0, p.srcGap, p.dstGap);
    });
    for (int i = 0; i < p.blockCount; ++i) {
      std::memcpy(&gm_model[round + i * (p.blockLen + p.dstGap)], &model[i * ((p.blockLen + 31) / 32 + p.srcGap) * 32],
                  p.blockLen);
    }
    ASSERT_TRUE(gm_matches()) << round;
  }
}

TEST_F(CopyTest, AtomicStoresCombineWithGm) {
  check_atomics<int8_t>();
  check_atomics<int16_t>();
  check_atomics<int32_t>();
  check_atomics<half>();
  check_atomics<bfloat16_t>();
  check_atomics<float>();
}

TEST_F(CopyTest, AnAtomicTypeThatTheChipLacksCompilesAndIsReportedAtTheStore) {
  uint8_t* sums = rig.gm(std::vector<uint8_t>(32));
  rig.run(ascemu::shim::kCoreKind, [&] {
    SetAtomicAdd<uint8_t>();
    DataCopy(global<uint8_t>(sums), local<uint8_t>(kSrc), 32);
    SetAtomicNone();
  });
  EXPECT_THAT(rig.findings(), testing::Contains(IsError(FindingKind::Unsupported, "the atomic type")));
}

TEST_F(CopyTest, AWaitingStoreKeepsTheAtomicModeOfItsIssue) {
  int32_t* sums = rig.gm(std::vector<int32_t>(8, 5));
  std::fill_n(at<int32_t>(kSrc), 8, 2);
  run([&] {
    const Flag flag{Pipe::S, Pipe::MTE3};
    issue(ascemu::WaitFlag{flag});
    set_atomic_s32();
    DataCopy(global<int32_t>(sums), local<int32_t>(kSrc), 8);
    set_atomic_none();
    issue(ascemu::SetFlag{flag});
  });
  EXPECT_THAT(rig.read<int32_t>(Rig::gm_ref(sums), 8), testing::Each(7));
}

TEST_F(CopyTest, NdBecomesNzInUbAndInL1WithZerosAfterEachRow) {
  const Ref l1 = raw_ref(Space::L1, 0);
  Bytes l1_model = random_bytes(64_KiB);
  rig.write(l1, l1_model);
  for (int round = 0; round < 30; ++round) {
    const Nd2NzParams params = random_nd2nz();
    run([&] { DataCopy(local<half>(kDst), global<half>(gm), params); });
    to_nz(at<uint16_t>(kDst), reinterpret_cast<uint16_t*>(gm_model.data()), params);
    run_on_cube(shim::nd2nz_copy(l1, Rig::gm_ref(gm), params, 4));
    to_nz(reinterpret_cast<uint32_t*>(l1_model.data()), reinterpret_cast<uint32_t*>(gm_model.data()), params);
    ASSERT_TRUE(matches_model() && holds(l1, l1_model)) << round;
  }
}

TEST_F(CopyTest, NzBecomesNdInColumnsOf16Elements) {
  run([&] { DataCopy(global<float>(gm), local<float>(kSrc), Nz2NdParamsFull{2, 5, 48, 2, 7, 61, 400}); });
  for (int i = 0; i < 2 * 5 * 48; ++i) {
    const int matrix = i / 240, row = i / 48 % 5, column = i % 48;
    reinterpret_cast<uint32_t*>(gm_model.data())[matrix * 400 + row * 61 + column] =
        at<uint32_t>(kSrc)[matrix * 512 + column / 16 * 7 * 16 + row * 16 + column % 16];
  }
  EXPECT_TRUE(gm_matches());
}

TEST_F(CopyTest, ASliceTakesSpacedBurstsFromSpacedRowsAndPlanes) {
  const SliceInfo sparse[] = {{3, 23, 5, 1, 30}, {1, 4, 2, 1, 5}, {1, 2, 0, 1, 3}};
  const SliceInfo packed[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}, {0, 1, 0, 1, 2}};
  run([&] {
    DataCopy(local<float>(kDst), global<float>(gm), packed, sparse, 3);
    DataCopy(global<float>(gm + 8_KiB), local<float>(kSrc), sparse, packed, 3);
  });
  size_t done = 0;
  for (const int row : {6, 9, 11, 14}) {
    for (const int column : {3, 16}) {
      std::memcpy(&model[kDst + done], &gm_model[(row * 30 + column) * 4], 32);
      std::memcpy(&gm_model[8_KiB + (row * 30 + column) * 4], &model[kSrc + done], 32);
      done += 32;
    }
  }
  EXPECT_TRUE(matches_model());
  EXPECT_TRUE(gm_matches());
}

TEST_F(CopyTest, L1CopiesCountInTheUnitOfTheirDestination) {
  const Ref l1 = raw_ref(Space::L1, 0);
  const DataCopyParams params{2, 2, 3, 1};
  const std::pair<Ref, size_t> targets[] = {
      {Rig::gm_ref(gm + 8_KiB), 32}, {raw_ref(Space::BT, 0), 64}, {raw_ref(Space::FB, 0), 128}};
  run_on_cube(BurstCopy{shim::block_bursts(l1, Rig::gm_ref(gm), {1, 64, 0, 0})});
  for (const auto& [to, unit] : targets) {
    Bytes expected = rig.read<uint8_t>(to, 1_KiB);
    run_on_cube(BurstCopy{shim::block_bursts(to, l1, params)});
    copy_blocks(expected.data(), gm_model.data(), params, unit);
    EXPECT_TRUE(holds(to, expected)) << name_of(to.space);
  }
}

TEST_F(CopyTest, AHalfBiasArrivesAsFloats) {
  std::vector<half> bias(96);
  for (size_t i = 0; i < bias.size(); ++i) bias[i] = static_cast<half>(i * 0.5F);
  rig.write(raw_ref(Space::L1, 0), bias);
  run_on_cube(WideningCopy{shim::widened_bursts(raw_ref(Space::BT, 0), raw_ref(Space::L1, 0), {2, 1, 2, 0})});
  const auto table = rig.read<float>(raw_ref(Space::BT, 0), 64);
  for (int i = 0; i < 64; ++i) EXPECT_EQ(table[i], (i < 32 ? i : i + 32) * 0.5F);
}

TEST_F(CopyTest, CopiesOfTheCubeCoreDoNothingOnAVectorCore) {
  run([&] {
    DataCopy(local<half>(0, TPosition::A1), global<half>(gm), 7);
    DataCopy(local<half>(0, TPosition::A1), global<half>(gm), random_nd2nz());
    DataCopy(LocalTensor<float>(TPosition::C2, 0, 32), local<half>(0, TPosition::C1), {1, 1, 0, 0});
    DataCopy(global<half>(gm), local<half>(0, TPosition::A1), 16);
  });
  EXPECT_TRUE(matches_model() && gm_matches());
  EXPECT_THAT(rig.findings(), testing::IsEmpty());
}

TEST_F(CopyTest, UbReachesL1ThroughGmAndTheCubeCore) {
  struct Relay final : shim::L1Relay {
    Ref staging(const Ref& /*source*/) override { return area; }
    void request(const BurstCopy& load) override { plain = load; }
    void request(const Nd2NzCopy& load) override { converting = load; }
    Ref area;
    BurstCopy plain;
    Nd2NzCopy converting;
  } relay;
  relay.area = Rig::gm_ref(gm);
  const Ref l1 = raw_ref(Space::L1, 0);
  Bytes expected = rig.read<uint8_t>(l1, 8_KiB);
  const auto send = [&](const auto& params) {
    run([&] {
      this_block().l1_relay = &relay;
      DataCopy(local<half>(0, TPosition::TSCM), local<half>(kSrc), params);
    });
  };

  const DataCopyParams params{3, 2, 1, 4};
  send(params);
  run_on_cube(relay.plain);
  copy_blocks(expected.data(), &model[kSrc], params);
  EXPECT_TRUE(holds(l1, expected));

  const Nd2NzParams layout{1, 5, 24, 0, 48, 11, 2, 0};
  send(layout);
  run_on_cube(relay.converting);
  to_nz(reinterpret_cast<uint16_t*>(expected.data()), at<uint16_t>(kSrc), layout);
  EXPECT_TRUE(holds(l1, expected));
}

TEST_F(CopyTest, ABlockOnFiveFloatsIsToldItsExactLength) {
  const auto five = global<float>(rig.gm(std::vector<float>(5)));
  rig.run(CoreKind::AIV, [&] {
    DataCopy(local<float>(kDst), five, 8);
    DataCopy(five, local<float>(kSrc), 8);
  });
  EXPECT_THAT(rig.findings(), testing::UnorderedElementsAre(IsWarning(FindingKind::OutOfBounds, "12 bytes past"),
                                                            IsWarning(FindingKind::OutOfBounds, "12 bytes past")));
  EXPECT_THAT(rig.findings().at(0).fix, testing::HasSubstr("exact 20 bytes, with DataCopyPad"));
}

}  // namespace
}  // namespace ascemu::test
