// y = x * sigmoid(gate) + bias, spelled the way the pyasc compiler prints its kernels.
// clang-format off
#include "kernel_operator.h"
#pragma pack(push, 8)
struct GateTiling {
  int32_t tile_length;
  int32_t tiles;
};
#pragma pack(pop)

extern "C"  __global__ __aicore__ void gate_kernel(__gm__ float* v1_x, __gm__ float* v2_gate, __gm__ float* v3_y, __gm__ GateTiling* v4_tiling, float v5_bias, __gm__ uint64_t* v6_ffts_addr) {
  set_ffts_base_addr(*v6_ffts_addr);
  constexpr bool c0_i1 = false;
  constexpr int32_t c0_i32 = 0;
  constexpr int32_t c1_i32 = 1;
  constexpr int32_t c2_i32 = 2;
  constexpr int32_t c4_i32 = 4;
  constexpr int32_t c8_i32 = 8;
  constexpr uint64_t v7 = 18446744073709551615U;
  constexpr uint64_t v8 = 0;
  GateTiling v9;
  for (size_t i = 0; i < sizeof(v9); i++) {
    auto byte = reinterpret_cast<__gm__ uint8_t*>(v4_tiling)[i];
    reinterpret_cast<uint8_t*>(&v9)[i] = byte;
  };
  int32_t v10 = v9.tile_length;
  int32_t v11 = v9.tiles;
  int32_t v12 = static_cast<int32_t>(AscendC::GetBlockIdx());
  int32_t v13 = v10 * v11;
  int32_t v14 = v12 * v13;
  AscendC::GlobalTensor<float> v15;
  AscendC::GlobalTensor<float> v16;
  AscendC::GlobalTensor<float> v17;
  __gm__ float* v18 = v1_x + v14;
  v15.SetGlobalBuffer(v18);
  __gm__ float* v19 = v2_gate + v14;
  v16.SetGlobalBuffer(v19);
  __gm__ float* v20 = v3_y + v14;
  v17.SetGlobalBuffer(v20, v13);
  AscendC::TPipe v21;
  AscendC::TQue<AscendC::TPosition::VECIN, 2> v22;
  AscendC::TQue<AscendC::TPosition::VECIN, 2> v23;
  AscendC::TQue<AscendC::TPosition::VECOUT, 2> v24;
  int32_t v25 = v10 * c4_i32;
  v21.InitBuffer(v22, c2_i32, v25);
  v21.InitBuffer(v23, c2_i32, v25);
  v21.InitBuffer(v24, c2_i32, v25);
  for (int32_t v26 = c0_i32; v26 < v11; v26 += c1_i32) {
    int32_t v27 = v26 * v10;
    AscendC::LocalTensor<float> v28 = v22.AllocTensor<float>();
    AscendC::LocalTensor<float> v29 = v23.AllocTensor<float>();
    AscendC::GlobalTensor<float> v30 = v15[v27];
    AscendC::DataCopy(v28, v30, v10);
    AscendC::GlobalTensor<float> v31 = v16[v27];
    AscendC::DataCopy(v29, v31, v10);
    v22.EnQue(v28);
    v23.EnQue(v29);
    AscendC::LocalTensor<float> v32 = v22.DeQue<float>();
    AscendC::LocalTensor<float> v33 = v23.DeQue<float>();
    AscendC::LocalTensor<float> v34 = v24.AllocTensor<float>();
    AscendC::Sigmoid<float, c0_i1>(v34, v33, v10);
    v34 = v34.operator*(v32);
    AscendC::UnaryRepeatParams v35{static_cast<uint16_t>(c1_i32), static_cast<uint16_t>(c1_i32), static_cast<uint8_t>(c8_i32), static_cast<uint8_t>(c8_i32)};
    uint64_t v34_mask_list0[] = {v7, v8};
    AscendC::Adds<float, 1>(v34, v34, v5_bias, v34_mask_list0, c1_i32, v35);
    v24.EnQue(v34);
    v22.FreeTensor(v32);
    v23.FreeTensor(v33);
    AscendC::LocalTensor<float> v36 = v24.DeQue<float>();
    AscendC::GlobalTensor<float> v37 = v17[v27];
    AscendC::DataCopy(v37, v36, v10);
    v24.FreeTensor(v36);
  }
  return;
}
