#include <gtest/gtest.h>

#include <cmath>

#include "isa/model/chip/reg_table.h"
#include "tests/kernel/reg_3510_aiv/bench.h"

namespace ascemu::test {
namespace {

using enum RegRole;
using enum DType;

constexpr uint32_t kA = RegBench::kA, kB = RegBench::kB, kOld = RegBench::kOld, kMask = RegBench::kMask,
                   kOut = RegBench::kOut, kOut1 = RegBench::kOut1;
constexpr int kRounds = 5;

class RegisterReorder : public testing::Test {
 protected:
  // Calls test(type, lanes) several times for each type, on fresh operands.
  void for_types(std::initializer_list<DType> types, const std::function<void(DType, uint32_t)>& test) {
    for (const DType type : types) {
      for (int round = 0; round < kRounds; ++round) {
        SCOPED_TRACE(name_of(type));
        bench.shuffle();
        test(type, kVectorBytes / bytes_of(type));
      }
    }
  }
  bool active(DType type, uint32_t lane) const { return bench.bit(kMask, lane * bytes_of(type)); }
  void expect_lanes(uint32_t at, DType type, uint32_t count, const std::function<uint64_t(uint32_t)>& wanted) {
    for (uint32_t i = 0; i < count; ++i) ASSERT_EQ(bench.result(at, type, i), wanted(i)) << "lane " << i;
  }
  void expect_bits(uint32_t at, const std::function<bool(uint32_t)>& wanted, uint32_t count = kVectorBytes) {
    for (uint32_t i = 0; i < count; ++i) ASSERT_EQ(element(bench.after, 8 * at + i, 1) != 0, wanted(i)) << "bit " << i;
  }
  // Of the lanes of a followed by those of b.
  uint64_t joined(DType type, uint32_t lanes, uint32_t i) const {
    return bench.lane(i < lanes ? kA : kB, type, i % lanes);
  }
  // What the output area held before.
  uint64_t untouched(DType type, uint32_t i) const { return bench.lane(kOut, type, i); }

