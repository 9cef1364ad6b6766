#pragma once

#include "isa/library/matmul/cube_tiling.h"

// The settings of a Matmul object. Most only tune the vendor's library; docs/api-matmul.md lists those with an effect.

enum class CubeFormat { ND = 0, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };

enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 255,
};

// Kernels initialise these structs by position, so the order of their fields is part of the API.
struct MatmulConfig {
  bool doNorm = false;
  bool doBasicBlock = false;
  bool doMultiDataLoad = false;
  uint32_t basicM = 0;
  uint32_t basicN = 0;
  uint32_t basicK = 0;
  bool intrinsicsCheck = false;
  bool isNBatch = false;
  bool enVecND2NZ = false;
  bool doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0;
  uint32_t singleCoreM = 0;
  uint32_t singleCoreN = 0;
  uint32_t singleCoreK = 0;
  uint32_t stepM = 0;
  uint32_t stepN = 0;
  uint32_t baseMN = 0;
  uint32_t singleCoreMN = 0;
  bool enUnitFlag = true;
  bool isPerTensor = false;
  bool hasAntiQuantOffset = false;
  bool doIBShareNorm = false;
  bool doSpecialMDL = false;
  bool enableInit = true;
  BatchMode batchMode = BatchMode::NONE;
  bool enableEnd = true;
  bool enableGetTensorC = true;
  bool enableSetOrgShape = true;
  bool enableSetBias = true;
  bool enableSetTail = true;
  bool enableQuantVector = true;
  bool enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true;
  bool enableUBReuse = false;
  bool enableL1CacheUB = false;
  bool intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false;
  bool isBiasBatch = true;
  bool enableStaticPadZeros = false;
  bool isPartialOutput = false;
  bool enableMixDualMaster = false;
  bool isA2B2Shared = false;
  bool isEnableChannelSplit = false;
  bool enableKdimReorderLoad = false;
  bool isCO1Shared = false;
  uint32_t sharedCO1BufferSize = 65536;
  BatchOutMode bmmOutMode = SINGLE_BATCH;
  bool enableL1BankConflictOptimise = false;
  bool enableRelu = false;
};

struct MatmulShapeParams {
  uint32_t singleCoreM = 0;
  uint32_t singleCoreN = 0;
  uint32_t singleCoreK = 0;
  uint32_t basicM = 0;
  uint32_t basicN = 0;
  uint32_t basicK = 0;

  constexpr void apply_to(MatmulConfig& config) const {
    config.singleCoreM = singleCoreM, config.singleCoreN = singleCoreN, config.singleCoreK = singleCoreK;
    config.basicM = basicM, config.basicN = basicN, config.basicK = basicK;
  }
};

struct MatmulQuantParams {
  bool isPerTensor = false;
  bool hasAntiQuantOffset = false;

  constexpr void apply_to(MatmulConfig& config) const {
    config.isPerTensor = isPerTensor, config.hasAntiQuantOffset = hasAntiQuantOffset;
  }
};

struct MatmulBatchParams {
  bool isNBatch = false;
  BatchMode batchMode = BatchMode::NONE;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = SINGLE_BATCH;

  constexpr void apply_to(MatmulConfig& config) const {
    config.isNBatch = isNBatch, config.batchMode = batchMode;
    config.isBiasBatch = isBiasBatch, config.bmmOutMode = bmmOutMode;
  }
};

struct MatmulFuncParams {
  bool intrinsicsCheck = false;
  bool enVecND2NZ = false;
  bool enableDoubleCache = false;
  bool enableL1CacheUB = false;
  uint32_t doMTE2Preload = 0;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableReuse = true;
  bool enableUBReuse = false;
  bool isPartialOutput = false;
  bool isA2B2Shared = false;
  bool isEnableChannelSplit = false;
  bool enableKdimReorderLoad = false;
  bool enableL1BankConflictOptimise = false;
  bool enableRelu = false;

