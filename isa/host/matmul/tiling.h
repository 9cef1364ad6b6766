#pragma once

#include "isa/host/matmul/search.h"
#include "isa/host/platform.h"
#include "isa/host/tiling_data.h"

// The host side of the Matmul object. The setters return 0, and GetTiling judges what they were given.

#ifdef ASCEMU_OP_HOST
// Host code gets these from the vendor's tiling headers, with these types.
#ifndef ASCEMU_HOST_HAS_OWN_HALF
using half = double;
#endif

namespace AscendC {
inline constexpr uint32_t BLOCK_CUBE = ascemu::kFractalRows;
inline constexpr uint32_t ONE_BLK_SIZE = ascemu::kBlockBytes;
inline constexpr int32_t CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE;
}  // namespace AscendC
#endif

namespace optiling {

BEGIN_TILING_DATA_DEF(TCubeTiling)
#define ASCEMU_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
ASCEMU_CUBE_TILING_FIELDS(ASCEMU_FIELD)
#undef ASCEMU_FIELD
END_TILING_DATA_DEF

}  // namespace optiling

namespace matmul_tiling {

inline constexpr int32_t C0_SIZE = ascemu::kFractalRows;
inline constexpr int32_t C0_BYTE_SIZE = ascemu::kBlockBytes;

// Up to DT_UINT2 these have the values of ge::DataType, which operators cast.
enum class DataType : int32_t {
  DT_FLOAT = 0,
  DT_FLOAT16 = 1,
  DT_INT8 = 2,
  DT_INT32 = 3,
  DT_UINT8 = 4,
  DT_INT16 = 6,
  DT_UINT16 = 7,
  DT_UINT32 = 8,
  DT_INT64 = 9,
  DT_UINT64 = 10,
  DT_DOUBLE = 11,
  DT_BOOL = 12,
  DT_STRING = 13,
  DT_DUAL_SUB_INT8 = 14,
  DT_DUAL_SUB_UINT8 = 15,
  DT_COMPLEX64 = 16,
  DT_COMPLEX128 = 17,
  DT_QINT8 = 18,
  DT_QINT16 = 19,
  DT_QINT32 = 20,
  DT_QUINT8 = 21,
  DT_QUINT16 = 22,
  DT_RESOURCE = 23,
  DT_STRING_REF = 24,
  DT_DUAL = 25,
  DT_VARIANT = 26,
  DT_BF16 = 27,
  DT_UNDEFINED = 28,
  DT_INT4 = 29,
  DT_UINT1 = 30,
  DT_INT2 = 31,
  DT_UINT2 = 32,
  DT_BFLOAT16 = 33,
  DT_HIFLOAT8 = 34,
  DT_FLOAT8_E4M3FN = 35,
  DT_FLOAT8_E5M2 = 36,
  DT_FLOAT4_E2M1 = 37,
  DT_FLOAT8_E8M0 = 38,
  DT_FLOAT4_E1M2 = 39,
  DT_MAX = 40,
};

// clang-format off
enum class TPosition : int32_t { GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM,
                                 SHM = SPM, TSCM, MAX };
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
// clang-format on
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct SysTilingTempBufSize {
  int32_t ubSize = 0;
  int32_t l1Size = 0;
  int32_t l0cSize = 0;
};

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion = platform_ascendc::SocVersion::ASCEND910B;
  uint64_t l1Size = 0;
  uint64_t l0CSize = 0;
  uint64_t ubSize = 0;
  uint64_t l0ASize = 0;
  uint64_t l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t config_type = 1, bool l1_caches_ub = false,
                     ScheduleType schedule = ScheduleType::INNER_PRODUCT, MatrixTraverse order = MatrixTraverse::NOSET,
                     bool vector_nd2nz = false)
      : mmConfigType(config_type),
        enableL1CacheUB(l1_caches_ub),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(vector_nd2nz) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

