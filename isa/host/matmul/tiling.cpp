#include <algorithm>
#include <cstdio>
#include <utility>

#include "isa/host/matmul/tiling.h"

namespace matmul_tiling {
namespace {

using ascemu::DType;
using ascemu::Space;
using ascemu::host::MatmulAxis;

constexpr std::pair<DataType, DType> kMatmulTypes[] = {
    {DataType::DT_FLOAT, DType::F32},
    {DataType::DT_FLOAT16, DType::F16},
    {DataType::DT_BF16, DType::BF16},
    {DataType::DT_BFLOAT16, DType::BF16},
    {DataType::DT_INT8, DType::I8},
    {DataType::DT_UINT8, DType::U8},
    {DataType::DT_INT32, DType::I32},
    {DataType::DT_INT4, DType::I4},
    {DataType::DT_HIFLOAT8, DType::HiF8},
    {DataType::DT_FLOAT8_E4M3FN, DType::F8E4M3},
    {DataType::DT_FLOAT8_E5M2, DType::F8E5M2},
    {DataType::DT_FLOAT4_E2M1, DType::F4E2M1},
    {DataType::DT_FLOAT4_E1M2, DType::F4E1M2},
};

ascemu::host::MatmulMatrix matrix_of(TPosition position, CubeFormat format, DataType type, bool along_k) {
  const auto* row = std::find_if(std::begin(kMatmulTypes), std::end(kMatmulTypes),
                                 [type](const auto& it) { return it.first == type; });
  const bool known = row != std::end(kMatmulTypes);
  const bool in_ub = position >= TPosition::VECIN && position <= TPosition::VECCALC;
  const bool in_l1 = position == TPosition::TSCM || position == TPosition::A1 || position == TPosition::B1;
  return {known, known ? row->second : DType::F32,
          in_ub   ? Space::UB
          : in_l1 ? Space::L1
                  : Space::GM,
          format == CubeFormat::NZ, along_k != (format == CubeFormat::COLUMN_MAJOR)};
}

platform_ascendc::PlatformAscendC platform_named(platform_ascendc::SocVersion version) {
  using platform_ascendc::SocVersion;
  fe::PlatFormInfos platform{ascemu::find_chip(version == SocVersion::ASCEND310P  ? "310P"
                                               : version == SocVersion::ASCEND950 ? "950"
                                                                                  : "910B")};
  return platform_ascendc::PlatformAscendC(&platform);
}

void set_limits(ascemu::host::MatmulProblem& problem, int32_t MatmulAxis::* limit, int32_t m, int32_t n, int32_t k) {
  problem.m.*limit = m, problem.n.*limit = n, problem.k.*limit = k;
}

}  // namespace

MatmulApiTilingBase::MatmulApiTilingBase() : MatmulApiTilingBase(platform_ascendc::PlatformAscendC(nullptr)) {}

MatmulApiTilingBase::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {
  problem_.chip = &platform.chip();
  problem_.b.along_k = false;
  for (const Space space : ascemu::kAll<Space>) problem_.bytes[space] = problem_.chip->generation.bytes[space];
}

MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo& platform)
    : MatmulApiTilingBase(platform_named(platform.socVersion)) {
  const std::pair<Space, uint64_t> sizes[] = {{Space::L1, platform.l1Size},
                                              {Space::L0C, platform.l0CSize},
                                              {Space::UB, platform.ubSize},
                                              {Space::L0A, platform.l0ASize},
                                              {Space::L0B, platform.l0BSize}};
  for (const auto& [space, bytes] : sizes) {
    if (bytes != 0) problem_.bytes[space] = std::min<int64_t>(problem_.bytes[space], static_cast<int64_t>(bytes));
  }
}

int32_t MatmulApiTilingBase::SetAType(TPosition position, CubeFormat format, DataType type, bool transposed) {
  return set(problem_.a, matrix_of(position, format, type, !transposed));
}

int32_t MatmulApiTilingBase::SetBType(TPosition position, CubeFormat format, DataType type, bool transposed) {
  return set(problem_.b, matrix_of(position, format, type, transposed));
}

int32_t MatmulApiTilingBase::SetCType(TPosition position, CubeFormat format, DataType type) {
  return set(problem_.c, matrix_of(position, format, type, true));
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
  stated_.M = m, stated_.N = n, stated_.Ka = ka, stated_.Kb = kb;
  return 0;
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  stated_.ALayoutInfoB = b, stated_.ALayoutInfoS = s, stated_.ALayoutInfoN = n, stated_.ALayoutInfoG = g;
  return set(stated_.ALayoutInfoD, d);
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  stated_.BLayoutInfoB = b, stated_.BLayoutInfoS = s, stated_.BLayoutInfoN = n, stated_.BLayoutInfoG = g;
  return set(stated_.BLayoutInfoD, d);
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  stated_.CLayoutInfoB = b, stated_.CLayoutInfoS1 = s, stated_.CLayoutInfoN = n, stated_.CLayoutInfoG = g;
  return set(stated_.CLayoutInfoS2, d);
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t batch_a, int32_t batch_b, int32_t m, int32_t n, int32_t k) {
  SetALayout(batch_a, m, 1, 1, k);
  SetBLayout(batch_b, n, 1, 1, k);
  SetCLayout(std::max(batch_a, batch_b), m, 1, 1, n);
  return SetBatchNum(std::max(batch_a, batch_b));
}

