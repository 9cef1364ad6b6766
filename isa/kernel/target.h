#pragma once

#include "isa/model/chip/chip.h"

// Which pass this is. The host pass declares the whole API, and its device code is never run.

#if !defined(ASCEMU_ARCH) && defined(__NPU_ARCH__)
#define ASCEMU_ARCH __NPU_ARCH__
#elif !defined(ASCEMU_ARCH)
#define ASCEMU_ARCH 2201
#endif

// These mark an API that some chips lack. Using it in a device pass for such a chip is an error that names the others.
#define ASCEMU_ELSEWHERE(chips) \
  __attribute__((unavailable("it exists only on " chips "; choose one with --soc or --npu-arch")))
#if defined(__NPU_ARCH__) && __NPU_ARCH__ != 3510
#define ASCEMU_ONLY_3510 ASCEMU_ELSEWHERE("dav-3510 (950PR)")
#else
#define ASCEMU_ONLY_3510
#endif
#if defined(__NPU_ARCH__) && __NPU_ARCH__ != 2002
#define ASCEMU_ONLY_2002 ASCEMU_ELSEWHERE("dav-2002 (310P3)")
#else
#define ASCEMU_ONLY_2002
#endif
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2002
#define ASCEMU_NOT_2002 ASCEMU_ELSEWHERE("dav-2201 (910B) and dav-3510 (950PR)")
#else
#define ASCEMU_NOT_2002
#endif

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2201
#define ASCEMU_NOT_2201 ASCEMU_ELSEWHERE("dav-3510 (950PR) and dav-2002 (310P3)")
#else
#define ASCEMU_NOT_2201
#endif

// For intrinsics, which the vendor's compiler declares on every chip. Only a use in code that a kernel can reach is an
// error.
#define ASCEMU_LACKING(why) __attribute__((annotate("ascemu.lacking." why)))
#if defined(__NPU_ARCH__) && __NPU_ARCH__ != 3510
#define ASCEMU_INTRINSIC_3510 ASCEMU_LACKING("it exists only on dav-3510 (950PR); choose one with --soc or --npu-arch")
#else
#define ASCEMU_INTRINSIC_3510
#endif

#ifndef ASCEMU_AUTO_SYNC
#define ASCEMU_AUTO_SYNC 1
#endif

namespace ascemu::shim {

// Whether the core of this pass has a cube, and a vector unit. On dav-2002 it has both.
#if defined(__DAV_CUBE__) || defined(__DAV_M200__)
constexpr bool kOnCube = true;
#else
constexpr bool kOnCube = false;
#endif

#if defined(__DAV_VEC__) || defined(__DAV_M200__)
constexpr bool kOnVector = true;
#else
constexpr bool kOnVector = false;
#endif

constexpr bool kOnDevice = kOnCube || kOnVector;
// An AIC, on which vector calls do nothing.
constexpr bool kNoVector = kOnCube && !kOnVector;
constexpr CoreKind kCoreKind = kOnCube ? CoreKind::AIC : CoreKind::AIV;
constexpr bool kAutoSync = ASCEMU_AUTO_SYNC != 0;
static constexpr const Generation& kTarget = *generation_numbered(ASCEMU_ARCH);
constexpr bool kIs2201 = kTarget.arch == Arch::Dav2201;
constexpr bool kIs3510 = kTarget.arch == Arch::Dav3510;
constexpr bool kIs2002 = kTarget.arch == Arch::Dav2002;

// For static_assert in a template that refuses an API: true in the host pass, false in device passes.
template <class...>
constexpr bool kHostOnly = !kOnDevice;

}  // namespace ascemu::shim
