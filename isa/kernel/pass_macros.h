// The macros that follow from __NPU_ARCH__ and the kind of core. A file of launch stubs reads this a second time, when
// its host pass must see what the device sees.

#ifdef __NPU_ARCH__
#ifndef __NPU_DEVICE__
#define __NPU_DEVICE__ 1
#endif
#ifndef __CCE_IS_AICORE__
#define __CCE_IS_AICORE__ 1
#endif
#undef __NPU_HOST__
#undef __ASC_NPU_HOST__
#else
#define __NPU_HOST__ 1
#define __ASC_NPU_HOST__ 1
#endif

#ifdef __DAV_CUBE__
#define SPLIT_CORE_CUBE 1
#endif
#ifdef __DAV_VEC__
#define SPLIT_CORE_VEC 1
#endif

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2201
#define __CCE_AICORE__ 220
#ifdef __DAV_CUBE__
#define __DAV_C220_CUBE__ 1
#else
#define __DAV_C220_VEC__ 1
#endif
#elif defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
#define __CCE_AICORE__ 310
#define __DAV_C310__ 1
#ifdef __DAV_CUBE__
#define __DAV_C310_CUBE__ 1
#else
#define __DAV_C310_VEC__ 1
#endif
#elif defined(__NPU_ARCH__) && __NPU_ARCH__ == 2002
#define __CCE_AICORE__ 200
#endif
