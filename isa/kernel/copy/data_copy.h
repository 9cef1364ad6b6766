#pragma once

#include "isa/kernel/copy/detour.h"
#include "isa/kernel/cube/sums_lowering.h"
#include "isa/kernel/tensor.h"

namespace ascemu::shim {

[[gnu::noinline]] inline int64_t round_copy_down(Ref dst, Ref src, int64_t asked) {
  const uint32_t unit = copy_length_unit(dst.space);
  const int64_t copied = asked / unit * unit;
  if (copy_runs_here(dst, src)) {
    const bool pad_serves =
        (dst.space == Space::UB && src.space == Space::GM) || (dst.space == Space::GM && src.space == Space::UB);
    warn(FindingKind::Misaligned,
         pad_serves ? "use DataCopyPad, which copies any number of bytes" : "round the count up",
         "DataCopy rounds its length down to a multiple of %u bytes: %lld bytes asked, %lld copied", unit,
         static_cast<long long>(asked), static_cast<long long>(copied));
  }
  return copied;
}

// Inlined as far as the instruction, since each copy of a fresh Ref would stall on its narrow stores.
[[gnu::always_inline]] inline void copy_count(const Ref& dst, const Ref& src, int64_t asked) {
  const bool whole_units = (asked & (copy_length_unit(dst.space) - 1)) == 0;
  const int64_t copied = whole_units ? asked : round_copy_down(dst, src, asked);
  const uint32_t bytes = copied < UINT32_MAX ? static_cast<uint32_t>(copied) : UINT32_MAX;
  route_bursts({dst, src, 1, bytes, bytes, bytes});
}

// The destination of a store, which may be atomic.
template <class T>
[[gnu::always_inline]] inline Ref stored_to(const AscendC::GlobalTensor<T>& dst, const Ref& src) {
  note_copy_to_gm();
  const bool atomic = get_register(Register::AtomicOp) != index_of(AtomicOp::None);
  if (atomic && kTarget.cores[kCoreKind].spaces.contains(src.space)) check_atomic_type(kDType<T>);
  return dst.ref();
}

inline void check_whole_elements(uint32_t bytes, uint32_t element_bytes) {
  if (!kOnVector || bytes % element_bytes == 0) return;
  warn(FindingKind::Misaligned, "blockLen counts bytes: multiply the number of elements by their size",
       "DataCopyPad's blockLen is %u bytes, which is not a whole number of %u-byte elements", bytes, element_bytes);
}

template <class Value>
inline void copy_pad_in(const Ref& dst, const Ref& src, const AscendC::DataCopyExtParams& params,
                        uint32_t element_bytes, const AscendC::DataCopyPadExtParams<Value>& padding,
                        bool compact = false) {
  check_whole_elements(params.blockLen, element_bytes);
  const uint64_t bits = to_bits(padding.paddingValue);
  if (padding.isPad) set_pad_value(bits);
  const bool pads = padding.isPad && (padding.leftPadding != 0 || padding.rightPadding != 0);
  if (kOnVector && pads && element_bytes == sizeof bits && bits >> 32 != static_cast<uint32_t>(bits)) {
    warn(FindingKind::BadOperand, "pad with 0", "DataCopyPad repeats the low 32 bits of a 64-bit paddingValue");
  }
  load_padded(dst, src, params, element_bytes, padding.leftPadding, padding.rightPadding, compact,
              kIs3510 && padding.isPad);
}

constexpr AscendC::DataCopyExtParams widen_params(const AscendC::DataCopyParams& params) {
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0};
}

}  // namespace ascemu::shim

namespace AscendC {

template <class T>
inline void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count) {
  ascemu::shim::copy_count(dst.ref(), src.ref(), ascemu::shim::bytes_for<T>(count));
}

template <class T>
inline void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  ascemu::shim::copy_count(ascemu::shim::stored_to(dst, src.ref()), src.ref(), ascemu::shim::bytes_for<T>(count));
}

template <class T>
inline void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  ascemu::shim::copy_count(dst.ref(), src.ref(), ascemu::shim::bytes_for<T>(count));
}

template <class T>
inline void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params) {
  ascemu::shim::route_bursts(ascemu::shim::block_bursts(dst.ref(), src.ref(), params));
}

template <class T>
inline void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  using namespace ascemu::shim;
  copy_bursts(block_bursts(stored_to(dst, src.ref()), src.ref(), params));
}

template <class T, class U>
inline void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params) {
  using namespace ascemu::shim;
  if constexpr (std::is_same_v<T, U>) {
    route_bursts(block_bursts(dst.ref(), src.ref(), params));
  } else if constexpr (std::is_same_v<T, float> && (std::is_same_v<U, half> || std::is_same_v<U, bfloat16_t>)) {
    copy_widened(dst.ref(), src.ref(), params, kDType<U>);
  } else if (copy_runs_here(dst.ref(), src.ref())) {
    fail(ascemu::FindingKind::Unsupported, "", "DataCopy cannot turn %s into %s; it only widens a bias",
         spelling_of(kDType<U>), spelling_of(kDType<T>));
  }
}

// The enhanced parameters act only between L0C and UB, on dav-2002.
template <class T>
inline void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                     const DataCopyEnhancedParams&) {
  DataCopy(dst, src, params);
}

