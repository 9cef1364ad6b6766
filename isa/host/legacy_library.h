// Stands for libophost_comm_legacy.so, a part of the toolkit whose source and tuning tables are not published. The
// matmul tilings of ops-nn load it through a class of that repository, so this is compiled with them, in place of that
// class's file. Its tables are empty, and its search gives a plain tiling that fits every chip.

#if __has_include("legacy_common_manager.h")

#include "isa/host/op_host.h"
#include "legacy_common_manager.h"
#include "op_host/op_cache_def_tiling.h"

// NOLINTBEGIN(misc-definitions-in-headers): no file includes this one.
#pragma GCC visibility push(default)
extern "C" {

bool LegacyTilingPrepareForOpCache(gert::TilingContext* /*context*/) { return true; }
bool LegacyTilingParsePrepareForOpCache(gert::TilingParseContext* /*context*/) { return true; }

// These ask whether a table has the shape.
bool LegacyCheckSupportConditionQbmm() { return false; }
bool LegacyGenWqbmmTiling() { return false; }
uint32_t LegacyQueryBank() { return 1; }

// Sizes count fractals: 16 rows along m and n, and 32 bytes along k.
bool LegacyGenTbeMatmulTiling(const std::string& /*op_type*/, const optiling::BatchmatmulCompileParas& /*compiled*/,
                              optiling::BatchmatmulRunParas& problem, optiling::CacheTilingData& tiling,
                              gert::TilingContext* context) {
  constexpr int64_t kBaseSide = 8, kBaseDepth = 4, kStepsInL1 = 2;
  if (std::min({problem.m, problem.n, problem.k, problem.batch}) < 1) return false;
  const auto parts = [](int64_t size, int64_t part) { return (size + part - 1) / part; };
  // Fractals of other types than half are transposed in pairs.
  const int64_t pair = ge::GetSizeByDataType(static_cast<ge::DataType>(problem.dtype_a)) == 2 ? 1 : 2;
  tiling.m_l0 = std::min(parts(problem.m, pair) * pair, kBaseSide);
  tiling.n_l0 = std::min(parts(problem.n, pair) * pair, kBaseSide);
  tiling.k_l0 = std::min(parts(problem.k, pair) * pair, kBaseDepth);
  tiling.kal1_16 = tiling.kbl1_16 = tiling.k_l0 * std::min(parts(problem.k, tiling.k_l0), kStepsInL1);
  tiling.db_al1 = tiling.db_bl1 = 2;

  const int64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic();
  tiling.batch_dim = std::min(problem.batch, cores);
  tiling.m_dim = std::min(parts(problem.m, tiling.m_l0), cores / tiling.batch_dim);
  tiling.n_dim = std::min(parts(problem.n, tiling.n_l0), cores / tiling.batch_dim / tiling.m_dim);
  tiling.tiling_id = 0;
  return true;
}
}
#pragma GCC visibility pop

namespace Ops::NN {

LegacyCommonMgr::LegacyCommonMgr() {
  Dl_info self;
  dladdr(reinterpret_cast<void*>(&LegacyQueryBank), &self);
  handle_ = dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD);
}

LegacyCommonMgr::~LegacyCommonMgr() = default;

const LegacyCommonMgr& LegacyCommonMgr::GetInstance() {
  static const LegacyCommonMgr manager;
  return manager;
}

}  // namespace Ops::NN
// NOLINTEND(misc-definitions-in-headers)

#endif
