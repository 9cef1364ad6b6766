#pragma once

#include "isa/chip/chip.h"

// Which pass this is. The host pass declares the whole API, and its device code is never run.

#ifndef ASCEMU_AUTO_SYNC
#define ASCEMU_AUTO_SYNC 1
#endif

namespace ascemu::shim {

#ifdef __DAV_CUBE__
constexpr bool kOnCube = true;
#else
constexpr bool kOnCube = false;
#endif

#ifdef __DAV_VEC__
constexpr bool kOnVector = true;
#else
constexpr bool kOnVector = false;
#endif

constexpr bool kOnDevice = kOnCube || kOnVector;
constexpr CoreKind kCoreKind = kOnCube ? CoreKind::AIC : CoreKind::AIV;
constexpr bool kAutoSync = ASCEMU_AUTO_SYNC != 0;
static constexpr const Generation& kTarget = kDav2201;

// For static_assert in a template that refuses an API: true in the host pass, false in device passes.
template <class...>
constexpr bool kHostOnly = !kOnDevice;

}  // namespace ascemu::shim
