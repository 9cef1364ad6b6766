extern "C" __global__ __vector__ void put_one(GM_ADDR out) { *reinterpret_cast<__gm__ float*>(out) = 1; }

#if __CCE_AICORE__ >= 220
extern "C" __global__ __vector__ void put_two(GM_ADDR out) { *reinterpret_cast<__gm__ float*>(out) = 2; }
#endif

void launch_put_one(void* out) { put_one<<<1, nullptr, nullptr>>>(out); }
