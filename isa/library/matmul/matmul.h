#pragma once

#include "isa/kernel/cube/lower.h"
#include "isa/kernel/sync/cross_core.h"
#include "isa/library/matmul/object.h"
#include "isa/library/matmul/utilities.h"
#include "isa/model/insn/group.h"

#define MATMUL_POLICY_DEFAULT_OF(DEFAULT) \
  template <const auto&, typename...>     \
  class MATMUL_POLICY = AscendC::Impl::Detail::DEFAULT

namespace AscendC {

class TPipe;

// C = A * B + bias. The calls only pass their arguments on to ascemu::mm::Object.
template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class Functions = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
class MatmulImpl {
  using Settings = ascemu::mm::Settings;
  using Policy = MATMUL_POLICY<config, MatmulImpl, A, B, C, Bias>;

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;
  using SrcT = typename A::T;
  using SrcAT = typename A::T;
  using SrcBT = typename B::T;
  using DstT = typename C::T;
  using BiasT = typename Bias::T;

  void Init(const TCubeTiling* tiling, TPipe* /*pipe*/ = nullptr) {
    if constexpr (ascemu::shim::kOnCube) ascemu::may_issue(ascemu::KindOf<ascemu::MatMul>::value);
    if constexpr (ascemu::mm::replaced_module<Policy>() != nullptr) {
      ascemu::shim::fail(ascemu::FindingKind::Unsupported, "", "ascemu does not model a Matmul policy with its own %s",
                         ascemu::mm::replaced_module<Policy>());
    }
    if (tiling == nullptr) return object_.set_tiling(nullptr);
    // It may lie in GM, which only the kernel's own code can read.
    const TCubeTiling copy = *tiling;
    object_.set_tiling(&copy);
  }

  void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
  void SetOrgShape(int m, int n, int ka, int kb, int result_columns = 0) {
    Settings& settings = object_.change_settings();
    settings.whole_m = m, settings.whole_n = n, settings.whole_ka = ka, settings.whole_kb = kb;
    settings.result_columns = result_columns;
  }
  void SetSingleShape(int m, int n, int k) { object_.set_single(m, n, k); }
  void SetTail(int m = -1, int n = -1, int k = -1) { object_.set_single(m, n, k); }

  void SetTensorA(const GlobalTensor<SrcAT>& a, bool transposed = false) {
    object_.set_operand(&Settings::a, a.ref(), transposed);
  }
  void SetTensorA(const LocalTensor<SrcAT>& a, bool transposed = false) {
    object_.set_operand(&Settings::a, a.ref(), transposed);
  }
  void SetTensorA(SrcAT value) { object_.change_inputs().a = uniform(value); }
  void SetTensorB(const GlobalTensor<SrcBT>& b, bool transposed = false) {
    object_.set_operand(&Settings::b, b.ref(), transposed);
  }
  void SetTensorB(const LocalTensor<SrcBT>& b, bool transposed = false) {
    object_.set_operand(&Settings::b, b.ref(), transposed);
  }
  void SetTensorB(SrcBT value) { object_.change_inputs().b = uniform(value); }
  template <class Tensor>
  void SetTensorScaleA(const Tensor& scales, bool transposed = false) {
    object_.set_operand(&Settings::beside_a, scales.ref(), transposed);
  }
  template <class Tensor>
  void SetTensorScaleB(const Tensor& scales, bool transposed = true) {
    object_.set_operand(&Settings::beside_b, scales.ref(), transposed);
  }
  void SetSparseIndex(const GlobalTensor<uint8_t>& index) {
    object_.set_operand(&Settings::beside_b, index.ref(), true);
  }

  void SetBias(const GlobalTensor<BiasT>& bias) { object_.set_bias(bias.ref()); }
  void SetBias(const LocalTensor<BiasT>& bias) { object_.set_bias(bias.ref()); }
  void DisableBias() { object_.change_settings().bias = {}; }
  void ClearBias() { DisableBias(); }

  void SetQuantScalar(uint64_t scale) {
    Settings& settings = object_.change_settings();
    settings.scaling = ascemu::Scaling::Scalar, settings.scale = scale;
  }
  template <class Tensor>
  void SetQuantVector(const Tensor& scales) {
    Settings& settings = object_.change_settings();
    settings.scaling = ascemu::Scaling::PerColumn, settings.scales = scales.ref();
  }
  template <class... Args>
  void SetAntiQuantScalar(const Args&... /*args*/) {
    static_assert(ascemu::shim::kHostOnly<Args...>, "ascemu does not model Matmul's anti-quantisation");
  }
  template <class... Args>
  void SetAntiQuantVector(const Args&... /*args*/) {
    static_assert(ascemu::shim::kHostOnly<Args...>, "ascemu does not model Matmul's anti-quantisation");
  }

