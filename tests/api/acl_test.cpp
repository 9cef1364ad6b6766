#include "isa/host/acl.h"

#include <gmock/gmock.h>

#include <array>

#include "emu/base/files.h"
#include "isa/host/embedding.h"
#include "isa/host/platform.h"
#include "isa/host/shape.h"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A machine of the test's own, whose findings do not fail the test program.
class OwnSystem {
 public:
  explicit OwnSystem(const std::string& options = "") : system_(ascemu_open(options.c_str())) { ascemu_use(system_); }
  ~OwnSystem() { ascemu_close(system_); }

  std::string report() const { return ascemu_report(system_); }

 private:
  AscemuSystem* system_;
};

class Acl : public testing::Test {
 protected:
  OwnSystem machine;
};

TEST_F(Acl, CopiesGoWhereTheirAddressesSay) {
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

TEST_F(Acl, ABadCallFailsAndLeavesItsMessageOnce) {
  uint8_t bytes[4] = {};
  void* pointer = nullptr;
  EXPECT_EQ(aclrtMalloc(&pointer, 0, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtMalloc(&pointer, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_RT_MEMORY_ALLOCATION);
  EXPECT_EQ(aclrtFree(bytes), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtMemcpy(bytes, 2, "abc", 3, ACL_MEMCPY_HOST_TO_HOST), ACL_ERROR_INVALID_PARAM);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("3 bytes do not fit"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

TEST_F(Acl, ADestroyedStreamAndAnEventNeverRecordedAreRefused) {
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
  EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_ERROR_RT_INVALID_HANDLE);
  EXPECT_THAT(machine.report(), HasSubstr("the stream has been destroyed"));
}

TEST_F(Acl, SetAndResetAreCounted) {
  aclrtStream stream = nullptr;
  aclrtSetDevice(0);
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
  EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
  EXPECT_NE(aclrtResetDevice(0), ACL_SUCCESS);
  // The reset took the stream with it, and a destructor that comes later does no harm.
  EXPECT_NE(aclrtDestroyStream(stream), ACL_SUCCESS);
  EXPECT_THAT(machine.report(), HasSubstr("\"findings\": []"));
  aclrtSetDevice(0);
  aclrtSetDevice(0);
  EXPECT_EQ(aclrtResetDeviceForce(0), ACL_SUCCESS);
  EXPECT_NE(aclrtResetDevice(0), ACL_SUCCESS);
}

TEST_F(Acl, EachContextHasItsOwnDefaultStream) {
  aclrtContext usual = nullptr;
  aclrtContext own = nullptr;
  std::array<aclrtStream, 3> streams{};
  aclrtSetDevice(0);
  aclrtGetCurrentContext(&usual);
  aclrtCtxGetCurrentDefaultStream(&streams[0]);
  aclrtCreateContext(&own, 0);
  aclrtCtxGetCurrentDefaultStream(&streams[1]);
  EXPECT_EQ(aclrtDestroyContext(own), ACL_SUCCESS);
  aclrtCtxGetCurrentDefaultStream(&streams[2]);
  EXPECT_NE(streams[0], streams[1]);
  EXPECT_EQ(streams[0], streams[2]);
  EXPECT_NE(aclrtDestroyContext(usual), ACL_SUCCESS);
  EXPECT_NE(aclrtDestroyStream(streams[0]), ACL_SUCCESS);
}

TEST_F(Acl, InitialisationIsCountedAndReadsItsFile) {
  const ascemu::TemporaryFolder folder;
  ascemu::write_file(folder / "bad.json", "{");
  ascemu::write_file(folder / "seventh.json", R"({"defaultDevice": {"default_device": "7"}})");
  EXPECT_EQ(aclInit((folder / "none.json").c_str()), ACL_ERROR_INVALID_FILE);
  EXPECT_EQ(aclInit((folder / "bad.json").c_str()), ACL_ERROR_PARSE_FILE);
  EXPECT_EQ(aclInit((folder / "seventh.json").c_str()), ACL_ERROR_RT_INVALID_DEVICEID);
  EXPECT_EQ(aclInit(nullptr), ACL_SUCCESS);
  EXPECT_EQ(aclInit(nullptr), 100002);
  uint64_t remaining = 0;
  aclFinalizeReference(&remaining);
  EXPECT_EQ(remaining, 1);
  aclFinalize();
  EXPECT_EQ(aclInit(nullptr), ACL_SUCCESS);
  aclFinalize();
}

TEST_F(Acl, PinnedMemoryIsAlignedAndTakesBatchesAndRows) {
  void* pinned = nullptr;
  void* device = nullptr;
  size_t free = 0;
  size_t total = 0;
  aclrtMallocHost(&pinned, 1 << 22);
  aclrtMalloc(&device, 6, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtGetMemInfo(ACL_HBM_MEM, &free, &total);
  EXPECT_EQ(total - free, 6);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(pinned) % 64, 0);
  char words[2][4] = {"abc", "def"};
  void* targets[] = {device, static_cast<char*>(device) + 3};
  void* sources[] = {words[0], words[1]};
  size_t sizes[] = {3, 3};
  size_t failed = 0;
  EXPECT_EQ(aclrtMemcpyBatchAsync(targets, sizes, sources, sizes, 2, nullptr, nullptr, 0, &failed, nullptr),
            ACL_SUCCESS);
  EXPECT_EQ(failed, SIZE_MAX);
  aclrtMemcpy2dAsync(pinned, 2, device, 3, 2, 2, ACL_MEMCPY_DEVICE_TO_HOST, nullptr);
  aclrtSynchronizeStream(nullptr);
  EXPECT_STREQ(static_cast<char*>(pinned), "abde");
  EXPECT_EQ(aclrtMemcpyAsync(words, 4, pinned, 4, ACL_MEMCPY_HOST_TO_HOST, nullptr), 207000);
  EXPECT_NE(aclrtFreeHost(words), ACL_SUCCESS);
  EXPECT_EQ(aclrtFreeHost(pinned), ACL_SUCCESS);
}

TEST_F(Acl, ACallThatIsNotModelledIsRefusedByName) {
  EXPECT_EQ(aclmdlRICaptureBegin(nullptr, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  EXPECT_THAT(machine.report(), HasSubstr("does not model the capture of a stream"));
}

TEST_F(Acl, ConvertsHalves) {
  EXPECT_EQ(aclFloatToFloat16(-1.5F), 0xbe00);
  EXPECT_EQ(aclFloat16ToFloat(0x7bff), 65504);
}

// The figures are those of the vendor's platform files.
TEST(Platform, EachModelAnswersWithItsOwnNameAndNumbers) {
  using namespace platform_ascendc;
  for (const auto& [name, family, cubes, l2_mib, gm, register_bytes] :
       {std::tuple("Ascend910_9362", "Ascend910_93", 20, 168, 68719476736, 0),
        std::tuple("Ascend910B4-1", "Ascend910B", 20, 168, 34359738368, 0),
        std::tuple("Ascend950PR_950z", "Ascend950", 4, 16, 25769803776, 256),
        std::tuple("Ascend310P1", "Ascend310P", 10, 16, 24000000000, 0)}) {
    const OwnSystem machine(std::string("--soc ") + name);
    const PlatformAscendC platform(nullptr);
    uint64_t l2_bytes = 0;
    uint64_t gm_bytes = 0;
    std::string short_name;
    platform.GetCoreMemSize(CoreMemType::L2, l2_bytes);
    platform.GetCoreMemSize(CoreMemType::HBM, gm_bytes);
    fe::PlatFormInfos().GetPlatformRes("version", "Short_SoC_version", short_name);
    EXPECT_STREQ(aclrtGetSocName(), name);
    EXPECT_EQ(short_name, family);
    EXPECT_THAT((std::array<uint64_t, 4>{platform.GetCoreNumAic(), l2_bytes >> 20, gm_bytes, platform.GetVecRegLen()}),
                ElementsAre(cubes, l2_mib, gm, register_bytes));
  }
}

TEST(Shape, SetDimRaisesTheRankOnlyToTheAxis) {
  gert::Shape shape;
  shape.SetDim(0, 4);
  shape.SetDim(1, 8);
  EXPECT_EQ(shape.GetDimNum(), 1);
  EXPECT_EQ(shape.AppendDim(2).GetDimNum(), 2);
}

TEST(Platform, DescribesTheChipThatIsNamedFirst) {
  using namespace platform_ascendc;
  const OwnSystem machine;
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
