#include "tests/support/simd_targets.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace ascemu::test {

void for_each_simd_target(const std::function<void()>& body) {
  constexpr int64_t kPortable = HWY_EMU128 | HWY_SCALAR;
  const int64_t supported = hwy::SupportedTargets();
  for (const int64_t target : {int64_t{HWY_AVX3}, int64_t{HWY_AVX2}, int64_t{HWY_NEON}, kPortable}) {
    if ((supported & target) == 0) continue;
    SCOPED_TRACE(target == kPortable ? "portable" : hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace ascemu::test