  void SetHF32(bool enable = false, int32_t ties_away = 0) {
    using ascemu::Hf32Rounding;
    const Hf32Rounding rounding = ties_away == 1 ? Hf32Rounding::TiesAway : Hf32Rounding::TiesToEven;
    object_.change_settings().hf32 = enable ? rounding : Hf32Rounding::Off;
  }
  void SetUserDefInfo(uint64_t info) { object_.change_settings().callback_info = info; }
  void SetSelfDefineData(uint64_t data) { object_.change_settings().callback_data = data; }
  template <class T>
  void SetWorkspace(const GlobalTensor<T>& workspace) {
    object_.set_workspace(workspace.ref());
  }
  template <class T>
  void SetWorkspace(const T* workspace, int /*elements*/) {
    object_.set_workspace(ascemu::shim::gm_ref(workspace));
  }
  // The library's own scratch area is enough.
  void SetLocalWorkspace(const LocalTensor<uint8_t>& /*scratch*/) {}
  void SetSubBlockIdx(uint8_t index) { sub_block_ = index; }
  uint8_t GetSubBlockIdx() const { return sub_block_ >= 0 ? sub_block_ : ascemu::this_block().sub_block; }

  template <bool sync = true>
  bool Iterate(bool accumulate = false) {
    return object_.iterate(sync, accumulate, nullptr);
  }
  template <bool sync = true, class T>
  bool Iterate(bool accumulate, const LocalTensor<T>& sums) {
    const ascemu::Ref at = sums.ref();
    return object_.iterate(true, accumulate, &at);
  }

  template <bool sync = true, bool pads = false>
  void GetTensorC(const LocalTensor<DstT>& c, uint8_t atomic = 0, bool sequential = false, uint32_t /*height*/ = 0,
                  uint32_t /*width*/ = 0, uint32_t src_gap = 0, uint32_t dst_gap = 0) {
    // The rows of an ND_ALIGN result are always padded here.
    if (pads && (C::format != CubeFormat::ND_ALIGN || src_gap != 0 || dst_gap != 0)) {
      ascemu::shim::unsupported("the doPad form of GetTensorC with gaps, or for another format than ND_ALIGN");
    }
    object_.get_tile(c.ref(), sync, atomic, sequential);
  }
  template <bool sync = true>
  void GetTensorC(const GlobalTensor<DstT>& c, uint8_t atomic = 0, bool sequential = false) {
    object_.get_tile(c.ref(), sync, atomic, sequential);
  }
  template <bool sync = true>
  void GetTensorC(const GlobalTensor<DstT>& c, const LocalTensor<DstT>& local, uint8_t atomic = 0,
                  bool sequential = false) {
    object_.get_tile_twice(c.ref(), local.ref(), sync, atomic, sequential);
  }
  template <bool sync = true>
  GlobalTensor<DstT> GetTensorC(uint8_t /*atomic*/ = 0, bool /*sequential*/ = false) {
    return result_at(object_.get_tile_in_workspace());
  }
  void AsyncGetTensorC(const LocalTensor<DstT>& c) { GetTensorC<false>(c); }
  void WaitGetTensorC() { object_.await_fetch(); }

  template <bool sync = true>
  void IterateAll(const GlobalTensor<DstT>& c, uint8_t atomic = 0, bool sequential = false, bool waits = false,
                  bool pretend = false) {
    object_.iterate_all(c.ref(), atomic, sequential, ascemu::mm::return_of(sync, waits), pretend);
  }
  template <bool sync = true>
  void IterateAll(const LocalTensor<DstT>& c, uint8_t atomic = 0, bool sequential = false, bool waits = false) {
    object_.iterate_all(c.ref(), atomic, sequential, ascemu::mm::return_of(sync, waits), false);
  }
  void WaitIterateAll() { object_.await_whole(); }

  void SetBatchNum(int32_t a, int32_t b) { batch_a_ = a, batch_b_ = b; }
  // How many products the vendor's library gathers in L0C before it copies them out.
  void SetNBatchOutNum(int32_t /*products*/) {}
  // The form for the cube core has a bool where the other has batchA.
  template <bool sync = true, bool waits = false, class Tensor, class First>
  void IterateBatch(const Tensor& c, First first, uint32_t second, bool sequential, uint32_t a_stride = 0,
                    uint32_t b_stride = 0, uint32_t /*c_stride*/ = 0, bool accumulate = false, uint8_t atomic = 0) {
    ascemu::mm::BatchCall call{
        static_cast<uint32_t>(first), second, sequential, a_stride, b_stride, accumulate, atomic};
    if constexpr (std::is_same_v<First, bool>) {
      call = {batch_a_, batch_b_, sequential, a_stride, b_stride, first, static_cast<uint8_t>(second)};
    }
    object_.iterate_batch(c.ref(), call, ascemu::mm::return_of(sync, waits));
  }
  template <bool sync = true, bool waits = false>
  void IterateNBatch(uint32_t rounds, uint32_t a, uint32_t b, bool sequential, uint32_t a_stride = 0,
                     uint32_t b_stride = 0, uint32_t /*c_stride*/ = 0) {
    object_.iterate_batches({a, b, sequential, a_stride, b_stride, false, 0, rounds},
                            ascemu::mm::return_of(sync, waits));
  }
  void WaitIterateBatch() { object_.await_whole(); }

