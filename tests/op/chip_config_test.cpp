#include "tests/op/arrays.h"

namespace ascemu::test {
namespace {

TEST(ChipConfig, AnA2AndAnA3EachGetTheirOwn) {
  const Workspace own;
  std::filesystem::create_directories(own / "by_family/op_host");
  std::filesystem::create_directories(own / "by_family/op_kernel");
  own.write("by_family/op_kernel/by_family.cpp", "");
  own.write("by_family/op_host/by_family.cpp", R"(#include "register/op_def_registry.h"
    namespace ops {
    struct ByFamily : OpDef {
      explicit ByFamily(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        OpAICoreConfig a3;
        a3.Input("x").ParamType(REQUIRED).DataType({ge::DT_INT8}).Format({ge::FORMAT_ND});
        AICore().AddConfig("ascend910b").AddConfig("ascend910_93", a3);
      }
    };
    OP_ADD(ByFamily);
    })");
  EXPECT_THAT(clean_output({"op", own / "by_family", "--describe", "--soc", "910B4"}), testing::HasSubstr("float32"));
  EXPECT_THAT(clean_output({"op", own / "by_family", "--describe", "--soc", "910_9362"}), testing::HasSubstr("int8"));
}

}  // namespace
}  // namespace ascemu::test
