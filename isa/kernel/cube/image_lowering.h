#pragma once

#include "isa/kernel/typed_ref.h"
#include "isa/model/insn/issue.h"

namespace AscendC {

struct LoadImageToLocalParams {
  LoadImageToLocalParams() = default;
  LoadImageToLocalParams(uint16_t width, uint16_t height, uint16_t left, uint16_t top, uint16_t src_width,
                         uint8_t pad_top, uint8_t pad_bottom, uint16_t pad_left, uint16_t pad_right)
      : horizSize(width),
        vertSize(height),
        horizStartPos(left),
        vertStartPos(top),
        srcHorizSize(src_width),
        topPadSize(pad_top),
        botPadSize(pad_bottom),
        leftPadSize(pad_left),
        rightPadSize(pad_right) {}

  uint16_t horizSize = 0;
  uint16_t vertSize = 0;
  uint16_t horizStartPos = 0;
  uint16_t vertStartPos = 0;
  uint16_t srcHorizSize = 0;
  uint8_t topPadSize = 0;
  uint8_t botPadSize = 0;
  uint16_t leftPadSize = 0;
  uint16_t rightPadSize = 0;
  uint8_t sid = 0;
};

enum class AippInputFormat : uint8_t { YUV420SP_U8 = 0, XRGB8888_U8 = 1, RGB888_U8 = 4, YUV400_U8 = 9 };

}  // namespace AscendC

namespace ascemu::shim {

// The registers of the image preprocessor, in the hardware's order. Addresses are kept as GM offsets, which are the
// same in every run.
struct AippRegisters {
  static constexpr uint32_t kCount = 10;

  uint64_t image;
  uint64_t chroma : 63;
  uint64_t convert : 1;
  int16_t matrix[9];
  uint8_t bias_out[3];
  uint8_t bias_in[3];
  int16_t mean[4];
  uint16_t least[4];
  uint16_t scale[4];
  uint16_t border_values[4];
  uint64_t channel_pad : 16;
  uint64_t swap_red_blue : 1;
  uint64_t swap_chroma : 1;
  uint64_t unused_byte_first : 1;
  uint64_t format : 5;
  uint64_t single_line : 1;
  uint64_t flips : 2;
  uint64_t border : 2;
  uint64_t other_chips : 11;
  uint64_t few_channels : 1;
  uint64_t reserved : 23;
};
static_assert(sizeof(AippRegisters) == AippRegisters::kCount * sizeof(uint64_t));

ASCEMU_ENTRY void set_aipp_register(uint32_t number, uint64_t value);
ASCEMU_ENTRY void set_aipp_registers(const AippRegisters& registers);
ASCEMU_ENTRY void load_image(const TypedRef& dst, const AscendC::LoadImageToLocalParams& params);

}  // namespace ascemu::shim
