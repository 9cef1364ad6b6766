#include "emu/compile/declarations.h"

#include <gmock/gmock.h>

namespace ascemu::compile {
namespace {

TEST(Declarations, TellTheTensorApiWhereAPointerPoints) {
  const std::pair<std::string, const char*> cases[] = {
      {"__cbuf__ half a[8]; MakeMemPtr(a);", "MakeMemPtr<::AscendC::Te::Location::L1>(a);"},
      {"void f(int n, __biasbuf__ T* a) { MakeMemPtr(a + n);", "MakeMemPtr<::AscendC::Te::Location::BIAS>(a + n);"},
      {"void f(__ubuf__ T* a) {} void g(__gm__ T* a) { MakeMemPtr(a);", "MakeMemPtr(a);"},
      {"void f(__ubuf__ T* a) {} void g(__ubuf__ T* b, T* a) { MakeMemPtr(a);", "MakeMemPtr(a);"},
      {"void f(__ubuf__ T* a) { MakeMemPtr<Location::UB>(a);", "MakeMemPtr<Location::UB>(a);"}};
  for (const auto& [source, ending] : cases) {
    EXPECT_THAT(with_declarations_marked(SourceText(source), {}), testing::EndsWith(ending));
  }
}

}  // namespace
}  // namespace ascemu::compile