  RegBench bench;
};

Exact tree_sum(DType type, const std::vector<Exact>& values, uint32_t first, uint32_t count) {
  if (count == 1) return values[first];
  const Exact sum = tree_sum(type, values, first, count / 2) + tree_sum(type, values, first + count / 2, count / 2);
  return is_float(type) ? decode(type, encode(type, sum)) : sum;
}

TEST_F(RegisterReorder, ReductionsAddInATreeAndGiveTheFirstExtremeWithItsIndex) {
  for (const RegOp op : {RegOp::ReduceSum, RegOp::ReduceMax, RegOp::ReduceMin}) {
    for (const ReduceGroup kind : kAll<ReduceGroup>) {
      for_types({I16, U16, I32, U32, I64, F16, F32}, [&](DType from, uint32_t lanes) {
        if (!kDav3510Registers.reduced[kind].contains(from) || (kind == ReduceGroup::Pair && op != RegOp::ReduceSum))
          return;
        const bool pair = from == I64 && bench.random(2) == 0;
        const DType to = op != RegOp::ReduceSum ? from : from == I16 ? I32 : from == U16 ? U32 : from;
        lanes *= pair ? 2 : 1;
        const uint32_t group = kind == ReduceGroup::Repeat ? lanes : kind == ReduceGroup::Block ? lanes / 8 : 2;
        const Exact neutral =
            op == RegOp::ReduceSum ? 0 : decode(from, encode(from, op == RegOp::ReduceMax ? -INFINITY : INFINITY));
        std::vector<Exact> values(lanes, neutral);
        const auto on = [&](uint32_t i) { return bench.bit(kMask, i * kVectorBytes / lanes); };
        for (uint32_t i = 0; i < lanes; ++i) {
          bench.set_lane(kA, from, i, encode(from, (Exact{1} * bench.random(200) - 80) * 1.37L));
          if (on(i)) values[i] = decode(from, bench.lane(kA, from, i));
        }
        const uint16_t flags = pair ? RegCode::kDstPair | RegCode::kAPair : 0;
        bench.run_one({op, to, from, U8, static_cast<uint8_t>(kind), 0, flags}, 0, {Dst, A, Mask});
        const auto extreme = [&](uint32_t i) {
          const auto first = values.begin() + i * group;
          return op == RegOp::ReduceMax ? *std::max_element(first, first + group)
                                        : *std::min_element(first, first + group);
        };
        expect_lanes(kOut, to, kVectorBytes / bytes_of(to), [&](uint32_t i) -> uint64_t {
          if (i < lanes / group)
            return encode(to, op == RegOp::ReduceSum ? tree_sum(from, values, i * group, group) : extreme(i));
          for (uint32_t lane = 0; i == 1 && op != RegOp::ReduceSum && lane < lanes; ++lane) {
            if (on(lane) && values[lane] == extreme(0)) return lane;
          }
          return 0;
        });
      });
    }
  }
}

TEST_F(RegisterReorder, AMaximumPrefersTheFirstNanAndThenPositiveZero) {
  for (const auto& [third, wanted] : {std::pair<uint64_t, uint64_t>{0, 0}, {0x7fc00000, 0x7fffffff}}) {
    for (uint32_t i = 0; i < 64; ++i) bench.set_lane(kA, F32, i, i == 3 || i == 40 ? third : 0x80000000);
    bench.run_one({RegOp::ReduceMax, F32, F32, U8, index_of(ReduceGroup::Repeat)}, 0, {Dst, A});
    expect_lanes(kOut, F32, 2, [&](uint32_t i) { return i == 0 ? wanted : 3; });
  }
}

TEST_F(RegisterReorder, HistogramsAddToTheirResult) {
  for_types({U8, U8}, [&](DType, uint32_t lanes) {
    const auto cumulative = static_cast<uint8_t>(bench.random(2)), upper = static_cast<uint8_t>(bench.random(2));
    bench.run_one({RegOp::Histograms, U16, U8, U8, cumulative, upper, RegCode::kMerge}, 0, {Dst, A, Mask});
    expect_lanes(kOut, U16, 128, [&](uint32_t bin) {
      uint16_t count = bench.lane(kOld, U16, bin);
      for (uint32_t i = 0; i < lanes; ++i) {
        const uint64_t value = bench.lane(kA, U8, i), own = 128 * upper + bin;
        count += active(U8, i) && (value == own || (cumulative != 0 && value < own)) ? 1 : 0;
      }
      return count;
    });
  });
}

TEST_F(RegisterReorder, SqueezeUnsqueezeBroadcastAndPermuteFollowTheirMasksAndIndices) {
  for_types({U8, U16, U32}, [&](DType type, uint32_t lanes) {
    Lanes64 kept, before;
    for (uint32_t i = 0; i < lanes; ++i) {
      before.push_back(kept.size() & low_bits(bits_of(type)));
      if (active(type, i)) kept.push_back(bench.lane(kA, type, i));
    }
    bench.run_one({RegOp::Squeeze, type, type}, 0, {Dst, A, Mask});
    expect_lanes(kOut, type, lanes, [&](uint32_t i) { return i < kept.size() ? kept[i] : 0; });
    bench.run_one({RegOp::Unsqueeze, type, type}, 0, {Dst, Mask});
    expect_lanes(kOut, type, lanes, [&](uint32_t i) { return before[i]; });
    bench.run_one({RegOp::Broadcast, type, type, U8, 0, 0, RegCode::kMerge}, 0, {Dst, A, Mask});
    expect_lanes(kOut, type, lanes,
                 [&](uint32_t i) { return active(type, i) ? bench.lane(kA, type, 0) : bench.lane(kOld, type, i); });
    bench.run_one({RegOp::Permute, type, type}, 0, {Dst, A, B});
    expect_lanes(kOut, type, lanes, [&](uint32_t i) { return bench.lane(kA, type, bench.lane(kB, type, i) % lanes); });
  });
}

TEST_F(RegisterReorder, InterleavingWorksAlikeOnLanesAndOnGroupsOfMaskBits) {
  for_types({U8, U16, U32}, [&](DType type, uint32_t lanes) {
    const uint32_t size = bytes_of(type);
    for (const bool weaves : {true, false}) {
      const auto source = [&](uint32_t which, uint32_t i) {
        return weaves ? i % 2 * lanes + (which * lanes + i) / 2 : 2 * i + which;
      };
      bench.run_one({weaves ? RegOp::Interleave : RegOp::DeInterleave, type, type}, 0, {Dst, Dst1, A, B});
      for (const uint32_t which : {0, 1}) {
        expect_lanes(which == 0 ? kOut : kOut1, type, lanes,
                     [&](uint32_t i) { return joined(type, lanes, source(which, i)); });
      }
      bench.run_one({weaves ? RegOp::MaskInterleave : RegOp::MaskDeInterleave, type, type}, 0, {Dst, Dst1, A, B},
                    {Dst, Dst1, A, B});
      for (const uint32_t which : {0, 1}) {
        expect_bits(which == 0 ? kOut : kOut1, [&](uint32_t bit) {
          const uint32_t from = source(which, bit / size);
          return bench.bit(from < lanes ? kA : kB, from % lanes * size + bit % size);
        });
      }
    }
  });
}

TEST_F(RegisterReorder, PackKeepsLowHalvesAndUnPackExtendsAsTheTypeIs) {
  for (const auto& [narrow, wide] : {std::pair{U8, U16}, {I8, I16}, {U16, U32}, {I16, I32}, {U32, U64}, {I32, I64}}) {
    for_types({wide}, [&](DType, uint32_t lanes) {
      const auto part = static_cast<uint8_t>(bench.random(2));
      const auto extended = [&](uint32_t i) { return encode(wide, decode(narrow, bench.lane(kA, narrow, i))); };
      bench.run_one({RegOp::UnPack, wide, narrow, U8, 0, part}, 0, {Dst, A});
      expect_lanes(kOut, wide, lanes, [&](uint32_t i) { return extended(part * lanes + i); });
      if (bits_of(wide) == 64) {
        bench.run_one({RegOp::UnPack, wide, narrow, U8, 0, 0, RegCode::kDstPair}, 0, {Dst, A});
        expect_lanes(kOut, wide, 2 * lanes, extended);
      }
      if (kSignedTypes.contains(narrow)) return;
      bench.run_one({RegOp::Pack, narrow, wide, U8, 0, part}, 0, {Dst, A});
      expect_lanes(kOut, narrow, 2 * lanes,
                   [&](uint32_t i) { return i / lanes == part ? bench.lane(kA, narrow, i % lanes * 2) : 0; });
    });
  }
}

TEST_F(RegisterReorder, MasksAreMadeWithOneBitForEachLane) {
  for_types({U8, U16, U32, U64}, [&](DType type, uint32_t lanes) {
    const auto expect_active = [&](const std::function<bool(uint32_t)>& wanted) {
      expect_bits(kOut, [&](uint32_t bit) { return bit % bytes_of(type) == 0 && wanted(bit / bytes_of(type)); });
    };
    const uint32_t counts[] = {lanes, 1, 2, 3, 4, 8, 16, 32, 64, 128, 0, 0, lanes / 2, lanes / 4, 0};
    for (const LanePattern pattern : kAll<LanePattern>) {
      bench.run_one({RegOp::CreateMask, type, type, U8, static_cast<uint8_t>(pattern)}, 0, Dst, Dst);
      const uint32_t period = pattern == LanePattern::M3 ? 3 : pattern == LanePattern::M4 ? 4 : 0;
      expect_active([&](uint32_t i) { return period != 0 ? i % period == 0 : i < counts[index_of(pattern)]; });
    }
    const uint64_t count = bench.random(lanes + 1);
    bench.run_one({RegOp::UpdateMask, type, type}, count, Dst, Dst);
    expect_active([&](uint32_t i) { return i < count; });
  });
}

TEST_F(RegisterReorder, MaskLogicWorksBitByBit) {
  for_types({U8, U8}, [&](DType, uint32_t) {
    const auto check = [&](RegOp op, uint8_t part, const std::function<bool(bool, bool, bool, uint32_t)>& wanted) {
      SCOPED_TRACE(name_of(op));
      bench.run_one({op, U8, U8, U8, 0, part}, 0, {Dst, A, B, Mask}, {Dst, A, B});
      expect_bits(kOut, [&](uint32_t i) { return wanted(bench.bit(kA, i), bench.bit(kB, i), bench.bit(kMask, i), i); });
    };
    check(RegOp::MaskMove, 0, [](bool a, bool, bool on, uint32_t) { return on && a; });
    check(RegOp::MaskNot, 0, [](bool a, bool, bool on, uint32_t) { return on && !a; });
    check(RegOp::MaskAnd, 0, [](bool a, bool b, bool on, uint32_t) { return on && a && b; });
    check(RegOp::MaskOr, 0, [](bool a, bool b, bool on, uint32_t) { return on && (a || b); });
    check(RegOp::MaskXor, 0, [](bool a, bool b, bool on, uint32_t) { return on && a != b; });
    check(RegOp::MaskSelect, 0, [](bool a, bool b, bool on, uint32_t) { return on ? a : b; });
    const auto part = static_cast<uint8_t>(bench.random(2));
    check(RegOp::MaskPack, part,
          [&](bool, bool, bool, uint32_t i) { return i / 128 == part && bench.bit(kA, i % 128 * 2); });
    check(RegOp::MaskUnPack, part,
          [&](bool, bool, bool, uint32_t i) { return i % 2 == 0 && bench.bit(kA, 128 * part + i / 2); });
  });
}

TEST_F(RegisterReorder, MasksGoToAndFromMemoryAndRegistersInEveryDistribution) {
  for_types({U16, U32}, [&](DType type, uint32_t lanes) {
    const auto piece = static_cast<uint8_t>(bench.random(bits_of(type)));
    bench.run_one({RegOp::MaskFromBits, type, type, U8, 0, piece}, 0, {Dst, A}, Dst);
    expect_bits(kOut, [&](uint32_t i) { return bench.bit(kA, piece * lanes + i / bytes_of(type)); });
    bench.run_one({RegOp::LoadMask, U8, U8, U8, index_of(LoadMode::Upsample)}, 16, Dst, Dst);
    expect_bits(kOut, [&](uint32_t i) { return bench.bit(16, i / 2); });
    bench.run_one({RegOp::LoadMask, U8, U8, U8, index_of(LoadMode::Downsample)}, 32, Dst, Dst);
    expect_bits(kOut, [&](uint32_t i) { return bench.bit(32, 2 * i); });
    bench.run([&] {
      record(RegOp::StoreMask, U8, kOut + 16, nullptr, &bench.v.mask, nullptr, nullptr, index_of(StoreMode::Pack));
      record(RegOp::StoreMaskUnAlign, type, kOut1, nullptr, &bench.v.mask, nullptr, nullptr, 0, nullptr,
             &bench.v.stream);
      record(RegOp::StoreUnAlignPost, type, kOut1 + lanes / 8, nullptr, nullptr, nullptr, nullptr, 0, nullptr,
             &bench.v.stream);
    });
    expect_bits(kOut + 16, [&](uint32_t i) { return i < 128 ? bench.bit(kMask, 2 * i) : bench.bit(kOut + 16, i); });
    expect_bits(kOut1, [&](uint32_t i) { return i < lanes ? active(type, i) : bench.bit(kOut1, i); });
  });
}

TEST_F(RegisterReorder, EveryLoadDistributionPlacesItsElements) {
  constexpr uint32_t kFrom = 2048;
  for_types({U8, U16, U32}, [&](DType type, uint32_t lanes) {
    const uint32_t per_block = lanes / 8;
    const auto check = [&](LoadMode mode, const std::function<int(uint32_t)>& source) {
      SCOPED_TRACE(name_of(mode));
      const bool both = mode == LoadMode::Deinterleave;
      bench.run_one({RegOp::Load, type, type, U8, static_cast<uint8_t>(mode)}, kFrom, {Dst, both ? Dst1 : Dst});
      expect_lanes(kOut, type, lanes,
                   [&](uint32_t i) { return source(i) < 0 ? 0 : bench.lane(kFrom, type, source(i)); });
      if (both) expect_lanes(kOut1, type, lanes, [&](uint32_t i) { return bench.lane(kFrom, type, 2 * i + 1); });
    };
    check(LoadMode::Normal, [](uint32_t i) { return i; });
    check(LoadMode::Broadcast, [](uint32_t) { return 0; });
    check(LoadMode::Upsample, [](uint32_t i) { return i / 2; });
    check(LoadMode::Downsample, [](uint32_t i) { return 2 * i; });
    check(LoadMode::Deinterleave, [](uint32_t i) { return 2 * i; });
    check(LoadMode::Unpack, [](int i) { return i % 2 == 0 ? i / 2 : -1; });
    if (type == U8) check(LoadMode::Unpack4, [](int i) { return i % 4 == 0 ? i / 4 : -1; });
    check(LoadMode::Block, [&](uint32_t i) { return i % per_block; });
    check(LoadMode::ElementToBlock, [&](uint32_t i) { return i / per_block; });

    const uint64_t stride = bench.random(4);
    bench.run_one({RegOp::LoadBlocks, type, type}, stride << 32 | kFrom, {Dst, Mask});
    expect_lanes(kOut, type, lanes, [&](uint32_t i) {
      bool any = false;
      for (uint32_t lane = 0; lane < per_block; ++lane) any = any || active(type, i / per_block * per_block + lane);
      return any ? bench.lane(kFrom, type, i / per_block * stride * per_block + i % per_block) : 0;
    });
    const uint32_t skipped = bench.random(lanes);
    bench.run_one({RegOp::LoadUnAlign, type, type}, kFrom + skipped * bytes_of(type), Dst);
    expect_lanes(kOut, type, lanes, [&](uint32_t i) { return bench.lane(kFrom, type, skipped + i); });
  });
}

TEST_F(RegisterReorder, EveryStoreDistributionWritesOnlyItsActiveLanes) {
  for_types({U8, U16, U32, U64}, [&](DType type, uint32_t lanes) {
    const uint32_t size = bytes_of(type);
    const auto store = [&](RegOp op, StoreMode mode, uint64_t high = 0) {
      bench.run(
          [&] { record(op, type, high << 32 | kOut, nullptr, bench.v.a, bench.v.b, &bench.v.mask, index_of(mode)); });
    };
    store(RegOp::Store, StoreMode::Normal);
    expect_lanes(kOut, type, 2 * lanes, [&](uint32_t i) {
      return i < lanes && active(type, i) ? bench.lane(kA, type, i) : untouched(type, i);
    });
    store(RegOp::Store, StoreMode::FirstElement);
    expect_lanes(kOut, type, lanes, [&](uint32_t i) { return i == 0 ? bench.lane(kA, type, 0) : untouched(type, i); });
    for (const uint32_t ratio : {2, 4}) {
      if (size == 1 || (ratio == 4 && size != 4)) continue;
      store(RegOp::Store, ratio == 2 ? StoreMode::Pack : StoreMode::Pack4);
      const uint32_t kept = size / ratio;
      expect_lanes(kOut, U8, kVectorBytes, [&](uint32_t i) {
        return i / kept < lanes && active(type, i / kept) ? bench.lane(kA, U8, i / kept * size + i % kept)
                                                          : untouched(U8, i);
      });
    }
    if (size == 8) return;
    store(RegOp::Store, StoreMode::Interleave);
    expect_lanes(kOut, type, 2 * lanes, [&](uint32_t i) { return joined(type, lanes, i % 2 * lanes + i / 2); });
    store(RegOp::StoreBlocks, StoreMode::Normal, 3);
    const uint32_t per_block = lanes / 8;
    expect_lanes(kOut, type, 3 * lanes, [&](uint32_t i) {
      const uint32_t lane = i / per_block / 3 * per_block + i % per_block;
      return i / per_block % 3 == 0 && active(type, lane) ? bench.lane(kA, type, lane) : untouched(type, i);
    });
  });
}

TEST_F(RegisterReorder, UnalignedStoresOfAnyLengthJoinUp) {
  for_types({U8, U16, U32, U64, U64}, [&](DType type, uint32_t lanes) {
    const uint16_t pair = type == U64 && bench.random(2) == 0 ? RegCode::kAPair : 0;
    Lanes64 wanted;
    for (uint32_t i = bench.random(lanes); i > 0; --i) wanted.push_back(untouched(type, wanted.size()));
    std::vector<uint64_t> scalars;
    for (int piece = 0; piece < 6; ++piece) {
      const uint64_t count = bench.random(piece % 2 == 0 ? 4 : (pair != 0 ? 2 : 1) * lanes + 1);
      scalars.push_back(count * bytes_of(type) << 32 | (kOut + wanted.size() * bytes_of(type)));
      for (uint32_t i = 0; i < count; ++i) wanted.push_back(bench.lane(kA, type, i));
    }
    bench.run(
        [&] {
          for (const uint64_t scalar : scalars) {
            record_register_op({RegOp::StoreUnAlign, type, type, U8, 0, 0, pair}, scalar, nullptr, bench.v.a, nullptr,
                               nullptr, nullptr, &bench.v.stream);
          }
          record(RegOp::StoreUnAlignPost, type, kOut + wanted.size() * bytes_of(type), nullptr, nullptr, nullptr,
                 nullptr, 0, nullptr, &bench.v.stream);
        },
        pair);
    expect_lanes(kOut, type, wanted.size() + lanes,
                 [&](uint32_t i) { return i < wanted.size() ? wanted[i] : untouched(type, i); });
  });
}

TEST_F(RegisterReorder, GathersAndScattersTakeOneIndexForEachActiveLane) {
  constexpr uint32_t kFrom = 2048;
  struct Case {
    DType element, lane, index;
    uint16_t pairs;
  };
  for (const Case it : {Case{U8, U16, U16, 0},
                        {U16, U16, U16, 0},
                        {U32, U32, U32, 0},
                        {U64, U64, U32, 0},
                        {U64, U64, U64, 0},
                        {U64, U64, U32, RegCode::kDstPair},
                        {U64, U64, U64, RegCode::kDstPair | RegCode::kBPair}}) {
    for_types({it.lane}, [&](DType, uint32_t lanes) {
      lanes *= it.pairs != 0 ? 2 : 1;
      const auto on = [&](uint32_t i) { return bench.bit(kMask, i * kVectorBytes / lanes); };
      const auto index = [&](uint32_t i) { return static_cast<uint32_t>(bench.lane(kB, it.index, i)); };
      for (uint32_t i = 0; i < lanes; ++i)
        bench.set_lane(kB, it.index, i, i > 0 && bench.random(2) == 0 ? index(i - 1) + 1 : bench.random(128));
      bench.run_one({RegOp::Gather, it.lane, it.element, it.index, 0, 0, it.pairs}, kFrom, {Dst, B, Mask});
      expect_lanes(kOut, it.lane, lanes,
                   [&](uint32_t i) { return on(i) ? bench.lane(kFrom, it.element, index(i)) : 0; });

      const uint16_t pairs = it.pairs == 0 ? 0 : it.pairs - RegCode::kDstPair + RegCode::kAPair;
      bench.run(
          [&] {
            record_register_op({RegOp::Scatter, it.element, it.element, it.index, 0, 0, pairs}, kOut, nullptr,
                               bench.v.a, bench.v.b, &bench.v.mask);
          },
          pairs);
      expect_lanes(kOut, it.element, 256, [&](uint32_t place) {
        uint64_t value = untouched(it.element, place);
        for (uint32_t i = 0; i < lanes; ++i)
          value = on(i) && index(i) == place ? bench.lane(kA, it.lane, i) & low_bits(bits_of(it.element)) : value;
        return value;
      });
    });
  }
  bench.keeps_indices = true;
  for_types({U16}, [&](DType type, uint32_t lanes) {
    for (uint32_t block = 0; block < 8; ++block) bench.set_lane(kB, U32, block, kBlockBytes * bench.random(32));
    bench.run_one({RegOp::GatherB, type, type, U32}, kFrom, {Dst, B, Mask});
    expect_lanes(kOut, type, lanes, [&](uint32_t i) {
      return active(U32, i / 16) ? bench.lane(kFrom + bench.lane(kB, U32, i / 16), type, i % 16) : 0;
    });
  });
}

}  // namespace
}  // namespace ascemu::test
