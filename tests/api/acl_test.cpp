#include "isa/host/acl.h"

#include <gmock/gmock.h>

#include "isa/host/platform.h"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Acl, CopiesGoWhereTheirAddressesSay) {
  void* first = nullptr;
  void* second = nullptr;
  ASSERT_EQ(aclrtMalloc(&first, 4, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  ASSERT_EQ(aclrtMalloc(&second, 4, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
  uint8_t bytes[] = {1, 2, 3, 4};
  aclrtMemcpy(first, 4, bytes, 4, ACL_MEMCPY_HOST_TO_DEVICE);
  aclrtMemset(second, 4, 9, 4);
  aclrtMemcpy2d(second, 2, first, 3, 1, 2, ACL_MEMCPY_DEFAULT);
  aclrtMemcpyAsync(bytes, 4, second, 4, ACL_MEMCPY_DEVICE_TO_HOST, nullptr);
  EXPECT_THAT(bytes, ElementsAre(1, 9, 4, 9));
  EXPECT_EQ(aclrtFree(first), ACL_SUCCESS);
  EXPECT_EQ(aclrtFree(second), ACL_SUCCESS);
}

TEST(Acl, ABadCallFailsAndLeavesItsMessageOnce) {
  uint8_t bytes[4] = {};
  void* pointer = nullptr;
  EXPECT_EQ(aclrtMalloc(&pointer, 0, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtMalloc(&pointer, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_RT_MEMORY_ALLOCATION);
  EXPECT_EQ(aclrtFree(bytes), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtMemcpy(bytes, 2, "abc", 3, ACL_MEMCPY_HOST_TO_HOST), ACL_ERROR_INVALID_PARAM);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("3 bytes do not fit"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

TEST(Acl, ADestroyedStreamAndAnEventNeverRecordedAreRefused) {
  aclrtStream stream = nullptr;
  aclrtEvent event = nullptr;
  float milliseconds = -1;
  aclrtCreateStream(&stream);
  aclrtCreateEvent(&event);
  EXPECT_NE(aclrtEventElapsedTime(&milliseconds, event, event), ACL_SUCCESS);
  EXPECT_EQ(aclrtRecordEvent(event, stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtEventElapsedTime(&milliseconds, event, event), ACL_SUCCESS);
  EXPECT_EQ(milliseconds, 0);
  EXPECT_EQ(aclrtDestroyStream(stream), ACL_SUCCESS);
  EXPECT_NE(aclrtSynchronizeStream(stream), ACL_SUCCESS);
}

TEST(Acl, ConvertsHalves) {
  EXPECT_EQ(aclFloatToFloat16(-1.5F), 0xbe00);
  EXPECT_EQ(aclFloat16ToFloat(0x7bff), 65504);
}

TEST(Platform, DescribesTheChipThatIsNamedFirst) {
  using namespace platform_ascendc;
  EXPECT_EQ(PlatformAscendCManager::GetInstance("Ascend123"), nullptr);
  PlatformAscendC platform = *PlatformAscendCManager::GetInstance("Ascend910B4");
  uint64_t ub_bytes = 0;
  platform.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_16K);
  platform.GetCoreMemSize(CoreMemType::UB, ub_bytes);
  EXPECT_EQ(ub_bytes, 176 * 1024 - 256);
  EXPECT_EQ(platform.GetCoreNum(), 40);
  EXPECT_EQ(platform.CalcTschNumBlocks(7, 20, 40), 4);
  EXPECT_EQ(platform.CalcTschNumBlocks(7, 0, 40), 7);
  EXPECT_EQ(PlatformAscendC(nullptr).GetCoreNumAic(), 24);
}

}  // namespace
