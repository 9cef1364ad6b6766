#include "kernel_operator.h"
#include "sub_tiling.h"

using namespace AscendC;

template <class T, uint32_t mode>
class SubKernel {
 public:
  __aicore__ SubKernel(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, const SubTiling& tiling) : tiling_(tiling) {
    x1_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x1));
    x2_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x2));
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
    pipe_.InitBuffer(x1_tiles_, 2, tiling.tile_elements * sizeof(T));
    pipe_.InitBuffer(x2_tiles_, 2, tiling.tile_elements * sizeof(T));
    pipe_.InitBuffer(y_tiles_, 2, tiling.tile_elements * sizeof(T));
    if constexpr (kWidens) pipe_.InitBuffer(floats_, 2 * tiling.tile_elements * sizeof(float));
  }

  // A tile ends with UB, with its row or with the core's share, whichever comes first.
  __aicore__ void run() {
    const uint64_t end = least(share_start(GetBlockIdx() + 1), tiling_.elements);
    const uint64_t row = tiling_.axes[tiling_.rank - 1].size;
    for (uint64_t at = share_start(GetBlockIdx()); at < end;) {
      const uint32_t count = least(tiling_.tile_elements, least(end - at, row - at % row));
      copy_in(at, count);
      subtract(count);
      copy_out(at, count);
      at += count;
    }
  }

 private:
  static constexpr bool kWidens = IsSameType<T, bfloat16_t>::value;

  __aicore__ static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
  __aicore__ static DataCopyExtParams one_run(uint32_t count) { return {1, count * uint32_t{sizeof(T)}, 0, 0, 0}; }

  __aicore__ uint64_t share_start(uint64_t core) const {
    return core * tiling_.core_elements + least(core, tiling_.longer_cores) * tiling_.grain;
  }

  __aicore__ void copy_in(uint64_t at, uint32_t count) {
    uint64_t x1_at = 0;
    uint64_t x2_at = 0;
    for (uint32_t i = tiling_.rank; i-- > 0; at /= tiling_.axes[i].size) {
      x1_at += at % tiling_.axes[i].size * tiling_.axes[i].x1_stride;
      x2_at += at % tiling_.axes[i].size * tiling_.axes[i].x2_stride;
    }
    load<mode == SUB_X1_STAYS>(x1_tiles_, x1_[x1_at], count);
    load<mode == SUB_X2_STAYS>(x2_tiles_, x2_[x2_at], count);
  }

  template <bool stays>
  __aicore__ static void load(TQue<TPosition::VECIN, 2>& tiles, const GlobalTensor<T>& from, uint32_t count) {
    const LocalTensor<T> tile = tiles.AllocTensor<T>();
    if constexpr (stays) {
      Duplicate(tile, from.GetValue(0), count);
    } else {
      DataCopyPad(tile, from, one_run(count), {});
    }
    tiles.EnQue(tile);
  }

  __aicore__ void subtract(uint32_t count) {
    LocalTensor<T> x1 = x1_tiles_.DeQue<T>();
    LocalTensor<T> x2 = x2_tiles_.DeQue<T>();
    const LocalTensor<T> y = y_tiles_.AllocTensor<T>();
    PipeBarrier<PIPE_V>();
    if constexpr (kWidens) {
      const LocalTensor<float> a = floats_.Get<float>();
      const LocalTensor<float> b = a[tiling_.tile_elements];
      Cast(a, x1, RoundMode::CAST_NONE, count);
      Cast(b, x2, RoundMode::CAST_NONE, count);
      PipeBarrier<PIPE_V>();
      Sub(a, a, b, count);
      PipeBarrier<PIPE_V>();
      Cast(y, a, RoundMode::CAST_RINT, count);
    } else {
      Sub(y, x1, x2, count);
    }
    y_tiles_.EnQue(y);
    x1_tiles_.FreeTensor(x1);
    x2_tiles_.FreeTensor(x2);
  }

  __aicore__ void copy_out(uint64_t at, uint32_t count) {
    LocalTensor<T> y = y_tiles_.DeQue<T>();
    DataCopyPad(y_[at], y, one_run(count));
    y_tiles_.FreeTensor(y);
  }

  const SubTiling& tiling_;
  TPipe pipe_;
  GlobalTensor<T> x1_, x2_, y_;
  TQue<TPosition::VECIN, 2> x1_tiles_, x2_tiles_;
  TQue<TPosition::VECOUT, 2> y_tiles_;
  TBuf<TPosition::VECCALC> floats_;
};

template <uint32_t mode>
__global__ __aicore__ void sub(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(SubTiling);
  GET_TILING_DATA(tiling_data, tiling);
  SubKernel<DTYPE_X1, mode>(x1, x2, y, tiling_data).run();
}
