#include "emu/data/npy.h"

#include <gmock/gmock.h>

#include "tests/op/arrays.h"

namespace ascemu::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Npy, EveryFormatVersionLoads) {
  for (const char version : {'\1', '\2', '\3'}) {
    const NpyArray array = parse_npy(npy_file("<i2", "(2,)", "\1\0\2\0"s, false, version));
    EXPECT_EQ(array.type, (NpyType{'i', 2}));
    EXPECT_THAT(array.shape, ElementsAre(2));
    EXPECT_EQ(array.bytes, "\1\0\2\0"s);
  }
}

TEST(Npy, BigEndianIsSwappedByNumberAndByHalfOfAComplexOne) {
  EXPECT_EQ(parse_npy(npy_file(">u4", "(2,)", "abcdefgh")).bytes, "dcbahgfe");
  EXPECT_EQ(parse_npy(npy_file(">f8", "(1,)", "abcdefgh")).bytes, "hgfedcba");
  EXPECT_EQ(parse_npy(npy_file(">c8", "(1,)", "abcdefgh")).bytes, "dcbahgfe");
}

TEST(Npy, FortranOrderBecomesCOrder) {
  EXPECT_EQ(parse_npy(npy_file("|u1", "(2, 3)", "adbecf", true)).bytes, "abcdef");
  EXPECT_EQ(parse_npy(npy_file("|u1", "(2, 3, 2)", "agciekbhdjfl", true)).bytes, "abcdefghijkl");
}

TEST(Npy, EmptyAndZeroDimensionalArraysLoad) {
  EXPECT_THAT(parse_npy(npy_file("<f4", "(3, 0)", "", true)).shape, ElementsAre(3, 0));
  const NpyArray scalar = parse_npy(npy_file("|b1", "()", "\1"));
  EXPECT_THAT(scalar.shape, IsEmpty());
  EXPECT_EQ(scalar.bytes, "\1");
}

TEST(Npy, AFileIsWrittenAsNumPyWritesIt) {
  const std::string header = "{'descr': '<V2', 'fortran_order': False, 'shape': (2,), }";
  EXPECT_EQ(npy_header({'V', 2}, {2}), "\x93NUMPY\1\0\x76\0"s + header + std::string(117 - header.size(), ' ') + "\n");
}

TEST(Npy, AFileThatIsNoNumericArrayIsRefusedWithTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "does not start as an .npy file"},
      {"PK\3\4", ".npz archive"},
      {npy_file("<f4", "(2,)", "abcdefgh").substr(0, 20), "ends inside its header"},
      {npy_file("<f4", "(2,)", "abcd"), "4 bytes of data, and float32[2] takes 8"},
      {npy_file("<f4", "(4294967296, 4294967296)", ""), "more than any file holds"},
      {npy_file("<f4", "(-1,)", ""), "not a tuple of sizes"},
      {npy_file("<U1", "(1,)", "abcd"), "'<U1' is not numeric"},
      {npy_file("|O", "(1,)", ""), "'|O' is not numeric"},
      {npy_file("<f4", "(1,)", "abcd", false, '\4'), "version 4"},
  };
  for (const auto& [bytes, cause] : cases) {
    EXPECT_THAT([&file = bytes] { parse_npy(file); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace ascemu::test
