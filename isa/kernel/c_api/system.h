#pragma once

#include "isa/kernel/c_api/table.h"

// Synchronisation, system variables, caches, atomic modes and scalar arithmetic.

#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_NOT_AIC ASCEND_IS_NOT_AIC
#define ASC_IS_NOT_AIV ASCEND_IS_NOT_AIV

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

union asc_store_atomic_config {
  uint64_t config = 0;
  struct {
    uint64_t atomic_type : 3, atomic_op : 2, reserved1 : 59;
  };
};

namespace ascemu::shim {

// Later work on the other two pipes of a vector core, and on this one, waits for what this one has been given.
inline void await_copies(pipe_t pipe, pipe_t other, int id) {
  for (const pipe_t later : {other, PIPE_V}) set_flag(pipe, later, id);
  for (const pipe_t later : {other, PIPE_V}) wait_flag(pipe, later, id);
  pipe_barrier(pipe);
}

}  // namespace ascemu::shim

ASCEMU_C_ALIAS(init, AscendC::InitSocState)
ASCEMU_C_ALIAS(sync_notify, set_flag)
ASCEMU_C_ALIAS(sync_wait, wait_flag)
ASCEMU_C_ALIAS(sync_pipe, pipe_barrier)
ASCEMU_C_ALIAS(sync_data_barrier, dsb)
ASCEMU_C_ALIAS(sync_intra_arrive, set_intra_block)
ASCEMU_C_ALIAS(sync_intra_wait, wait_intra_block)
inline void asc_sync() { pipe_barrier(PIPE_ALL); }
inline void asc_sync_vec() { asc_sync(); }
inline void asc_sync_mte2(int id) { ascemu::shim::await_copies(PIPE_MTE2, PIPE_MTE3, id); }
inline void asc_sync_mte3(int id) { ascemu::shim::await_copies(PIPE_MTE3, PIPE_MTE2, id); }

#define ASCEMU_C_CROSS_CORE(scope, mode)                                                                         \
  inline void asc_sync_##scope##_arrive(pipe_t pipe, int64_t id) { ascemu::shim::signal_cores(mode, pipe, id); } \
  inline void asc_sync_##scope##_wait(pipe_t pipe, int64_t id) { ascemu::shim::await_cores(id, mode, pipe); }
ASCEMU_C_CROSS_CORE(inter, 0)
ASCEMU_C_CROSS_CORE(subblock, 1)
ASCEMU_C_CROSS_CORE(block, 2)
#undef ASCEMU_C_CROSS_CORE

ASCEMU_INTRINSIC_3510 inline void asc_lock(pipe_t pipe, uint64_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  get_buf(pipe, id, mode == ASC_LOCK_NON_BLOCK);
}
ASCEMU_INTRINSIC_3510 inline void asc_unlock(pipe_t pipe, uint64_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  rls_buf(pipe, id, mode == ASC_LOCK_NON_BLOCK);
}

ASCEMU_C_ALIAS(get_block_idx, get_block_idx)
ASCEMU_C_ALIAS(get_block_num, get_block_num)
ASCEMU_C_ALIAS(get_sub_block_id, get_subblockid)
ASCEMU_C_ALIAS(get_sub_block_num, get_subblockdim)
ASCEMU_C_ALIAS(get_core_id, get_coreid)
ASCEMU_C_ALIAS(get_system_cycle, get_sys_cnt)
ASCEMU_C_ALIAS(get_ctrl, get_ctrl)
ASCEMU_C_ALIAS(set_ctrl, set_ctrl)
ASCEMU_C_ALIAS(get_phy_buf_addr, get_imm)
ASCEMU_C_ALIAS(set_ffts_base_addr, set_ffts_base_addr)
constexpr int64_t asc_get_vf_len() { return AscendC::GetVecLen(); }
ASCEMU_C_REFUSED(get_arch_ver, "this register; test __NPU_ARCH__")
ASCEMU_C_REFUSED(get_ffts_base_addr, "this register")
ASCEMU_C_REFUSED(get_overflow_status, "this register")
ASCEMU_C_REFUSED(get_phy_stack_base, "this register")
ASCEMU_C_REFUSED(get_program_counter, "this register")
ASCEMU_C_REFUSED(get_smmu_tag_version, "this register")
ASCEMU_C_REFUSED(get_status, "this register")
ASCEMU_C_REFUSED(get_sys_virtual_base, "this register")

