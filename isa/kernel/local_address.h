#pragma once

#include "isa/kernel/lower.h"
#include "isa/kernel/position.h"
#include "isa/model/no_buffer.h"

namespace ascemu::shim {

// The memory of each TPosition, as a table that gdb can read too. A tensor with no position counts as one in UB.
struct SpaceTable {
  static constexpr uint8_t kNoPosition = static_cast<uint8_t>(AscendC::TPosition::MAX);

  constexpr SpaceTable() {
    for (uint8_t i = 0; i < kNoPosition; ++i) of[i] = space_of(static_cast<AscendC::TPosition>(i));
    of[kNoPosition] = Space::UB;
  }

  Space of[kNoPosition + 1]{};
};
constexpr SpaceTable kSpaces;

// The buffer that a tensor's accesses must stay in. It holds only while the tensor has this address and position.
struct TensorBounds {
  uint32_t begin = kNoBuffer;
  // 0 if it is not known.
  uint32_t end = kTarget.bytes[Space::UB];
  uint32_t address = 0;
  uint8_t position = SpaceTable::kNoPosition;
};

}  // namespace ascemu::shim

namespace AscendC {

using TBufHandle = uint8_t*;

// What a LocalTensor is, whatever its element type. Kernels place tensors by assigning to the first four fields.
struct TBuffAddr {
  uint32_t dataLen = 0;
  uint32_t bufferAddr = 0;
  // The queue buffer or TBuf that it came from.
  TBufHandle bufferHandle = nullptr;
  uint8_t logicPos = ascemu::shim::SpaceTable::kNoPosition;
  uint32_t shape = 0;
  ascemu::shim::TensorBounds bounds;
};

}  // namespace AscendC

namespace ascemu::shim {

// `limit` is the end of the buffer that accesses must stay in, or 0 if that is not known.
inline AscendC::TBuffAddr local_address(AscendC::TPosition where, uint32_t begin, uint32_t bytes, uint32_t limit,
                                        AscendC::TBufHandle handle = nullptr) {
  const auto position = static_cast<uint8_t>(where);
  return {bytes, begin, handle, position, 0, {limit == 0 ? 0 : begin, limit, begin, position}};
}

[[gnu::always_inline]] inline Ref ref_of(const AscendC::TBuffAddr& address) {
  const TensorBounds& bounds = address.bounds;
  const bool bounded = bounds.address == address.bufferAddr && bounds.position == address.logicPos;
  const uint8_t position = address.logicPos < SpaceTable::kNoPosition ? address.logicPos : SpaceTable::kNoPosition;
  // An address that has stepped back past 0 is reported as a negative one.
  return {kSpaces.of[position],     kAutoSync,
          /*bypass_l2=*/false,      bounded ? bounds.begin : 0,
          bounded ? bounds.end : 0, static_cast<int32_t>(address.bufferAddr)};
}

}  // namespace ascemu::shim
