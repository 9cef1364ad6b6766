#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

void expect_refusals(const std::string& arch, const std::string& source, const std::vector<std::string>& messages) {
  const Workspace workspace;
  workspace.write("kernel.asc", "#include \"kernel_operator.h\"\nusing namespace AscendC;\n" + source);
  const Outcome outcome = workspace.ascemu({"cc", "-c", "kernel.asc", "--npu-arch=" + arch});
  EXPECT_EQ(outcome.status, 2) << outcome;
  for (const std::string& message : messages) EXPECT_THAT(outcome.errors, testing::ContainsRegex(message));
}

TEST(Refusals, NameTheChipsThatHaveTheCall) {
  expect_refusals("dav-2201", R"(__global__ __vector__ void kernel() {
    LocalTensor<half> x;
    Mutex::Lock<PIPE_V>(0);
    Subs(x, x, 1, 16);
    RpSort16(x, x, 1);
    Scatter(x, x, LocalTensor<uint32_t>(), 0, 16);
  })",
                  {"'Lock.*only on dav-3510 .950PR.;", "'Subs.*only on dav-3510", "'RpSort16.*only on dav-2002 .310P3.",
                   "'Scatter.*dav-3510 .950PR. and dav-2002"});
}

TEST(Refusals, NameTheApisThatAreNotModelled) {
  expect_refusals("dav-2002", R"(#include "adv_api/conv/conv3d/conv3d_api.h"
  #include "tensor_api/tensor.h")",
                  {"does not model the Conv3D library", "your own copy of the tensor API.*ops-tensor"});
}

TEST(Refusals, NameTheCallsThatAreNotModelled) {
  expect_refusals("dav-2002", R"(__global__ __aicore__ void kernel() {
    LoadDataUnzip(LocalTensor<int8_t>(), GlobalTensor<int8_t>());
    Simt::GetThreadIdx();
  })",
                  {"compression format is not published", "'Simt' is unavailable: it exists only on dav-3510"});
}

}  // namespace
}  // namespace ascemu::test
