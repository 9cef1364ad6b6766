#include <gmock/gmock.h>

#include <algorithm>
#include <regex>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Holds bounds.asc, compiled to a program for each generation.
class BoundsDesk : public Workspace {
 public:
  BoundsDesk() {
    copy("kernels/faults/gallery.h");
    copy("kernels/host.h");
    write("gallery.h", std::regex_replace(read("gallery.h"), std::regex(R"(\.\./host)"), "host"));
    write("bounds.asc", std::regex_replace(read_file(source_folder() / "tests/faults/bounds.asc"),
                                           std::regex("kernels/faults/"), ""));
    for (const std::string arch : {"dav-2201", "dav-3510"}) {
      const Outcome built = ascemu({"cc", "bounds.asc", "--npu-arch=" + arch, "-o", arch});
      EXPECT_EQ(built.status, 0) << built;
    }
  }

  Outcome show(const std::string& arch, const std::string& name, bool repaired) const {
    return run({*this / arch, name, repaired ? "repaired" : ""}, {"ASCEMU_OPTIONS=--report report.json"});
  }
};

const BoundsDesk& bounds_desk() {
  static const BoundsDesk desk;
  return desk;
}

struct BoundsCase {
  std::string name;
  std::string arch;
  // Empty if the kernel is right either way.
  std::string severity;
  // Part of the finding's message.
  std::string gist;
  // The comment on its line, if that is not the name.
  std::string mark;
};

std::ostream& operator<<(std::ostream& to, const BoundsCase& it) { return to << it.name << " on " << it.arch; }

const BoundsCase kBoundsCases[] = {
    {"index_lands_in_x", "dav-2201", "error", "lands in argument 'x'"},
    {"pointer_lands_in_x", "dav-2201", "error", "lands in argument 'x'"},
    {"scalar_lands_in_x", "dav-2201", "error", "lands in argument 'x'"},
    {"past_stated_size", "dav-2201", "warning", "reads 32 bytes past the size that SetGlobalBuffer was given"},
    {"block_past_x", "dav-2201", "warning", "padding"},
    {"block_past_x", "dav-3510", "error", "32 bytes past its 16384 bytes"},
    {"negative_tail", "dav-2201", "error", "negative"},
    {"reserves_too_much", "dav-2201", "warning", "need 307200 bytes of UB"},
    {"top_of_ub", "dav-2201", "warning", "Select overwrites UB bytes 188416", "top_of_ub on dav-2201"},
    {"top_of_ub", "dav-3510", "error", "a kernel has only 253952 bytes", "top_of_ub on dav-3510"},
    {"wrong_atomic_type", "dav-2201", "error", "holds float, but the atomic mode combines its bytes as int32_t"},
    {"huge_array", "dav-2201", "error", "takes 65536 bytes"},
    {"unused_remainder", "dav-2201", "warning", "divided by zero"},
    {"used_quotient", "dav-2201", "error", "division by zero is used"},
    {"race_after_slips", "dav-2201", "error", "nothing orders the two"},
    {"race_after_slips", "dav-3510", "error", "nothing orders the two"},
    {"cube_work_on_vector", "dav-2201", "error", "the launch has only vector cores"},
    {"vector_side_only_copies", "dav-2201"},
    {"vector_side_only_copies", "dav-3510"},
    {"vector_side_has_no_flag", "dav-2201"},
    {"vector_side_has_no_flag", "dav-3510"},
    {"grid_cache_is_stale", "dav-3510", "error", "through the NDDMA cache"},
    {"unit_flags_ping_pong", "dav-2201"},
    {"sums_never_placed", "dav-2201", "warning", "whatever lies at L0C offset 0"},
    {"small_tmp", "dav-2201", "error", "at least 768 bytes, but sharedTmpBuffer has 64"},
    {"nz_blocks_overlap", "dav-2201", "warning", "overwrite each other"},
    {"no_room_for_tmp", "dav-2201", "error", "at least 2048 bytes, but the TPipe has left only 1024"},
    {"function_loops_too_far", "dav-3510", "error", "256 bytes past the end of its buffer", "function_stores"},
    {"function_starts_too_far", "dav-3510", "error", "256 bytes past the end of its buffer", "function_stores"},
    {"function_steps_too_far", "dav-3510", "error", "4 bytes past the end of its buffer"},
    {"function_changes_buffers", "dav-3510"},
    {"reduce_needs_no_scratch", "dav-3510"},
    {"sum_is_read_at_once", "dav-3510"},
    {"masked_blocks_are_filled", "dav-3510"},
};