class MatmulApiTilingBase {
 public:
  // For the chip being emulated.
  MatmulApiTilingBase();
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform);
  explicit MatmulApiTilingBase(const PlatformInfo& platform);

  int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
  int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
  int32_t SetCType(TPosition position, CubeFormat format, DataType type);
  int32_t SetBiasType(TPosition /*position*/, CubeFormat /*format*/, DataType /*type*/) { return 0; }
  int32_t SetScaleAType(TPosition /*position*/, CubeFormat /*format*/, bool /*transposed*/ = false) {
    return set(problem_.scaled, true);
  }
  int32_t SetScaleBType(TPosition /*position*/, CubeFormat /*format*/, bool /*transposed*/ = true) {
    return set(problem_.scaled, true);
  }
  int32_t SetDequantType(DequantType type) { return set(problem_.scales_columns, type == DequantType::TENSOR); }
  int32_t SetMadType(MatrixMadType type) { return set(problem_.scaled, type == MatrixMadType::MXMODE); }
  int32_t SetSparse(bool sparse = false) { return set(problem_.sparse, sparse); }
  int32_t EnableBias(bool bias = false) { return set(problem_.bias, bias); }
  int32_t SetBias(bool bias = false) { return EnableBias(bias); }

  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return set(shape_, {m, n, k}); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb);
  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBatchInfoForNormal(int32_t batch_a, int32_t batch_b, int32_t m, int32_t n, int32_t k);
  int32_t SetBatchNum(int32_t batch) { return set(stated_.BatchNum, batch); }

  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1);
  int32_t SetSplitRange(int32_t max_m = -1, int32_t max_n = -1, int32_t max_k = -1, int32_t min_m = -1,
                        int32_t min_n = -1, int32_t min_k = -1);
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t bias_table = -1);
  int32_t SetTraverse(MatrixTraverse order) { return set(problem_.columns_first, order == MatrixTraverse::FIRSTN); }
  // The vendor reserves this call, and gives it no effect.
  int32_t SetDoubleBuffer(bool /*a*/, bool /*b*/, bool /*c*/, bool /*bias*/, bool /*nd2nz*/ = true,
                          bool /*nz2nd*/ = true) {
    return 0;
  }
  void SetMatmulConfigParams(const MatmulConfigParams& params);
  void SetMatmulConfigParams(int32_t config_type = 1, bool l1_caches_ub = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse order = MatrixTraverse::NOSET, bool vector_nd2nz = false) {
    SetMatmulConfigParams(MatmulConfigParams(config_type, l1_caches_ub, schedule, order, vector_nd2nz));
  }
  bool EnableL1BankConflictOptimise() const { return false; }

  // These return -1, and say why on standard error, if there is no legal tiling.
  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling);
  int64_t GetTiling(optiling::TCubeTiling& tiling);
  int32_t GetBaseM() const { return found_.baseM; }
  int32_t GetBaseN() const { return found_.baseN; }
  int32_t GetBaseK() const { return found_.baseK; }

 protected:
  template <class T>
  static int32_t set(T& field, const T& value) {
    field = value;
    return 0;
  }
  int32_t count_cores(int32_t& cores, int32_t& along_m, int32_t& along_n) const;

  ascemu::host::MatmulProblem problem_;
  AscendC::tiling::TCubeTiling found_;

 private:
  struct Shape {
    int32_t m = -1;
    int32_t n = -1;
    int32_t k = -1;
  };

  Shape shape_;
  // The fields that go into the tiling as they are.
  AscendC::tiling::TCubeTiling stated_;
};

// For one core.
class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t cores) { return set(problem_.cores, cores); }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1);
  int32_t SetSingleRange(int32_t max_m = -1, int32_t max_n = -1, int32_t max_k = -1, int32_t min_m = -1,
                         int32_t min_n = -1, int32_t min_k = -1);
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k);
  void EnableMultiCoreSplitK(bool split) { problem_.splits_k = split; }
  void SetSplitK(bool split) { EnableMultiCoreSplitK(split); }

  // After GetTiling.
  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const;
  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n) const {
    return count_cores(cores, along_m, along_n);
  }
};

// One core takes the whole batch.
class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n, int32_t& batch_m, int32_t& batch_n) const {
    batch_m = batch_n = 1;
    return count_cores(cores, along_m, along_n);
  }
};

}  // namespace matmul_tiling

inline int32_t MatmulGetTmpBufSizeV2(const AscendC::tiling::TCubeTiling& tiling,
                                     matmul_tiling::SysTilingTempBufSize& sizes) {
  sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};
  return 0;
}

inline int32_t MatmulGetTmpBufSize(const optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {
  sizes = {tiling.get_shareUbSize(), tiling.get_shareL1Size(), tiling.get_shareL0CSize()};
  return 0;
}

inline constexpr auto& MultiCoreMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto& MultiCoreMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
inline constexpr auto& BatchMatmulGetTmpBufSize = MatmulGetTmpBufSize;
inline constexpr auto& BatchMatmulGetTmpBufSizeV2 = MatmulGetTmpBufSizeV2;
