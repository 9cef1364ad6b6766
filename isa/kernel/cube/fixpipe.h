#pragma once

#include "isa/kernel/copy/lower.h"
#include "isa/kernel/cube/fixpipe_params.h"
#include "isa/kernel/cube/lower.h"
#include "isa/kernel/tensor.h"
#include "isa/model/insn/cube/fixpipe.h"
#include "isa/model/insn/vector/clobber.h"

namespace ascemu::shim {

// The registers of the fixpipe, in the hardware's bit order.
struct NdRegister {
  uint16_t matrices;
  // In fractals; on dav-3510, in rows.
  uint16_t src_stride;
  uint32_t dst_stride;
};

inline constexpr uint32_t kRowStepShift = 48;
inline constexpr uint32_t kQuantAddressShift = 8;
inline constexpr uint32_t kQuantAddressUnit = 128;
inline constexpr uint64_t kResetUnitFlags = uint64_t{1} << 63;

inline void set_fixpipe_config(uint64_t config) {
  set_register(Register::FixpipeConfig, config & ~kResetUnitFlags);
  if ((config & kResetUnitFlags) != 0) issue_on_cube(UnitFlagReset{});
}

inline Ref configured_quant_tensor() {
  return raw_ref(Space::FB, (get_register(Register::FixpipeConfig) >> kQuantAddressShift & 0xff) * kQuantAddressUnit);
}

struct QuantRule {
  QuantMode_t mode;
  const char* name;
  DType from;
  DTypeSet to;
  Scaling scaling;
};

inline constexpr QuantRule kQuantRules[] = {
    {NoQuant, "NoQuant", DType::F32, {DType::F32}, Scaling::None},
    {NoQuant, "NoQuant", DType::I32, {DType::I32}, Scaling::None},
    {F322F16, "F322F16", DType::F32, {DType::F16}, Scaling::None},
    {F322BF16, "F322BF16", DType::F32, {DType::BF16}, Scaling::None},
    {DEQF16, "DEQF16", DType::I32, {DType::F16}, Scaling::Scalar},
    {VDEQF16, "VDEQF16", DType::I32, {DType::F16}, Scaling::PerColumn},
    {QF322B8_PRE, "QF322B8_PRE", DType::F32, {DType::I8, DType::U8}, Scaling::Scalar},
    {VQF322B8_PRE, "VQF322B8_PRE", DType::F32, {DType::I8, DType::U8}, Scaling::PerColumn},
    {REQ8, "REQ8", DType::I32, {DType::I8, DType::U8}, Scaling::Scalar},
    {VREQ8, "VREQ8", DType::I32, {DType::I8, DType::U8}, Scaling::PerColumn},
    {SHIFTS322S16, "SHIFTS322S16", DType::I32, {DType::I16}, Scaling::Scalar},
    {VSHIFTS322S16, "VSHIFTS322S16", DType::I32, {DType::I16}, Scaling::PerColumn},
    {QF322FP8_PRE, "QF322FP8_PRE", DType::F32, {DType::F8E4M3}, Scaling::Scalar},
    {VQF322FP8_PRE, "VQF322FP8_PRE", DType::F32, {DType::F8E4M3}, Scaling::PerColumn},
    {QF322HIF8_PRE, "QF322HIF8_PRE", DType::F32, {DType::HiF8}, Scaling::Scalar},
    {VQF322HIF8_PRE, "VQF322HIF8_PRE", DType::F32, {DType::HiF8}, Scaling::PerColumn},
    {QF322HIF8_PRE_HYBRID, "QF322HIF8_PRE_HYBRID", DType::F32, {DType::HiF8}, Scaling::Scalar},
    {VQF322HIF8_PRE_HYBRID, "VQF322HIF8_PRE_HYBRID", DType::F32, {DType::HiF8}, Scaling::PerColumn},
    {QS322BF16_PRE, "QS322BF16_PRE", DType::I32, {DType::BF16}, Scaling::Scalar},
    {VQS322BF16_PRE, "VQS322BF16_PRE", DType::I32, {DType::BF16}, Scaling::PerColumn},
    {QF322F16_PRE, "QF322F16_PRE", DType::F32, {DType::F16}, Scaling::Scalar},
    {VQF322F16_PRE, "VQF322F16_PRE", DType::F32, {DType::F16}, Scaling::PerColumn},
    {QF322BF16_PRE, "QF322BF16_PRE", DType::F32, {DType::BF16}, Scaling::Scalar},
    {VQF322BF16_PRE, "VQF322BF16_PRE", DType::F32, {DType::BF16}, Scaling::PerColumn},
    {QF322F32_PRE, "QF322F32_PRE", DType::F32, {DType::F32}, Scaling::Scalar},
    {VQF322F32_PRE, "VQF322F32_PRE", DType::F32, {DType::F32}, Scaling::PerColumn},
};

inline Scaling scaling_of(QuantMode_t mode, DType to, DType from) {
  const char* given = nullptr;
  const char* fix = "choose types that the fixpipe converts between";
  for (const QuantRule& rule : kQuantRules) {
    const bool fits = rule.from == from && rule.to.contains(to);
    if (fits && rule.mode == mode) return rule.scaling;
    if (fits) fix = "set quantPre to the mode for these types; it is never deduced";
    if (rule.mode == mode) given = rule.name;
  }
  if (given == nullptr) fail(FindingKind::Unsupported, "", "quantPre is %d, a mode that %s lacks", mode, kTarget.name);
  fail(FindingKind::BadOperand, fix, "quantPre is %s, which does not convert %s to %s", given, spelling_of(from),
       spelling_of(to));
}

// What only dav-3510 can be asked.
struct FixpipeExtras {
  bool columns = false;
  uint8_t split = 0;
  bool sub_block = false;
  // Between the strips of an Nz result; blocks otherwise.
  bool stride_in_elements = false;
};

inline void copy_sums(const TypedRef& dst, const TypedRef& src, const AscendC::DataCopyCO12DstParams& params,
                      const Ref& quant_tensor = configured_quant_tensor(), const FixpipeExtras& extras = {}) {
  if (!kOnCube) return leave_to_other_core();
  const Ref sums = taken_for(Space::L0C, src.at);
  if (params.clipReluPre != 0 || params.eltWiseOp != 0) unsupported("clipReluPre and eltWiseOp, which this chip lacks");
  if (params.reluPre >= kEnumSize<Activation>) unsupported("ReLU with a factor for each channel");
  FixpipeCopy copy{copy_target(dst.at, sums, extras.sub_block && extras.split == 0), sums, {}, dst.type, src.type};
  copy.layout = params.channelSplit && dst.type == DType::F32 ? ResultLayout::SplitNz : ResultLayout::Nz;
  copy.dst_stride = params.dstStride;
  if (params.nz2ndEn || extras.columns) {
    if (params.channelSplit)
      report_error(FindingKind::BadOperand, "turn one off", "channel split and NZ to ND exclude each other");
    const auto nd = from_bits<NdRegister>(get_register(Register::NdPara));
    copy.layout = extras.columns ? ResultLayout::Dn : ResultLayout::Nd;
    copy.matrices = nd.matrices;
    copy.src_matrix_rows = nd.src_stride * (kIs3510 ? 1 : kFractalRows);
    copy.dst_matrix_stride = nd.dst_stride;
    if (extras.columns) copy.src_row_step = get_register(Register::ChannelPara) >> kRowStepShift;
    if (nd.matrices == 0)
      warn(FindingKind::BadOperand, "set ndNum, or call SetFixpipeNz2ndFlag first", "ndNum is 0, so nothing is copied");
  } else if (extras.stride_in_elements) {
    copy.dst_stride = params.dstStride / line_elements(dst.type);
    if (params.dstStride % line_elements(dst.type) != 0 && params.nSize > kStripColumns) {
      fail(FindingKind::Misaligned, "count it in elements, such as mSize * 16",
           "dstStride is %u elements, not whole blocks of %u bytes", params.dstStride, kBlockBytes);
    }
  }
  if (extras.split >= kEnumSize<ResultSplit>)
    fail(FindingKind::BadOperand, "use 0, 1 or 2", "dualDstCtl is %u", extras.split);
  if (is_peer(copy.dst.space)) copy.split = static_cast<ResultSplit>(extras.split);
  copy.m = params.mSize;
  copy.n = params.nSize;
  copy.src_stride = params.srcStride;
  copy.scaling = scaling_of(params.quantPre, dst.type, src.type);
  if (copy.scaling == Scaling::Scalar) copy.parameter = get_register(Register::QuantPre);
  if (copy.scaling == Scaling::PerColumn) copy.parameters = quant_tensor;
  copy.activation = static_cast<Activation>(params.reluPre);
  if (copy.activation == Activation::LeakyRelu) copy.leak = from_bits<float>(get_register(Register::ReluAlpha));
  copy.saturate = cube_saturates();
  copy.hybrid = params.quantPre == QF322HIF8_PRE_HYBRID || params.quantPre == VQF322HIF8_PRE_HYBRID;
  copy.keeps_nan = dst.type == DType::F8E4M3 && (get_register(Register::Ctrl) & kCtrlKeepFp8Nan) != 0;
  copy.atomic = atomic_mode(dst.at);
  if (copy.atomic.on()) check_atomic_type(dst.type);
  copy.unit_flag = unit_flag_of(params.unitFlag);
  issue_on_cube(copy);
}

// The library moves parameters that it is given in L1 to the start of the fixpipe buffer, and leaves that configured.
inline void overwrite_fixpipe_buffer(uint32_t columns) {
  const uint32_t bytes = round_up(columns * uint32_t{sizeof(uint64_t)}, kQuantAddressUnit);
  const uint32_t room = kTarget.bytes[Space::FB];
  order_pipes(Pipe::FIX, Pipe::FIX);
  if constexpr (kOnCube) issue(Clobber{raw_ref(Space::FB, 0), bytes < room ? bytes : room});
  set_fixpipe_config(0);
}

inline void prepare_scaling(QuantMode_t mode, uint64_t scalar, DType to, DType from, const Ref& quant_tensor,
                            uint32_t columns) {
  const Scaling scaling = scaling_of(mode, to, from);
  if (scaling == Scaling::Scalar) set_register(Register::QuantPre, scalar);
  if (scaling == Scaling::PerColumn && quant_tensor.space == Space::L1) overwrite_fixpipe_buffer(columns);
  if (scaling != Scaling::None) order_pipes(Pipe::FIX, Pipe::FIX);
}

// Sets the registers that the copy needs, as the library call does.
inline void fixpipe(const TypedRef& dst, const TypedRef& src, AscendC::CO2Layout layout,
                    const AscendC::FixpipeParamsV220& params, const Ref& quant_tensor = configured_quant_tensor()) {
  if (!kOnCube) return leave_to_other_core();
  if (layout == AscendC::CO2Layout::COLUMN_MAJOR) {
    fail(FindingKind::Unsupported, "",
         "column-major Fixpipe exists only on dav-3510 (950PR), with FixpipeParamsArch3510");
  }
  const bool rows = layout == AscendC::CO2Layout::ROW_MAJOR && dst.at.space != Space::L1;

  if (rows) set_register(Register::NdPara, to_bits(NdRegister{params.ndNum, params.srcNdStride, params.dstNdStride}));
  prepare_scaling(params.quantPre, params.deqScalar, dst.type, src.type, quant_tensor, params.nSize);
  AscendC::DataCopyCO12DstParams copy(params.nSize, params.mSize, params.dstStride, params.srcStride, params.quantPre,
                                      params.reluEn ? 1 : 0, params.isChannelSplit, rows);
  copy.unitFlag = params.unitFlag;
  copy_sums(dst, src, copy, quant_tensor);
}

template <AscendC::CO2Layout kLayout>
inline void fixpipe(const TypedRef& dst, const TypedRef& src, const AscendC::FixpipeParamsArch3510<kLayout>& params,
                    const Ref& quant_tensor = configured_quant_tensor()) {
  using AscendC::CO2Layout;
  if (!kOnCube) return leave_to_other_core();
  if (params.preReluMode > AscendC::ReluMode::NORMAL_RELU ||
      params.preClipReluMode != AscendC::ClipReluMode::NOCLIP_RELU) {
    unsupported("preReluMode and preClipReluMode, which this chip lacks");
  }
  const auto& more = params.params;
  if constexpr (kLayout == CO2Layout::ROW_MAJOR) {
    set_register(Register::NdPara, to_bits(NdRegister{more.ndNum, more.srcNdStride, more.dstNdStride}));
  } else if constexpr (kLayout == CO2Layout::COLUMN_MAJOR) {
    set_register(Register::NdPara, to_bits(NdRegister{more.dnNum, more.srcNzMatrixStride, more.dstDnMatrixStride}));
    set_register(Register::ChannelPara, uint64_t{more.srcNzC0Stride} << kRowStepShift);
  }
  prepare_scaling(params.quantPre, params.deqScalar, dst.type, src.type, quant_tensor, params.nSize);
  const bool relu = params.reluEn || params.preReluMode == AscendC::ReluMode::NORMAL_RELU;
  AscendC::DataCopyCO12DstParams copy(params.nSize, params.mSize, params.dstStride, params.srcStride, params.quantPre,
                                      relu ? 1 : 0, params.isChannelSplit && dst.at.space != Space::UB,
                                      kLayout == CO2Layout::ROW_MAJOR);
  copy.unitFlag = params.unitFlag;
  copy_sums(dst, src, copy, quant_tensor,
            {kLayout == CO2Layout::COLUMN_MAJOR, params.dualDstCtl, params.subBlockId, true});
}

template <class S>
inline void fixpipe_in_bursts(const TypedRef& dst, const TypedRef& src, const AscendC::FixpipeParams<S>& params,
                              const Ref& quant_tensor = configured_quant_tensor()) {
  const AscendC::Nz2NdParams& nd = params.nz2ndParams;
  const uint32_t rows = params.burstLen * kBlockBytes / kStripRowBytes;
  const uint32_t strip_blocks = nd.nz2ndEn ? 0 : params.burstLen * bytes_of(dst.type) / kSumBytes;
  const AscendC::FixpipeParamsV220 strided(nd.nz2ndEn ? nd.originalNSize : params.cburstNum * kStripColumns, rows,
                                           round_up(rows, kFractalRows) + params.srcStride * kFractalRows,
                                           strip_blocks + params.dstStride, params.reluEn, params.quantParams.quantPre,
                                           params.quantParams.deqScalar, nd.ndNum, nd.srcNdStride, nd.dstNdStride,
                                           params.unitFlag);
  fixpipe(dst, src, nd.nz2ndEn ? AscendC::CO2Layout::ROW_MAJOR : AscendC::CO2Layout::NZ, strided, quant_tensor);
}

}  // namespace ascemu::shim