ASCEMU_C_ALIAS(datacache_preload, dc_preload)
ASCEMU_C_ALIAS(icache_preload, preload)
ASCEMU_C_ALIAS(get_icache_preload_status, get_icache_prl_st)
inline void asc_dcci_single(const volatile void* address) { dcci(address, SINGLE_CACHE_LINE); }
inline void asc_ub_dcci_single(const volatile void* address) { dcci(address, SINGLE_CACHE_LINE, CACHELINE_UB); }
inline void asc_dcci_entire_all() { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ALL); }
inline void asc_dcci_entire_ub() { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_UB); }
inline void asc_dcci_entire_out() { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_OUT); }
inline void asc_dcci_entire_atomic() { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ATOMIC); }
ASCEMU_C_REFUSED(dci, "dropping the scalar cache without writing it back")
template <class T>
inline void asc_store_dev(T* address, std::remove_cv_t<T> value) {
  st_dev(value, address, 0);
}

#define ASCEMU_C_ATOMIC_MODE(op, Op, type, Type) \
  inline void asc_set_atomic_##op##_##type() { ascemu::shim::enable_atomic(ascemu::DType::Type, ascemu::AtomicOp::Op); }
#define ASCEMU_C_ATOMIC_MODES(type, Type)    \
  ASCEMU_C_ATOMIC_MODE(add, Add, type, Type) \
  ASCEMU_C_ATOMIC_MODE(max, Max, type, Type) \
  ASCEMU_C_ATOMIC_MODE(min, Min, type, Type)
ASCEMU_C_ATOMIC_MODES(int8, I8)
ASCEMU_C_ATOMIC_MODES(int16, I16)
ASCEMU_C_ATOMIC_MODES(int, I32)
ASCEMU_C_ATOMIC_MODES(float16, F16)
ASCEMU_C_ATOMIC_MODES(bfloat, BF16)
ASCEMU_C_ATOMIC_MODES(float, F32)
#undef ASCEMU_C_ATOMIC_MODES
#undef ASCEMU_C_ATOMIC_MODE
ASCEMU_C_ALIAS(set_atomic_none, set_atomic_none)
ASCEMU_C_ALIAS(set_store_atomic_config_v1, set_st_atomic_cfg)
ASCEMU_C_ALIAS(set_store_atomic_config_v2, set_st_atomic_cfg)
inline void asc_get_store_atomic_config(asc_store_atomic_config& config) {
  config.config = ascemu::shim::scalar_store_type;
}

ASCEMU_C_ALIAS(clz, clz)
ASCEMU_C_ALIAS(ffs, sff1)
ASCEMU_C_ALIAS(ffz, sff0)
ASCEMU_C_ALIAS(popc, bcnt1)
ASCEMU_C_ALIAS(zero_bits_cnt, bcnt0)
ASCEMU_C_ALIAS(sflbits, sflbits)
ASCEMU_C_ALIAS(set_nthbit, sbitset1)
ASCEMU_C_ALIAS(clear_nthbit, sbitset0)
#define ASCEMU_C_ROUND(suffix, Mode)                                      \
  inline int32_t asc_float2int32_##suffix(float value) {                  \
    return ascemu::shim::round_to_int32(value, AscendC::RoundMode::Mode); \
  }
ASCEMU_C_ROUND(rn, CAST_RINT)
ASCEMU_C_ROUND(rna, CAST_ROUND)
ASCEMU_C_ROUND(rd, CAST_FLOOR)
ASCEMU_C_ROUND(ru, CAST_CEIL)
#undef ASCEMU_C_ROUND
