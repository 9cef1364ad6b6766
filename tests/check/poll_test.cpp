// A read is a poll only if the kernel would have read again on seeing the old value.

#include "emu/machine/machine.h"
#include "tests/support/findings.h"
#include "tests/support/probe.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

constexpr const char* kCoreOrders[] = {"program", "late", "random:1", "random:2"};

// One block stores data and then a word. The other calls `wait` on that word, and loads the data.
template <class Wait>
std::vector<Finding> hand_over(const char* schedule, uint32_t reader, uint32_t before, uint32_t last, Wait wait) {
  Rig rig({.schedule = schedule, .check = true, .audit_footprints = false});
  const Ref word = Rig::gm_ref(rig.gm(std::vector<uint32_t>(16, before)));
  const Ref data = Rig::gm_ref(rig.gm(std::vector<uint8_t>(1024, 1)));
  const LaunchEnd end = rig.launch({.blocks = 2}, [&](CoreKind) {
    // With a small store of its own, the reader takes its turn before or after the writer's.
    put(word + 32 + 4 * this_block().block, 1);
    if (this_block().block == reader) {
      wait(word);
      return issue(Probe{Pipe::MTE2, ub(1024), data, 1024});
    }
    issue(Probe{Pipe::MTE3, data, ub(1024), 1024});
    issue(BarrierAll{});
    for (uint32_t value = 1; value <= last; ++value) put(word, value);
  });
  EXPECT_EQ(end, LaunchEnd::Completed);
  return rig.findings();
}

template <class Matcher, class Wait>
void expect_in_every_order(const Matcher& findings, Wait wait, uint32_t before = 0, uint32_t last = 1) {
  for (const char* schedule : kCoreOrders) {
    for (const uint32_t reader : {0, 1}) {
      EXPECT_THAT(hand_over(schedule, reader, before, last, wait), findings) << schedule << ", reader " << reader;
    }
  }
}

uint32_t copy_and_get(const Ref& word) {
  issue(Probe{Pipe::MTE2, ub(0), word});
  issue(BarrierAll{});
  const uint32_t value = get(ub(0));
  issue(BarrierAll{});
  return value;
}

uint32_t get_cached(const Ref& word) { return load_scalar({{word, 4}}); }

auto word_and_data_race() {
  return testing::UnorderedElementsAre(IsError(FindingKind::Race, "bytes 0..4 "),
                                       IsError(FindingKind::Race, "bytes 0..1024 "));
}

TEST(Polls, OneReadIsARaceWhicheverBlockMakesIt) {
  expect_in_every_order(word_and_data_race(), [](const Ref& word) { get(word); });
  expect_in_every_order(word_and_data_race(), [](const Ref& word) { copy_and_get(word); });
}

TEST(Polls, AFixedNumberOfReadsIsARace) {
  expect_in_every_order(word_and_data_race(), [](const Ref& word) {
    for (int i = 0; i < 100; ++i) get(word);
  });
}

TEST(Polls, ALoopOrdersWhatFollowsEvenIfItsFirstReadSucceeds) {
  expect_in_every_order(testing::IsEmpty(), [](const Ref& word) {
    while (get(word) == 0) {
    }
  });
  expect_in_every_order(testing::IsEmpty(), [](const Ref& word) {
    while (copy_and_get(word) == 0) {
    }
  });
  expect_in_every_order(testing::IsEmpty(), [](const Ref& word) {
    while (get_cached(word) == 0) issue(CacheFlush{word});
  });
}

TEST(Polls, MayCountTheirTriesAndGiveUp) {
  expect_in_every_order(testing::IsEmpty(), [](const Ref& word) {
    for (int tries = 0; tries < 1000000 && get(word) == 0;) ++tries;
  });
}

TEST(Polls, MayWaitForAnyValueToChangeOrForACounterThatIsFarAhead) {
  const auto changes = [](const Ref& word) {
    while (get(word) == 77) {
    }
  };
  expect_in_every_order(testing::IsEmpty(), changes, 77);
  const auto reaches_two = [](const Ref& word) {
    while (get(word) < 2) {
    }
  };
  expect_in_every_order(testing::IsEmpty(), reaches_two, 0, 5);
}

TEST(Polls, ThroughTheScalarCacheAreStaleEvenIfTheFirstReadSucceeds) {
  const auto stale = testing::ElementsAre(IsError(FindingKind::StaleCache, "without dropping the line"));
  expect_in_every_order(stale, [](const Ref& word) {
    while (get_cached(word) == 0) {
    }
  });
}

// Three blocks store a row and then raise a slot. The fourth waits until `enough` holds, and loads every row.
template <class Enough>
std::vector<Finding> gather_rows(const char* schedule, uint32_t reader, Enough enough) {
  Rig rig({.schedule = schedule, .check = true, .audit_footprints = false});
  const Ref slots = Rig::gm_ref(rig.gm(std::vector<uint32_t>(8)));
  const Ref rows = Rig::gm_ref(rig.gm(std::vector<uint8_t>(3 * 512, 1)));
  rig.launch({.blocks = 4}, [&](CoreKind) {
    const uint32_t place = (this_block().block + 3 - reader) % 4;
    if (place < 3) {
      issue(Probe{Pipe::MTE3, rows + 512 * place, ub(1024), 512});
      issue(BarrierAll{});
      return put(slots + 4 * place, 1);
    }
    for (bool done = false; !done;) {
      const uint32_t first = copy_and_get(slots);
      done = enough(first, get(ub(4)), get(ub(8)));
      issue(BarrierAll{});
    }
    issue(Probe{Pipe::MTE2, ub(1024), rows, 3 * 512});
  });
  return rig.findings();
}

TEST(Polls, OrderNothingAfterACoreThatTheyWouldNotHaveWaitedFor) {
  const auto row_races = testing::ElementsAre(IsError(FindingKind::Race, "nothing orders the two"));
  for (const char* schedule : kCoreOrders) {
    for (const uint32_t reader : {0, 3}) {
      SCOPED_TRACE(testing::Message() << schedule << ", reader " << reader);
      EXPECT_THAT(gather_rows(schedule, reader, [](uint32_t a, uint32_t b, uint32_t c) { return a + b + c == 3; }),
                  testing::IsEmpty());
      // A random order may bring the needless write before the last needed one, where no trial tells them apart.
      if (std::string_view(schedule).starts_with("random")) continue;
      EXPECT_THAT(gather_rows(schedule, reader, [](uint32_t a, uint32_t b, uint32_t) { return a + b == 2; }),
                  row_races);
      EXPECT_THAT(gather_rows(schedule, reader, [](uint32_t a, uint32_t b, uint32_t c) { return a + b + c >= 2; }),
                  row_races);
    }
  }
}

TEST(Polls, ATrialLeavesNoMarkOnTheRun) {
  Rig rig({.check = true, .audit_footprints = false});
  const Ref words = Rig::gm_ref(rig.gm(std::vector<uint32_t>(3)));
  uint32_t reads = 0;
  rig.launch({.blocks = 2}, [&](CoreKind) {
    put(words + 4 * this_block().block, 5);
    if (this_block().block == 0) return;
    for (++reads; get(words) == 0;) put(words + 8, ++reads);
  });
  EXPECT_EQ(reads, 1);
  EXPECT_THAT(rig.read<uint32_t>(words, 3), testing::ElementsAre(5, 5, 0));
  EXPECT_THAT(rig.findings(), testing::IsEmpty());
}

}  // namespace
}  // namespace ascemu::test