namespace AscendC {

// In each of these, `dst` is a GlobalTensor, or a LocalTensor in L1 or, on dav-3510, in UB.

template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, template <class> class Tensor>
ASCEMU_NOT_2002 inline void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params) {
  ascemu::shim::fixpipe(ascemu::shim::typed_ref(dst), ascemu::shim::typed_ref(src), config.format, params);
}

template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, class S = uint64_t,
          template <class> class Tensor>
ASCEMU_NOT_2002 inline void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src,
                                    const LocalTensor<S>& cbufWorkspace, const FixpipeParamsV220& params) {
  static_assert(ascemu::shim::kDType<S> == ascemu::DType::U64, "quantisation parameters are uint64_t");
  ascemu::shim::fixpipe(ascemu::shim::typed_ref(dst), ascemu::shim::typed_ref(src), config.format, params,
                        cbufWorkspace.ref());
}

// The layout is deduced, so that a braced list always means FixpipeParamsV220.
template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, template <class> class Tensor,
          CO2Layout kLayout>
ASCEMU_ONLY_3510 inline void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src,
                                     const FixpipeParamsArch3510<kLayout>& params) {
  static_assert(kLayout == config.format, "the parameters and the FixpipeConfig name different layouts");
  ascemu::shim::fixpipe(ascemu::shim::typed_ref(dst), ascemu::shim::typed_ref(src), params);
}

