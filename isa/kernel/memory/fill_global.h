#pragma once

#include "isa/kernel/copy/data_copy.h"
#include "isa/kernel/memory/tpipe.h"
#include "isa/kernel/vector/fill.h"

namespace ascemu::shim {

// The UB that a library call may use: what the TPipe has left, or without one the library's scratch area.
inline AscendC::LocalTensor<uint32_t> spare_ub() {
  AscendC::LocalTensor<uint32_t> spare(AscendC::TPosition::VECCALC, kTarget.ub_scratch_offset,
                                       elements_in<uint32_t>(kTarget.ub_scratch_bytes));
  if (GetTPipePtr() != nullptr && !AscendC::PopStackBuffer<uint32_t, AscendC::TPosition::VECCALC>(spare)) {
    fail(FindingKind::OutOfBounds, "make the call before InitBuffer takes all of UB",
         "this call needs some UB that the TPipe has not handed out, and there is none");
  }
  return spare;
}

// Repeats 8 bytes over whole blocks. Duplicate takes no 64-bit elements, so the odd words may need a second pass.
inline void repeat_pattern(const AscendC::LocalTensor<uint32_t>& words, uint32_t bytes, uint64_t pattern) {
  const uint32_t low = pattern;
  const uint32_t high = pattern >> 32;
  order_pipes(Pipe::V, Pipe::V);
  AscendC::Duplicate(words, low, elements_in<uint32_t>(bytes));
  if (high == low) return;

  order_pipes(Pipe::V, Pipe::V);
  constexpr uint64_t kOddWords = 0xaaaaaaaaaaaaaaaa;
  const uint32_t repeats = bytes / kRepeatBytes;
  const uint32_t tail_words = elements_in<uint32_t>(bytes % kRepeatBytes);
  uint64_t whole[] = {kOddWords, 0};
  uint64_t tail[] = {kOddWords & ((uint64_t{1} << tail_words) - 1), 0};
  if (repeats > 0) AscendC::Duplicate(words, high, whole, repeats, 1, kBlocksPerRepeat);
  if (tail_words > 0) AscendC::Duplicate(words[elements_in<uint32_t>(bytes) - tail_words], high, tail, 1, 1, 0);
  reset_mask_state();
}

inline void fill_global(const AscendC::GlobalTensor<uint8_t>& dst, uint64_t bytes, uint64_t pattern) {
  if (!kOnVector || bytes == 0) return;
  const AscendC::LocalTensor<uint32_t> words = spare_ub();
  const uint64_t room = AscendC::Std::min(words.GetLength(), AscendC::MAX_REPEAT_TIMES * kRepeatBytes);
  const uint64_t chunk = AscendC::Std::min(whole_blocks(bytes), room);
  // An earlier fill may still be reading the same UB.
  order_pipes(Pipe::MTE3, Pipe::V);
  repeat_pattern(words, chunk, pattern);
  order_pipes(Pipe::V, Pipe::MTE3);
  for (uint64_t done = 0; done < bytes; done += chunk) {
    const uint32_t piece = AscendC::Std::min(bytes - done, chunk);
    const Ref to = dst[done].ref();
    // dav-2002 stores whole blocks only.
    kIs2002 ? copy_count(to, words.ref(), piece) : copy_bursts({to, words.ref(), 1, piece, piece, piece});
  }
  order_pipes(Pipe::MTE3, Pipe::MTE3);
}

}  // namespace ascemu::shim

namespace AscendC {

// Fills GM from spare UB. The stores are still running on MTE3 when it returns.
template <class T>
inline void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, std::common_type_t<T> value) {
  uint64_t pattern = ascemu::shim::to_bits(value);
  for (uint32_t width = ascemu::bits_of(ascemu::shim::kDType<T>); width < 64; width *= 2) pattern |= pattern << width;
  ascemu::shim::fill_global(dst.template ReinterpretCast<uint8_t>(), ascemu::shim::bytes_for<T>(count), pattern);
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
