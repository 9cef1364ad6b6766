#pragma once

#include "isa/kernel/target.h"

// The vendor's named constants, with the vendor's types, since kernels pass them to templates such as std::min.

namespace AscendC {

inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr uint8_t B8_BYTE_SIZE = 1;
inline constexpr uint8_t B16_BYTE_SIZE = 2;
inline constexpr uint8_t B32_BYTE_SIZE = 4;
inline constexpr uint8_t B64_BYTE_SIZE = 8;
inline constexpr int32_t HALF_FACTOR = 2;
inline constexpr uint32_t INT4_TWO = 2;

inline constexpr uint16_t ONE_BLK_SIZE = ascemu::kBlockBytes;
inline constexpr int32_t DEFAULT_C0_SIZE = ascemu::kBlockBytes;
inline constexpr uint8_t B16_DATA_NUM_PER_BLOCK = ONE_BLK_SIZE / B16_BYTE_SIZE;
inline constexpr uint8_t B32_DATA_NUM_PER_BLOCK = ONE_BLK_SIZE / B32_BYTE_SIZE;
inline constexpr uint32_t ONE_BLK_HALF_NUM = B16_DATA_NUM_PER_BLOCK;
inline constexpr uint32_t ONE_BLK_FLOAT_NUM = B32_DATA_NUM_PER_BLOCK;
inline constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
inline constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;

inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = ascemu::kRepeatBytes;
inline constexpr int32_t DEFAULT_BLOCK_SIZE = ascemu::kRepeatBytes;
inline constexpr int32_t DEFAULT_BLK_NUM = ascemu::kBlocksPerRepeat;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = ascemu::kBlocksPerRepeat;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = DEFAULT_REPEAT_STRIDE / 2;
inline constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = DEFAULT_REPEAT_STRIDE / 4;
inline constexpr uint64_t FULL_MASK = ~uint64_t{0};
inline constexpr int32_t MAX_REPEAT_TIMES = 255;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = ONE_REPEAT_BYTE_SIZE / B16_BYTE_SIZE;
inline constexpr int32_t B32_DATA_NUM_PER_REPEAT = ONE_REPEAT_BYTE_SIZE / B32_BYTE_SIZE;
inline constexpr uint32_t HALF_REPEAT_SIZE = B16_DATA_NUM_PER_REPEAT;
inline constexpr uint32_t FLOAT_REPEAT_SIZE = B32_DATA_NUM_PER_REPEAT;
inline constexpr uint32_t ONE_REPEAT_HALF_SIZE = B16_DATA_NUM_PER_REPEAT;
inline constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = B32_DATA_NUM_PER_REPEAT;
inline constexpr uint32_t MAX_REPEAT_HALF_SIZE = ONE_REPEAT_HALF_SIZE * MAX_REPEAT_TIMES;
inline constexpr uint32_t MAX_REPEAT_FLOAT_SIZE = ONE_REPEAT_FLOAT_SIZE * MAX_REPEAT_TIMES;
inline constexpr int32_t FULL_MASK_LEN = B16_DATA_NUM_PER_REPEAT;
inline constexpr int32_t HALF_MASK_LEN = B32_DATA_NUM_PER_REPEAT;
inline constexpr uint32_t BRCB_BROADCAST_NUMBER = ascemu::kBlocksPerRepeat;

inline constexpr int32_t BLOCK_CUBE = ascemu::kFractalRows;
inline constexpr int32_t CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE;
inline constexpr int32_t BYTE_PER_FRACTAL = ascemu::kFractalBytes;

inline constexpr uint32_t F32_INF = 0x7f800000;
inline constexpr uint32_t F32_NEG_INF = 0xff800000;
inline constexpr uint32_t F32_NAN = 0x7fc00000;

inline constexpr uint32_t CACHE_LINE_SIZE = ascemu::kCacheLineBytes;
inline constexpr uint32_t TOTAL_UB_SIZE =
    ascemu::shim::kIs3510 ? ascemu::shim::kTarget.usable_ub_bytes() : ascemu::shim::kTarget.bytes[ascemu::Space::UB];
inline constexpr uint32_t TMP_UB_OFFSET = ascemu::shim::kTarget.ub_scratch_offset;
inline constexpr uint32_t TMP_UB_SIZE = ascemu::shim::kTarget.ub_scratch_bytes;
inline constexpr int32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;
// On dav-2201 the vendor's library keeps the last 128 bytes for messages.
inline constexpr uint32_t TOTAL_L1_SIZE =
    ascemu::shim::kTarget.bytes[ascemu::Space::L1] - (ascemu::shim::kIs2201 ? 128 : 0);
inline constexpr uint32_t TOTAL_L0A_SIZE = ascemu::shim::kTarget.bytes[ascemu::Space::L0A];
inline constexpr uint32_t TOTAL_L0B_SIZE = ascemu::shim::kTarget.bytes[ascemu::Space::L0B];
inline constexpr uint32_t TOTAL_L0C_SIZE = ascemu::shim::kTarget.bytes[ascemu::Space::L0C];
inline constexpr size_t RESERVED_WORKSPACE = ascemu::shim::kTarget.system_workspace_bytes;

}  // namespace AscendC

// Two compiler flags give the kernel the parts of dav-3510's UB that are otherwise kept back.
constexpr uint64_t ASC_UB_SIZE = ascemu::shim::kTarget.usable_ub_bytes()
#if ASCEMU_ARCH == 3510 && defined(__ASC_DISABLE_RESERVED_UBUF__)
                                 + 2048
#endif
#if ASCEMU_ARCH == 3510 && defined(__ASC_DISABLE_VF_STACK_RESERVED__)
                                 + 6144
#endif
    ;
inline constexpr uint64_t ASC_L1_SIZE =
    ascemu::shim::kTarget.bytes[ascemu::Space::L1] - ascemu::shim::kTarget.mixed_reserved_bytes;
inline constexpr uint64_t ASC_L0A_SIZE = AscendC::TOTAL_L0A_SIZE;
inline constexpr uint64_t ASC_L0B_SIZE = AscendC::TOTAL_L0B_SIZE;
inline constexpr uint64_t ASC_L0C_SIZE = AscendC::TOTAL_L0C_SIZE;
inline constexpr uint64_t ASC_BT_SIZE = ascemu::shim::kTarget.bytes[ascemu::Space::BT];