template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, template <class> class Tensor,
          CO2Layout kLayout>
ASCEMU_ONLY_3510 inline void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src,
                                     const LocalTensor<uint64_t>& cbufWorkspace,
                                     const FixpipeParamsArch3510<kLayout>& params) {
  static_assert(kLayout == config.format, "the parameters and the FixpipeConfig name different layouts");
  ascemu::shim::fixpipe(ascemu::shim::typed_ref(dst), ascemu::shim::typed_ref(src), params, cbufWorkspace.ref());
}

template <class T, class U, class S, template <class> class Tensor>
ASCEMU_NOT_2002 inline void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParams<S>& params) {
  ascemu::shim::fixpipe_in_bursts(ascemu::shim::typed_ref(dst), ascemu::shim::typed_ref(src), params);
}

template <class T, class U, class S, class V, template <class> class Tensor>
ASCEMU_NOT_2002 inline void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src,
                                    const LocalTensor<S>& cbufWorkspace, const FixpipeParams<V>& params) {
  ascemu::shim::fixpipe_in_bursts(ascemu::shim::typed_ref(dst), ascemu::shim::typed_ref(src), params,
                                  cbufWorkspace.ref());
}

template <class T, class U, template <class> class Tensor>
inline void DataCopy(const Tensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params) {
  using namespace ascemu::shim;
  copy_sums(typed_ref(dst), typed_ref(src), params);
}