using Verdict = testing::TestWithParam<BoundsCase>;

void expect_right_and_silent(const BoundsCase& it, bool repaired) {
  const Outcome outcome = bounds_desk().show(it.arch, it.name, repaired);
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.output, HasSubstr(it.name + ": "));
  EXPECT_THAT(outcome.errors, IsEmpty());
}

TEST_P(Verdict, NamesTheFaultAndIsSilentWithoutIt) {
  const BoundsCase& it = GetParam();
  expect_right_and_silent(it, true);
  if (it.severity.empty()) return expect_right_and_silent(it, false);
  const Outcome outcome = bounds_desk().show(it.arch, it.name, false);
  EXPECT_EQ(outcome.status, it.severity == "error" ? 3 : 0) << outcome;
  const int line = bounds_desk().line_of("bounds.asc", "// " + (it.mark.empty() ? it.name : it.mark) + "\n");
  const auto is_the_one = [&](const Report::Finding& finding) {
    return finding.severity == it.severity && finding.message.find(it.gist) != std::string::npos &&
           finding.sites.at(0).line == line;
  };
  EXPECT_TRUE(std::ranges::any_of(bounds_desk().report("report.json").findings, is_the_one)) << outcome;
}

INSTANTIATE_TEST_SUITE_P(Bounds, Verdict, testing::ValuesIn(kBoundsCases),
                         [](const auto& test) { return test.param.name + "_" + test.param.arch.substr(4); });

TEST(ReusedSource, IsUninitialisedAfterTheCall) {
  expect_right_and_silent({"source_was_reused", "dav-2201"}, true);
  EXPECT_THAT(bounds_desk().show("dav-2201", "source_was_reused", false).errors, HasSubstr("[uninitialized]"));
}

TEST(ReusedSource, IsOverwrittenByTheFunctionsThatComputeInItOnEachChip) {
  for (const std::string arch : {"dav-2201", "dav-3510"}) {
    expect_right_and_silent({"sources_were_reused", arch}, true);
    const std::string errors = bounds_desk().show(arch, "sources_were_reused", false).errors;
    EXPECT_THAT(errors, HasSubstr("// reused by ReduceSum"));
    EXPECT_THAT(errors, HasSubstr("// reused by LayerNormGrad"));
    EXPECT_EQ(errors.find("// reused by Lgamma") != std::string::npos, arch == "dav-2201") << errors;
  }
}

TEST(FixpipeBuffer, LosesItsScalesToAFixpipeThatBringsItsOwn) {
  expect_right_and_silent({"scales_are_overwritten", "dav-2201"}, true);
  EXPECT_THAT(bounds_desk().show("dav-2201", "scales_are_overwritten", false).errors,
              testing::AllOf(HasSubstr("[uninitialized]"), HasSubstr("// scales_are_overwritten")));
}

TEST(TightAllocation, HasNoPaddingPastItsLastBlock) {
  const Workspace desk;
  desk.write("tight.asc", R"(#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __vector__ void load(GM_ADDR x) { copy_gm_to_ubuf(static_cast<__ubuf__ uint8_t*>(nullptr), x, 0, 1, 2, 0, 0); }
int main(int count, char**) {
  void* x = nullptr;
  aclInit(nullptr);
  aclrtSetDevice(0);
  (count > 1 ? aclrtMallocAlign32 : aclrtMalloc)(&x, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  load<<<1, nullptr, nullptr>>>(static_cast<uint8_t*>(x));
  return aclrtSynchronizeDevice();
})");
  const Outcome padded = desk.ascemu({"run", "tight.asc", "--soc", "910B2"});
  EXPECT_EQ(padded.status, 0) << padded;
  EXPECT_THAT(padded.errors, HasSubstr("only the allocator's padding"));
  const Outcome tight = desk.ascemu({"run", "tight.asc", "--soc", "910B2", "--", "tight"});
  EXPECT_EQ(tight.status, 3) << tight;
  EXPECT_THAT(tight.errors, HasSubstr("32 bytes past its 32 bytes"));
}

TEST(OverrunAdvice, NamesDataCopyPadOnlyForALengthThatWasRoundedUp) {
  for (const char* name : {"index_lands_in_x", "block_past_x", "past_stated_size"}) {
    EXPECT_THAT(bounds_desk().show("dav-2201", name, false).errors, Not(HasSubstr("DataCopyPad"))) << name;
  }
}

constexpr const char* kKeyedKernel = R"(#include "kernel_operator.h"
extern "C" __global__ __vector__ void keyed(GM_ADDR x, GM_ADDR y) {
  AscendC::GlobalTensor<float> from, to;
  from.SetGlobalBuffer(reinterpret_cast<float*>(x));
  to.SetGlobalBuffer(reinterpret_cast<float*>(y));
  const AscendC::LocalTensor<float> tile(AscendC::TPosition::VECCALC, 0, 8);
#if defined(TILING_KEY_VAR)
#if TILING_KEY_IS(1) != (TILING_KEY_VAR == 1)
#error "the test must work in an #if too"
#endif
#endif
  if (TILING_KEY_IS(1)) {
    AscendC::DataCopy(tile, from, 8);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyPad(to, tile, {1, 20, 0, 0, 0});
  }
}
)";