template <class T>
inline void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
                     const DataCopyEnhancedParams&) {
  DataCopy(dst, src, params);
}

template <class T, class U>
inline void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params,
                     const DataCopyEnhancedParams& enhanced) {
  using namespace ascemu::shim;
  if (kIs2002 && (dst.ref().space == ascemu::Space::L0C || src.ref().space == ascemu::Space::L0C)) {
    return move_sums(typed_ref(dst), typed_ref(src), params, enhanced);
  }
  DataCopy(dst, src, params);
}

template <class T, bool kSmallC0 = false>
inline void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params) {
  ascemu::Nd2NzCopy copy = ascemu::shim::nd2nz_copy(dst.ref(), src.ref(), params, sizeof(PrimT<T>));
  if (kSmallC0) copy.short_row_bytes = 4 * sizeof(PrimT<T>);
  ascemu::shim::route_nd2nz(copy);
}

// Params is deduced, so that a braced list always means Nd2NzParams.
template <class T, bool kSmallC0 = false, class Params,
          std::enable_if_t<std::is_same_v<Params, Dn2NzParams>, bool> = true>
ASCEMU_ONLY_3510 inline void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params) {
  const Nd2NzParams layout(params.dnNum, params.nValue, params.dValue, params.srcDnMatrixStride, params.srcDValue,
                           params.dstNzC0Stride, params.dstNzNStride, params.dstNzMatrixStride);
  ascemu::Nd2NzCopy copy = ascemu::shim::nd2nz_copy(dst.ref(), src.ref(), layout, sizeof(PrimT<T>));
  copy.transposed_bytes = sizeof(PrimT<T>);
  if (kSmallC0) copy.short_row_bytes = 4 * sizeof(PrimT<T>);
  ascemu::shim::route_nd2nz(copy);
}

template <class T>
inline void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params) {
  using namespace ascemu::shim;
  const ascemu::Nd2NzCopy load = nd2nz_copy(dst.ref(), {}, params, sizeof(PrimT<T>));
  const uint32_t bytes = load.empty() ? 0 : (load.rows - 1) * load.src_row_pitch + load.row_bytes;
  route_nd2nz_from_ub({{}, src.ref(), 1, bytes, bytes, bytes}, load);
}

template <class T, PaddingMode kMode = PaddingMode::Normal>
ASCEMU_NOT_2002 inline void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                                        const DataCopyExtParams& params,
                                        const DataCopyPadExtParams<PrimT<T>>& padding) {
  ascemu::shim::copy_pad_in(dst.ref(), src.ref(), params, sizeof(PrimT<T>), padding, kMode == PaddingMode::Compact);
}

template <class T, PaddingMode kMode = PaddingMode::Normal>
ASCEMU_NOT_2002 inline void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                                        const DataCopyParams& params, const DataCopyPadParams& padding) {
  using namespace ascemu::shim;
  copy_pad_in(dst.ref(), src.ref(), widen_params(params), sizeof(PrimT<T>), padding, kMode == PaddingMode::Compact);
}

template <class T, PaddingMode kMode = PaddingMode::Normal>
ASCEMU_NOT_2002 inline void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                                        const DataCopyExtParams& params) {
  using namespace ascemu::shim;
  check_whole_elements(params.blockLen, sizeof(PrimT<T>));
  static_assert(kMode == PaddingMode::Normal || kIs3510 || !kOnDevice,
                "PaddingMode::Compact exists only on dav-3510 (950PR)");
  if (!kOnVector) return leave_to_other_core();
  copy_bursts(unpadded_bursts(stored_to(dst, src.ref()), src.ref(), params, kMode == PaddingMode::Compact));
}

template <class T, PaddingMode kMode = PaddingMode::Normal>
ASCEMU_NOT_2002 inline void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                                        const DataCopyParams& params) {
  DataCopyPad<T, kMode>(dst, src, ascemu::shim::widen_params(params));
}

template <class T>
inline void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                        const Nd2NzParams& layout) {
  using namespace ascemu::shim;
  route_nd2nz_from_ub(unpadded_bursts({}, src.ref(), params), nd2nz_copy(dst.ref(), {}, layout, sizeof(PrimT<T>)));
}

template <class T>
inline void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
                        const Nd2NzParams& layout) {
  DataCopyPad(dst, src, ascemu::shim::widen_params(params), layout);
}

template <class T, uint8_t kSubBlock = 0>
ASCEMU_ONLY_3510 inline void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace ascemu::shim;
  copy_count(copy_target(dst.ref(), src.ref(), kSubBlock), src.ref(), bytes_for<T>(count));
}

template <class T, uint8_t kSubBlock = 0>
ASCEMU_ONLY_3510 inline void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                            const DataCopyParams& params) {
  using namespace ascemu::shim;
  copy_bursts(block_bursts(copy_target(dst.ref(), src.ref(), kSubBlock), src.ref(), params));
}

template <class T, TPosition kPosition = TPosition::MAX>
inline void SetPadValue(T value) {
  ascemu::shim::set_pad_value(ascemu::shim::to_bits(value));
}

}  // namespace AscendC
