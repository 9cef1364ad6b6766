#pragma once

#include "isa/kernel/simt/api.h"
#include "isa/kernel/target.h"

// The register API. Kernels for a chip without it do not pay for compiling it.

#if ASCEMU_ARCH == 3510

#include "isa/kernel/reg/intrinsics.h"
#include "isa/kernel/system/debug.h"

template <class T, class U>
inline ascemu::shim::IfRegTensor<U> asc_dump_reg(U& tensor, uint32_t label, uint32_t elements) {
  if constexpr (ascemu::shim::kPrints) ascemu::shim::print_register(&tensor, ascemu::shim::kDType<T>, label, elements);
}

template <class T, class U>
inline ascemu::shim::IfRegTensor<U> asc_dump(U& tensor, uint32_t label, uint32_t elements) {
  asc_dump_reg<T>(tensor, label, elements);
}

#else

template <auto kFunction, class... Args>
ASCEMU_ONLY_3510 void asc_vf_call(Args&&... args);

namespace AscendC {

using ::asc_vf_call;
template <auto kFunction, class... Args>
ASCEMU_ONLY_3510 void VF_CALL(Args&&... args);

namespace Reg {
template <class T>
struct ASCEMU_ONLY_3510 RegTensor{};
struct ASCEMU_ONLY_3510 MaskReg{};
struct ASCEMU_ONLY_3510 CastTrait{};
struct ASCEMU_ONLY_3510 VectorScope{};
}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC

#define __VEC_SCOPE__ if (::AscendC::Reg::VectorScope(); true)

#endif