TEST(LoneKernel, IsToldOfAKeyWithNoBranchAndOfAReadPastAnArgument) {
  const Workspace desk;
  desk.write("keyed.cpp", kKeyedKernel);
  const auto launch = [&desk](std::vector<std::string> more) {
    more.insert(more.begin(), {"launch", "keyed.cpp", "--arg", "x=1:float32:5", "--output", "y=:float32:5"});
    return desk.ascemu(more);
  };
  const Outcome handled = launch({"--tiling-key", "1"});
  EXPECT_EQ(handled.status, 0) << handled;
  EXPECT_THAT(handled.errors, HasSubstr("warning: src reads 32 bytes at offset 0 of argument 'x', 12 bytes past"));
  const Outcome unhandled = launch({"--tiling-key", "2"});
  EXPECT_EQ(unhandled.status, 3);
  EXPECT_THAT(unhandled.errors, HasSubstr("no TILING_KEY_IS in the kernel handles tiling key 2"));
  EXPECT_THAT(launch({}).errors, HasSubstr("no TILING_KEY_IS in the kernel handles tiling key 0"));
}

TEST(LoneKernel, ThatStatesNoTypeRunsOnTheKindOfCoreThatItIsCompiledFor) {
  const Workspace desk;
  desk.write("staged.cpp", R"(#include "kernel_operator.h"
extern "C" __global__ __aicore__ void staged(GM_ADDR x, GM_ADDR y) {
  __cbuf__ uint8_t* in_l1 = nullptr;
  copy_gm_to_cbuf(in_l1, x, 0, 1, 1, 0, 0, PAD_NONE);
  pipe_barrier(PIPE_ALL);
  copy_cbuf_to_gm(y, in_l1, 0, 1, 1, 0, 0);
})");
  const Outcome outcome = desk.ascemu({"launch", "staged.cpp", "--cce-aicore-arch=dav-c220-cube", "--arg",
                                       "x=3:float32:8", "--expect", "y=3:float32:8"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

constexpr const char* kOptionalHost = R"(#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "tiling/tiling_api.h"
namespace ops {
struct Sized : OpDef {
  explicit Sized(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_UINT32}).Format({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_UINT32}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_UINT32}).Format({ge::FORMAT_ND});
    AICore().AddConfig("ascend950");
  }
};
OP_ADD(Sized);
}  // namespace ops
static ge::graphStatus tile(gert::TilingContext* context) {
  uint32_t least = 0;
  AscendC::GetLayerNormMaxMinTmpSize(ge::Shape({24, 256}), 4, true, true, false, *context->GetTilingData<uint32_t>(), least);
  return context->SetBlockDim(1);
}
IMPL_OP_OPTILING(Sized).Tiling(tile);
)";

constexpr const char* kOptionalKernel = R"(#include "kernel_operator.h"
extern "C" __global__ __vector__ void sized(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
#if !defined(DTYPE_BIAS) && !defined(ORIG_DTYPE_BIAS) && !defined(FORMAT_BIAS)
  AscendC::WriteGmByPassDCache<DTYPE_BIAS>(reinterpret_cast<DTYPE_Y*>(y), *reinterpret_cast<uint32_t*>(tiling) <= 608);
#endif
}
)";

// 608 bytes are what a card's library asks for.
TEST(OperatorProject, HasNoTypeMacrosForAnAbsentInputAndASmallLayerNormTemporary) {
  const Workspace desk;
  desk.write("sized/op_host/sized.cpp", kOptionalHost);
  desk.write("sized/op_kernel/sized.cpp", kOptionalKernel);
  const Outcome outcome = desk.ascemu(
      {"op", "sized", "--soc", "950PR", "--input", "x=1:uint32:1", "--output", "y=:1", "--expect", "y=1:uint32:1"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

}  // namespace
}  // namespace ascemu::test