  constexpr void apply_to(MatmulConfig& config) const {
    config.intrinsicsCheck = intrinsicsCheck, config.enVecND2NZ = enVecND2NZ;
    config.enableDoubleCache = enableDoubleCache, config.enableL1CacheUB = enableL1CacheUB;
    config.doMTE2Preload = doMTE2Preload, config.iterateOrder = iterateOrder, config.scheduleType = scheduleType;
    config.enableReuse = enableReuse, config.enableUBReuse = enableUBReuse, config.isPartialOutput = isPartialOutput;
    config.isA2B2Shared = isA2B2Shared, config.isEnableChannelSplit = isEnableChannelSplit;
    config.enableKdimReorderLoad = enableKdimReorderLoad, config.enableRelu = enableRelu;
    config.enableL1BankConflictOptimise = enableL1BankConflictOptimise;
  }
};

struct MatmulBiasParams {
  bool enableSetBias = true;

  constexpr void apply_to(MatmulConfig& config) const { config.enableSetBias = enableSetBias; }
};

constexpr MatmulConfig GetNormalConfig(bool long_rows = false, bool n_batch = false, bool vector_nd2nz = false,
                                       BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1, bool reuse = true,
                                       IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT, bool unit_flag = true,
                                       bool dual_master = false, BatchOutMode batch_output = SINGLE_BATCH) {
  MatmulConfig config{true};
  config.intrinsicsCheck = long_rows, config.isNBatch = n_batch, config.enVecND2NZ = vector_nd2nz;
  config.batchMode = batch_mode, config.enableReuse = reuse, config.iterateOrder = order;
  config.scheduleType = schedule, config.enUnitFlag = unit_flag, config.enableMixDualMaster = dual_master;
  config.bmmOutMode = batch_output;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool long_rows = false, bool n_batch = false, uint32_t preload = 0,
                                    bool vector_nd2nz = false, bool per_tensor = false, bool has_offset = false,
                                    bool unit_flag = false, bool reuse = true, bool reuse_ub = true,
                                    bool l1_caches_ub = false, bool dual_master = false, bool reorder_k = false,
                                    bool avoid_bank_conflicts = false) {
  MatmulConfig config = GetNormalConfig(long_rows, n_batch, vector_nd2nz, BatchMode::NONE, reuse, IterateOrder::UNDEF,
                                        ScheduleType::INNER_PRODUCT, unit_flag, dual_master);
  config.doNorm = false, config.doMultiDataLoad = true, config.doMTE2Preload = preload;
  config.isPerTensor = per_tensor, config.hasAntiQuantOffset = has_offset, config.enableUBReuse = reuse_ub;
  config.enableL1CacheUB = l1_caches_ub, config.enableKdimReorderLoad = reorder_k;
  config.enableL1BankConflictOptimise = avoid_bank_conflicts;
  return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool long_rows = false, bool n_batch = false, uint32_t preload = 0,
                                           bool vector_nd2nz = false, bool per_tensor = false,
                                           bool has_offset = false) {
  MatmulConfig config = GetMDLConfig(long_rows, n_batch, preload, vector_nd2nz, per_tensor, has_offset);
  config.doMultiDataLoad = false, config.doSpecialMDL = true;
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool long_rows = false, bool n_batch = false,
                                      BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = GetNormalConfig(long_rows, n_batch, false, batch_mode);
  config.doNorm = false, config.doBasicBlock = true;
  MatmulShapeParams{0, 0, 0, m, n, k}.apply_to(config);
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool long_rows = false, bool n_batch = false, bool vector_nd2nz = false,
                                            BatchMode batch_mode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool double_cache = false, bool unit_flag = true) {
  MatmulConfig config = GetNormalConfig(long_rows, n_batch, vector_nd2nz, batch_mode);
  config.doNorm = false, config.doIBShareNorm = true;
  config.enableDoubleCache = double_cache, config.enUnitFlag = unit_flag;
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();

template <MatmulConfigMode mode, class... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params) {
  constexpr MatmulConfig kModes[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
  MatmulConfig config = kModes[static_cast<int>(mode)];
  (params.apply_to(config), ...);
  return config;
}

// A field that is not -1 takes the place of that field of the TCubeTiling.
struct MatmulApiStaticTiling {
#define ASCEMU_FIELD(name) int32_t name = -1;
  ASCEMU_CUBE_TILING_FIELDS(ASCEMU_FIELD)
#undef ASCEMU_FIELD
  MatmulConfig cfg = CFG_NORM;
};
