#pragma once

#include "isa/kernel/copy/atomic.h"
#include "isa/kernel/keywords.h"
#include "isa/kernel/lower.h"
#include "isa/kernel/system/constants.h"
#include "isa/kernel/system/ctrl.h"
#include "isa/kernel/vector/mask.h"

// System variables and registers.

// Libraries declare a function of this name for the host.
inline int64_t get_block_idx() __attribute__((enable_if(true, ""))) { return ascemu::this_block().block; }
inline int64_t get_block_num() { return ascemu::this_block().blocks; }
inline int64_t get_subblockid() { return ascemu::this_block().sub_block; }
inline int64_t get_subblockdim() { return ascemu::this_block().sub_blocks; }
// As if the blocks were dealt to the cores in turn.
inline int64_t get_coreid() {
  const ascemu::BlockState& block = ascemu::this_block();
  const uint32_t cubes = block.chip->cube_cores;
  if (ascemu::shim::kOnCube) return block.block % cubes;
  return cubes + (block.block * block.sub_blocks + block.sub_block) % block.chip->vector_units();
}
[[noreturn]] inline void trap() { ascemu::shim::fail(ascemu::FindingKind::BadOperand, "", "the kernel called Trap"); }
// Kernels make on-chip pointers from this.
inline uint64_t get_imm(uint64_t value) { return value; }

// A count that grows with the work issued and with every reading, so that a timed wait ends. It is no measure of time.
inline int64_t get_sys_cnt() { return ascemu::issued_instructions(); }

namespace ascemu::shim {

// Kernels give their own variables these names too, so they cannot be macros.
template <int64_t (*read)()>
struct BuiltinVariable {
  operator int64_t() const { return read(); }
};

template <int first, int last>
constexpr uint64_t bit_field() {
  static_assert(0 <= first && first <= last && last < 64, "the bits must lie between 0 and 63, lowest first");
  return ~uint64_t{0} >> (63 - last + first) << first;
}

}  // namespace ascemu::shim

inline constexpr ascemu::shim::BuiltinVariable<get_block_idx> block_idx;
inline constexpr ascemu::shim::BuiltinVariable<get_block_num> block_num;

inline int64_t get_ctrl() { return ascemu::shim::read_ctrl(); }
inline void set_ctrl(uint64_t value) { ascemu::shim::write_ctrl(value); }

inline GM_ADDR GetSysWorkSpacePtr() { return static_cast<GM_ADDR>(ascemu::this_block().workspace); }
inline void SetSysWorkSpacePtr(GM_ADDR workspace) { ascemu::this_block().workspace = workspace; }

namespace AscendC {

inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockIdxImpl() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return GetTaskRatio(); }
inline int64_t GetBlockIdx() { return get_block_idx() * GetTaskRatio() + GetSubBlockIdx(); }
inline int64_t GetSystemCycle() { return get_sys_cnt(); }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
template <class T>
constexpr int32_t AuxGetC0Size() {
  return ascemu::shim::elements_in<T>(ONE_BLK_SIZE);
}

// These belong to the register API, and give 0 on a chip without it.
constexpr uint32_t GetVecLen() { return ascemu::shim::kTarget.has_vector_registers ? ascemu::kRepeatBytes : 0; }
constexpr uint32_t GetUBSizeInBytes() { return ascemu::shim::kTarget.has_vector_registers ? ASC_UB_SIZE : 0; }
constexpr uint32_t GetRuntimeUBSize() { return GetUBSizeInBytes(); }

template <class... None>
inline int64_t GetProgramCounter() {
  static_assert(ascemu::shim::kHostOnly<None...>, "ascemu does not model GetProgramCounter");
  return 0;
}
template <class Version>
inline void GetArchVersion(Version& /*version*/) {
  static_assert(ascemu::shim::kHostOnly<Version>, "ascemu does not model GetArchVersion; test __NPU_ARCH__");
}

ASCEMU_REFUSED("the SSBuffer of dav-3510") void* GetSsbufBaseAddr();

template <uint32_t index>
inline GM_ADDR GetHcclContext() {
  static_assert(ascemu::shim::kHostOnly<std::integral_constant<uint32_t, index>>,
                "ascemu does not model communication between cards (HCCL)");
  return nullptr;
}

inline void InitSocState() {
  DisableDmaAtomic();
  if constexpr (!ascemu::shim::kIs2002) ascemu::shim::reset_mask_state();
  if constexpr (ascemu::shim::kIs3510) set_ctrl((get_ctrl() & ascemu::kCtrlKeepInfNan) | ascemu::kCtrlGlobalSaturation);
}

template <int8_t first, int8_t last>
inline int64_t GetCtrlSpr() {
  return (get_ctrl() & ascemu::shim::bit_field<first, last>()) >> first;
}

template <int8_t first, int8_t last>
inline void SetCtrlSpr(int64_t value) {
  constexpr uint64_t kField = ascemu::shim::bit_field<first, last>();
  set_ctrl((get_ctrl() & ~kField) | (static_cast<uint64_t>(value) << first & kField));
}

template <int8_t first, int8_t last>
inline void ResetCtrlSpr() {
  // The documented default of bit 48 is 0, although a launch starts with it set.
  SetCtrlSpr<first, last>(ascemu::kCtrlGlobalSaturation >> first);
}

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };

template <SaturationMode mode>
inline bool GetSaturationFlag() {
  static_assert(mode == SaturationMode::FLOAT || ascemu::shim::kHostOnly<>, "this chip has only SaturationMode::FLOAT");
  return (get_ctrl() & ascemu::kCtrlKeepInfNan) == 0;
}

template <SaturationMode mode>
inline void SetSaturationFlag(bool saturate) {
  if (GetSaturationFlag<mode>() != saturate) set_ctrl(get_ctrl() ^ ascemu::kCtrlKeepInfNan);
}

using ::GetSysWorkSpacePtr;
inline void SetSysWorkspaceForce(GM_ADDR workspace) { SetSysWorkSpacePtr(workspace); }
inline void SetSysWorkspace(GM_ADDR workspace) {
  if (GetSysWorkSpacePtr() == nullptr) SetSysWorkSpacePtr(workspace);
}
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) {
  return (GetSysWorkSpacePtr() != nullptr ? GetSysWorkSpacePtr() : workspace) + RESERVED_WORKSPACE;
}

// A hint for the vendor's bounds checker. Ours knows every allocation already.
inline void OOMCheckAddrRange(const void* /*address*/, uint64_t /*bytes*/) {}

enum class EngineType : int32_t { AIC = AscendC::AIC, AIV = AscendC::AIV };

template <EngineType engine, auto function, class... Args>
inline void Async(Args... args) {
  if constexpr (static_cast<int32_t>(engine) == g_coreType) function(args...);
}

// These only hold back the compiler or spend time.
inline void Barrier() {}
template <int = 1>
inline void Nop() {}

}  // namespace AscendC
