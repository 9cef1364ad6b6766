#include <gmock/gmock.h>

#include <numeric>

#include "emu/system/system.h"

namespace ascemu::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

// Two matrices of 3 × 4 bytes, and a second stream.
class Views : public testing::Test {
 protected:
  Views() {
    EXPECT_TRUE(system_.set_device(0).ok() && system_.allocate(12, a_).ok() && system_.allocate(12, b_).ok() &&
                system_.create_stream(side_).ok());
  }

  static View columns(void* matrix, int64_t first, int64_t count) {
    return {static_cast<char*>(matrix) + first, 1, {{3, 4}, {count, 1}}};
  }
  std::vector<ViewBytes> uninitialized(void* matrix) {
    void* bytes = nullptr;
    std::vector<ViewBytes> found;
    EXPECT_TRUE(system_.find_view(columns(matrix, 0, 4), bytes, found).ok());
    return found;
  }
  void note(ViewUse::Kind kind, const View& view, StreamId stream = StreamId::Default) {
    EXPECT_TRUE(system_.note_work("the test", std::array{ViewUse{kind, view}}, stream).ok());
  }
  std::vector<FindingKind> kinds() {
    std::vector<FindingKind> all;
    for (const Finding& finding : system_.findings().list()) all.push_back(finding.kind);
    return all;
  }

  System system_{{}};
  void* a_ = nullptr;
  void* b_ = nullptr;
  StreamId side_{};
};

TEST_F(Views, ACopyTransposes) {
  std::array<char, 12> values{};
  std::iota(values.begin(), values.end(), 0);
  ASSERT_TRUE(system_.copy({a_, values.data(), 12}).ok());
  const View transposed{a_, 1, {{4, 1}, {3, 4}}};
  ASSERT_TRUE(system_.copy(transposed.packed_at(b_), transposed, StreamId::Default).ok());
  ASSERT_TRUE(system_.copy({values.data(), b_, 12}, StreamId::Default).ok());
  EXPECT_THAT(values, ElementsAre(0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11));
  EXPECT_THAT(kinds(), IsEmpty());
}

TEST_F(Views, HolesStayUninitializedAndACopyCarriesThemAlong) {
  note(ViewUse::Kind::Write, columns(a_, 0, 3));
  ASSERT_TRUE(system_.copy(columns(b_, 0, 4), columns(a_, 0, 4), StreamId::Default).ok());
  EXPECT_THAT(uninitialized(b_), ElementsAre(FieldsAre(3, 4), FieldsAre(7, 8), FieldsAre(11, 12)));
  note(ViewUse::Kind::Read, columns(b_, 0, 3));
  note(ViewUse::Kind::Peek, columns(b_, 0, 4));
  EXPECT_THAT(kinds(), IsEmpty());
  note(ViewUse::Kind::Read, columns(b_, 2, 2));
  EXPECT_THAT(kinds(), ElementsAre(FindingKind::Uninitialized));
}

TEST_F(Views, StreamsRaceOnlyOnTheBytesThatTheyShare) {
  note(ViewUse::Kind::Write, columns(a_, 0, 2));
  note(ViewUse::Kind::Write, columns(a_, 2, 2), side_);
  note(ViewUse::Kind::Write, columns(b_, 0, 4), side_);
  ASSERT_TRUE(system_.free(b_, side_).ok());
  EXPECT_THAT(kinds(), IsEmpty());
  ASSERT_TRUE(system_.free(a_, side_).ok());
  EXPECT_THAT(kinds(), ElementsAre(FindingKind::Race));
}

TEST_F(Views, OneThatLeavesItsAllocationIsRefused) {
  EXPECT_FALSE(system_.copy(columns(b_, 0, 4), columns(a_, 1, 4), StreamId::Default).ok());
  EXPECT_THAT(kinds(), ElementsAre(FindingKind::OutOfBounds));
}

}  // namespace
}  // namespace ascemu::test
