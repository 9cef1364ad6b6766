#include "emu/base/frame_layout.h"
#include "emu/issue/runner.h"

namespace ascemu {

LiveFrames* running_frames() {
  if (Runner::current() == nullptr) return nullptr;
  return static_cast<LiveFrames*>(ascemu_block_local(&ascemu_no_frames, sizeof(LiveFrames), alignof(LiveFrames)));
}

}  // namespace ascemu
