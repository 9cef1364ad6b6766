#pragma once

#include "isa/shim/copy/data_copy.h"
#include "isa/shim/frame/tpipe.h"

namespace ascemu::shim {

// The UB that a library call may use: what the TPipe has left, or without one the library's scratch area.
inline AscendC::LocalTensor<uint8_t> spare_ub() {
  AscendC::LocalTensor<uint8_t> spare(AscendC::TPosition::VECCALC, kTarget.ub_scratch_offset, kTarget.ub_scratch_bytes);
  if (GetTPipePtr() != nullptr && !AscendC::PopStackBuffer<uint8_t, AscendC::TPosition::VECCALC>(spare)) {
    fail(FindingKind::OutOfBounds, "make the call before InitBuffer takes all of UB",
         "this call needs some UB that the TPipe has not handed out, and there is none");
  }
  return spare;
}

}  // namespace ascemu::shim

namespace AscendC {

// Fills GM from spare UB. The stores are still running on MTE3 when it returns.
template <class T>
inline void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, std::common_type_t<T> value) {
  if
    ASCEND_IS_AIV {
      using namespace ascemu;
      if (count == 0) return;
      // Duplicate takes neither 8-bit nor 64-bit elements, so the pattern goes in as 32-bit words.
      uint64_t pattern = shim::to_bits(value);
      for (size_t width = sizeof(T); width < sizeof pattern; width *= 2) pattern |= pattern << (8 * width);
      if (static_cast<uint32_t>(pattern) != pattern >> 32)
        shim::unsupported("filling GM with a 64-bit value whose halves differ");
      const auto words = shim::spare_ub().template ReinterpretCast<std::conditional_t<true, uint32_t, T>>();
      const uint64_t bytes = count * sizeof(T);
      const uint64_t wanted = round_up(bytes, kBlockBytes);
      const uint32_t limit = Std::min(words.GetLength(), uint32_t{MAX_REPEAT_TIMES} * kRepeatBytes);
      const uint32_t chunk = Std::min(wanted, uint64_t{limit});

      shim::order_pipes(Pipe::MTE3, Pipe::V);
      shim::order_pipes(Pipe::V, Pipe::V);
      Duplicate(words, static_cast<uint32_t>(pattern), chunk / sizeof(uint32_t));
      shim::order_pipes(Pipe::V, Pipe::MTE3);
      const auto to = dst.template ReinterpretCast<uint8_t>();
      for (uint64_t done = 0; done < bytes; done += chunk) {
        const uint32_t piece = Std::min(bytes - done, uint64_t{chunk});
        DataCopyPad(to[done], words.template ReinterpretCast<uint8_t>(), DataCopyExtParams{1, piece, 0, 0, 0});
      }
      shim::order_pipes(Pipe::MTE3, Pipe::MTE3);
    }
}

template <class T>
inline void Fill(GlobalTensor<T>& dst, uint64_t count, std::common_type_t<T> value) {
  InitGlobalMemory(dst, count, value);
}

template <class T>
inline void InitOutput(GlobalTensor<T> dst, uint32_t count, std::common_type_t<T> value = 0) {
  InitGlobalMemory(dst, count, value);
}

}  // namespace AscendC
