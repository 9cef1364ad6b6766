#include "isa/kernel/cube/image_lowering.h"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "isa/model/insn/cube/image.h"
#include "isa/model/insn/diagnose.h"

namespace ascemu::shim {
namespace {

constexpr uint64_t kAippAddress = (uint64_t{1} << 48) - 1;

Register aipp_register(uint32_t number) { return static_cast<Register>(index_of(Register::Aipp0) + number); }

PixelFormat pixel_format_of(uint32_t code) {
  using AscendC::AippInputFormat;
  switch (static_cast<AippInputFormat>(code)) {
    case AippInputFormat::YUV420SP_U8: return PixelFormat::Yuv420;
    case AippInputFormat::XRGB8888_U8: return PixelFormat::Xrgb;
    case AippInputFormat::RGB888_U8: return PixelFormat::Rgb;
    case AippInputFormat::YUV400_U8: return PixelFormat::Yuv400;
  }
  unsupported("image formats other than YUV420SP, XRGB8888, RGB888 and YUV400");
}

}  // namespace

void set_aipp_register(uint32_t number, uint64_t value) {
  if (number < 2) {
    const uint64_t address = value & kAippAddress;
    value = (value & ~kAippAddress) | (address == 0 ? 0 : (address - ascemu_gm_base) & kAippAddress);
  }
  issue(SetRegister{aipp_register(number), value});
}

void set_aipp_registers(const AippRegisters& registers) {
  uint64_t words[AippRegisters::kCount];
  std::memcpy(words, &registers, sizeof words);
  for (uint32_t i = 0; i < AippRegisters::kCount; ++i) set_aipp_register(i, words[i]);
}

void load_image(const TypedRef& dst, const AscendC::LoadImageToLocalParams& params) {
  AippRegisters aipp{};
  std::memcpy(&aipp, &core_registers()[Register::Aipp0], sizeof aipp);
  if (aipp.flips != 0) unsupported("the flips of the image preprocessor");
  ImageLoad load;
  load.dst = dst.at;
  load.type = dst.type;
  load.format = pixel_format_of(aipp.format);
  load.src = raw_ref(Space::GM, static_cast<int64_t>(aipp.image & kAippAddress));
  load.chroma = raw_ref(Space::GM, static_cast<int64_t>(aipp.chroma & kAippAddress));
  load.src_width = params.srcHorizSize;
  load.rows = {params.vertStartPos, aipp.single_line != 0 ? uint16_t{1} : params.vertSize, params.topPadSize,
               params.botPadSize};
  load.columns = {params.horizStartPos, params.horizSize, params.leftPadSize, params.rightPadSize};
  load.swap_colours = (load.format == PixelFormat::Yuv420 ? aipp.swap_chroma : aipp.swap_red_blue) != 0;
  load.unused_byte_first = aipp.unused_byte_first != 0;
  load.convert = aipp.convert != 0;
  std::copy_n(aipp.matrix, std::size(load.matrix), load.matrix);
  std::copy_n(aipp.bias_in, ImageLoad::kColours, load.bias_in);
  std::copy_n(aipp.bias_out, ImageLoad::kColours, load.bias_out);
  std::copy_n(aipp.mean, ImageLoad::kColours, load.mean);
  std::copy_n(aipp.least, ImageLoad::kColours, load.least);
  std::copy_n(aipp.scale, ImageLoad::kColours, load.scale);
  load.border = static_cast<BorderMode>(aipp.border);
  std::copy_n(aipp.border_values, ImageLoad::kFewChannels, load.border_values);
  load.channel_pad = aipp.channel_pad;
  load.few_channels = aipp.few_channels != 0;
  issue(load);
}

}  // namespace ascemu::shim
