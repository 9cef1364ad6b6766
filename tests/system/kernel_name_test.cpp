#include <gtest/gtest.h>

#include "emu/system/launch.h"

namespace ascemu {
namespace {

// The symbol of run<Gemm<Tile<TYPE>, 8>>().
std::string symbol_with(const std::string& type) {
  return "_Z3runI4GemmI4TileI" + std::to_string(type.size()) + type + "ELi8EEEvv";
}

TEST(KernelName, LosesItsInnermostTemplateArgumentsOnlyIfItIsVeryLong) {
  EXPECT_EQ(readable_kernel_name(symbol_with("Rows").c_str()), "run<Gemm<Tile<Rows>, 8> >");
  EXPECT_EQ(readable_kernel_name(symbol_with(std::string(300, 'x')).c_str()), "run<Gemm<Tile<...>, 8> >");
}

}  // namespace
}  // namespace ascemu