int32_t MatmulApiTilingBase::SetFixSplit(int32_t m, int32_t n, int32_t k) {
  set_limits(problem_, &MatmulAxis::base, m, n, k);
  return 0;
}

int32_t MatmulApiTilingBase::SetSplitRange(int32_t max_m, int32_t max_n, int32_t max_k, int32_t min_m, int32_t min_n,
                                           int32_t min_k) {
  set_limits(problem_, &MatmulAxis::most_base, max_m, max_n, max_k);
  set_limits(problem_, &MatmulAxis::least_base, min_m, min_n, min_k);
  return 0;
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1, int32_t l0c, int32_t ub, int32_t bias_table) {
  const std::pair<Space, int64_t> sizes[] = {
      {Space::L1, l1}, {Space::L0C, l0c}, {Space::UB, ub}, {Space::BT, bias_table}};
  for (const auto& [space, bytes] : sizes) {
    if (bytes != -1) problem_.bytes[space] = std::min<int64_t>(bytes, problem_.chip->generation.bytes[space]);
  }
  return 0;
}

void MatmulApiTilingBase::SetMatmulConfigParams(const MatmulConfigParams& params) {
  if (params.traverse != MatrixTraverse::NOSET) SetTraverse(params.traverse);
}

int64_t MatmulApiTilingBase::GetTiling(AscendC::tiling::TCubeTiling& tiling) {
  const auto or_else = [](int32_t first, int32_t second) { return first > 0 ? first : second; };
  const auto extent = [](int32_t shape, int32_t whole) { return shape == -1 ? whole : shape; };
  set_limits(problem_, &MatmulAxis::extent, extent(shape_.m, stated_.M), extent(shape_.n, stated_.N),
             extent(shape_.k, std::min(stated_.Ka, stated_.Kb)));
  found_ = stated_;
  found_.M = or_else(stated_.M, problem_.m.extent), found_.N = or_else(stated_.N, problem_.n.extent);
  found_.Ka = or_else(stated_.Ka, problem_.k.extent), found_.Kb = or_else(stated_.Kb, problem_.k.extent);
  if (const char* why = search_tiling(problem_, found_)) {
    std::fprintf(stderr, "ascemu: no Matmul tiling for %d x %d x %d on the %s: %s\n", problem_.m.extent,
                 problem_.n.extent, problem_.k.extent, problem_.chip->name, why);
    return -1;
  }
  tiling = found_;
  return 0;
}

int64_t MatmulApiTilingBase::GetTiling(optiling::TCubeTiling& tiling) {
  AscendC::tiling::TCubeTiling plain;
  if (GetTiling(plain) != 0) return -1;
#define ASCEMU_FIELD(name) tiling.set_##name(plain.name);
  ASCEMU_CUBE_TILING_FIELDS(ASCEMU_FIELD)
#undef ASCEMU_FIELD
  return 0;
}

int32_t MatmulApiTilingBase::count_cores(int32_t& cores, int32_t& along_m, int32_t& along_n) const {
  if (found_.usedCoreNum == 0) return -1;
  cores = found_.usedCoreNum;
  along_m = ascemu::ceil_div(problem_.m.extent, found_.singleCoreM);
  along_n = ascemu::ceil_div(problem_.n.extent, found_.singleCoreN);
  return 0;
}

int32_t MultiCoreMatmulTiling::SetSingleShape(int32_t m, int32_t n, int32_t k) {
  set_limits(problem_, &MatmulAxis::single, m, n, k);
  return 0;
}

int32_t MultiCoreMatmulTiling::SetSingleRange(int32_t max_m, int32_t max_n, int32_t max_k, int32_t min_m, int32_t min_n,
                                              int32_t min_k) {
  set_limits(problem_, &MatmulAxis::most_single, max_m, max_n, max_k);
  set_limits(problem_, &MatmulAxis::least_single, min_m, min_n, min_k);
  return 0;
}

int32_t MultiCoreMatmulTiling::SetAlignSplit(int32_t m, int32_t n, int32_t k) {
  set_limits(problem_, &MatmulAxis::single_unit, m, n, k);
  return 0;
}

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
  m = found_.singleCoreM, n = found_.singleCoreN, k = found_.singleCoreK;
  return found_.usedCoreNum == 0 ? -1 : 0;
}

}  // namespace matmul_tiling