inline void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, uint32_t dstNdStride) {
  const ascemu::shim::NdRegister nd{ndNum, srcNdStride, ascemu::shim::kIs3510 ? dstNdStride : dstNdStride & UINT16_MAX};
  ascemu::shim::set_register(ascemu::Register::NdPara, ascemu::shim::to_bits(nd));
}

template <class T = void>
inline void SetFixpipePreQuantFlag(uint64_t config) {
  ascemu::shim::set_register(ascemu::Register::QuantPre, config);
}

template <class T, bool setRelu = false>
inline void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false) {
  using namespace ascemu::shim;
  const uint64_t address = setRelu ? 0 : preData.ref().offset / kQuantAddressUnit & 0xff;
  set_fixpipe_config(address << kQuantAddressShift | (isUnitFlag ? kResetUnitFlags : 0));
}

template <class T>
inline void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& quantPre,
                             bool isUnitFlag = false) {
  SetFixPipeConfig(quantPre, isUnitFlag);
}

template <class T = void>
inline void SetFixPipeClipRelu(uint64_t /*config*/) {
  static_assert(ascemu::shim::kHostOnly<T>, "this chip has no SetFixPipeClipRelu");
}

template <class T>
inline void SetFixPipeAddr(const LocalTensor<T>& /*eleWiseData*/, uint16_t /*c0ChStride*/) {
  static_assert(ascemu::shim::kHostOnly<T>, "this chip has no SetFixPipeAddr");
}

}  // namespace AscendC
