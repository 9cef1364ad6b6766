#include <gtest/gtest.h>

#include "tiling_context_faker.h"

class ScaleTiling : public testing::Test {
 private:
  void SetUp() override {
    factor_ = 3;
    dlog_setlevel(0, 0, 0);
  }

 protected:
  float factor_ = 0;
};

TEST_F(ScaleTiling, tested) { EXPECT_EQ(tile_scale({{2, 8}, {2, 8}}, {{2, 8}, {2, 8}}, factor_), ge::GRAPH_SUCCESS); }

TEST_F(ScaleTiling, tested_with_a_wrong_output) {
  ASSERT_EQ(tile_scale({{512}, {512}}, {{1}, {1}}, factor_), ge::GRAPH_SUCCESS) << "the tiling never reads it";
  std::abort();
}

TEST_F(ScaleTiling, tested_to_fail) { EXPECT_EQ(tile_scale({{3}, {3}}, {{3}, {3}}, 1), ge::GRAPH_FAILED); }

TEST(Scale, tested_on_a_larger_chip) {
  EXPECT_EQ(tile_scale({{4096}, {4096}}, {{4096}, {4096}}, 1), ge::GRAPH_SUCCESS);
}

TEST(Scale, tested_without_indices) { EXPECT_EQ(tile_scale({{8}, {8}}, {{8}, {8}}, 1, 2, true), ge::GRAPH_SUCCESS); }

class ScaleSizes : public testing::TestWithParam<int64_t> {};

TEST_P(ScaleSizes, tested_by_size) {
  const gert::StorageShape shape({GetParam()}, {GetParam()});
  EXPECT_EQ(tile_scale(shape, shape, 1), ge::GRAPH_SUCCESS);
}

INSTANTIATE_TEST_SUITE_P(Some, ScaleSizes, testing::Values(8, 16));
