#include "kernel_operator.h"

using namespace AscendC;

template <class T>
__simd_vf__ inline void square_tile(__ubuf__ T* y, __ubuf__ T* x, uint32_t count) {
  constexpr uint32_t kLanes = GetVecLen() / sizeof(T);
  const auto steps = static_cast<uint16_t>(CeilDivision(count, kLanes));
  Reg::RegTensor<T> value;
  for (uint16_t i = 0; i < steps; ++i) {
    Reg::MaskReg active = Reg::UpdateMask<T>(count);
    Reg::LoadAlign(value, x + i * kLanes);
    Reg::Mul(value, value, value, active);
    Reg::StoreAlign(y + i * kLanes, value, active);
  }
}

template <class T>
__aicore__ inline void square_share(GM_ADDR x, GM_ADDR y, const SquareTiling& tiling) {
  GlobalTensor<T> x_gm, y_gm;
  x_gm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x), tiling.elements);
  y_gm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y), tiling.elements);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> x_tiles;
  TQue<TPosition::VECOUT, 1> y_tiles;
  pipe.InitBuffer(x_tiles, 2, tiling.tile_elements * sizeof(T));
  pipe.InitBuffer(y_tiles, 2, tiling.tile_elements * sizeof(T));

  const uint64_t start = GetBlockIdx() * tiling.core_elements;
  const uint64_t end = Std::min(start + tiling.core_elements, tiling.elements);
  for (uint64_t at = start; at < end; at += tiling.tile_elements) {
    const auto count = static_cast<uint32_t>(Std::min(end - at, uint64_t{tiling.tile_elements}));
    const DataCopyExtParams one_run(1, count * sizeof(T), 0, 0, 0);
    LocalTensor<T> in = x_tiles.AllocTensor<T>();
    DataCopyPad(in, x_gm[at], one_run, DataCopyPadExtParams<T>());
    x_tiles.EnQue(in);

    in = x_tiles.DeQue<T>();
    LocalTensor<T> out = y_tiles.AllocTensor<T>();
    asc_vf_call<square_tile<T>>((__ubuf__ T*)out.GetPhyAddr(), (__ubuf__ T*)in.GetPhyAddr(), count);
    y_tiles.EnQue(out);
    x_tiles.FreeTensor(in);

    out = y_tiles.DeQue<T>();
    DataCopyPad(y_gm[at], out, one_run);
    y_tiles.FreeTensor(out);
  }
}

extern "C" __global__ __aicore__ void square(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA(tiling_data, tiling);
  if (TILING_KEY_IS(1)) {
    square_share<half>(x, y, tiling_data);
  } else if (TILING_KEY_IS(2)) {
    square_share<bfloat16_t>(x, y, tiling_data);
  } else if (TILING_KEY_IS(3)) {
    square_share<float>(x, y, tiling_data);
  } else if (TILING_KEY_IS(4)) {
    square_share<int32_t>(x, y, tiling_data);
  } else if (TILING_KEY_IS(5)) {
    square_share<int64_t>(x, y, tiling_data);
  }
}