  template <bool sync = true>
  GlobalTensor<DstT> GetBatchTensorC(uint32_t /*a*/, uint32_t /*b*/, bool /*sequential*/ = false) {
    return result_at(object_.get_batch(nullptr, sync));
  }
  template <bool sync = true>
  void GetBatchTensorC(const LocalTensor<DstT>& c, uint32_t /*a*/, uint32_t /*b*/, bool /*sequential*/ = false) {
    const ascemu::Ref at = c.ref();
    object_.get_batch(&at, true);
  }
  template <bool sync = true, class... Args>
  auto GetBatchC(const Args&... args) {
    return GetBatchTensorC<sync>(args...);
  }

  void End() { object_.end(); }

  ascemu::mm::Object& object() { return object_; }

 private:
  static constexpr ascemu::mm::Setup kSetup{ascemu::mm::kind_of<A>(),
                                            ascemu::mm::kind_of<B>(),
                                            ascemu::mm::kind_of<C>(),
                                            ascemu::mm::kind_of<Bias>(),
                                            ascemu::mm::constants_of(config),
                                            Policy::kPolicy,
                                            ascemu::mm::callbacks_of<Functions>()};
  static_assert(!ascemu::shim::kOnDevice || kSetup.b.type == kSetup.a.type ||
                    kSetup.b.type == ascemu::sibling_of(kSetup.a.type),
                "ascemu models Matmul for two matrices of one type, or two kinds of fp8 or of fp4");

  template <class T>
  static ascemu::mm::Input uniform(T value) {
    return {true, {}, false, true, ascemu::shim::fill_pattern(ascemu::shim::kDType<T>, ascemu::shim::to_bits(value))};
  }
  static GlobalTensor<DstT> result_at(void* address) {
    GlobalTensor<DstT> tensor;
    tensor.SetGlobalBuffer(static_cast<DstT*>(address));
    return tensor;
  }

  ascemu::mm::Object object_{&kSetup, ascemu::shim::kOnCube};
  uint32_t batch_a_ = 1;
  uint32_t batch_b_ = 1;
  int16_t sub_block_ = -1;
};

// The same class serves on the cube core and on its vector cores; REGIST_MATMUL_OBJ decides which.
template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class Functions = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
using Matmul = MatmulImpl<A, B, C, Bias, config, Functions, MATMUL_POLICY>;

}  // namespace AscendC

namespace matmul = AscendC;

namespace ascemu::mm {

// The arguments are one object, or objects that each have a tiling behind them.
inline void enrol(Registration* /*group*/) {}

template <class Matmul, class... Rest>
inline void enrol(Registration* group, Matmul& matmul, const TCubeTiling* tiling = nullptr, Rest&&... rest) {
  if (group != nullptr) group->add(matmul.object());
  matmul.Init(tiling);
  enrol(group, rest...);
}

template <class Matmul, class... Rest>
inline bool enrol_and_serve(Registration& group, Matmul& first, Rest&&... rest) {
  // This makes a kernel with no stated type a mixed one.
  may_issue(KindOf<MatMul>::value);
  enrol(&group, first, rest...);
#ifdef ASCEMU_BARE_ENTRY
  // The AIC raises this flag when the workspace is ready. With no entry code to do so, the kernel has its own set.
  constexpr uint32_t kWorkspaceReady = 15;
  if (shim::kOnVector && !first.object().setup().constants.cfg.enableMixDualMaster) shim::await_cores(kWorkspaceReady);
#endif
  return group.run();
}

}  // namespace ascemu::mm

#define ASCEMU_REGISTER_AS(name, workspace, ...)                       \
  ::ascemu::mm::Registration name(workspace, ::ascemu::shim::kOnCube); \
  if (::ascemu::mm::enrol_and_serve(name, __VA_ARGS__)) return
#define ASCEMU_REGISTER_NUMBERED(number, ...) ASCEMU_REGISTER_AS(ascemu_matmul_##number, __VA_ARGS__)
#define ASCEMU_REGISTER_ON_LINE(line, ...) ASCEMU_REGISTER_NUMBERED(line, __VA_ARGS__)

#ifdef ASCENDC_CUBE_ONLY
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) ::ascemu::mm::enrol(nullptr, __VA_ARGS__)
#else
// The AIC serves its AIVs here until they leave this scope, and then returns.
#define REGIST_MATMUL_OBJ(pipe, workspace, ...) ASCEMU_REGISTER_ON_LINE(__LINE__, workspace, __VA_ARGS__)
#endif
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
