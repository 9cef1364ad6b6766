#pragma once

// How dav-3510 is to compute a function. FTZ_FALSE keeps subnormals, which the plain instruction takes as zero.

namespace AscendC {

enum class ExpAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LnAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LogAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log2Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log10Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class DivAlgo {
  INTRINSIC,
  DIFF_COMPENSATION,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class SqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};

}  // namespace AscendC

namespace ascemu::shim {

template <class Algo>
constexpr bool keeps_subnormals(Algo algo) {
  return algo == Algo::PRECISION_1ULP_FTZ_FALSE;
}
constexpr bool keeps_subnormals(AscendC::DivAlgo algo) { return algo >= AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE; }
constexpr bool keeps_subnormals(AscendC::SqrtAlgo algo) {
  return algo == AscendC::SqrtAlgo::FAST_INVERSE || algo >= AscendC::SqrtAlgo::PRECISION_0ULP_FTZ_FALSE;
}

}  // namespace ascemu::shim
