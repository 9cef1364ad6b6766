#pragma once

#include "isa/kernel/arrays.h"
#include "isa/kernel/dtypes.h"
#include "isa/kernel/keywords.h"
#include "isa/kernel/state.h"
#include "isa/kernel/target.h"
#include "isa/model/gm_origin.h"
#include "isa/model/insn/diagnose.h"
#include "isa/model/insn/issue.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/origin.h"
#include "isa/model/insn/sync.h"

// The steps that API functions of every family lower to.

namespace ascemu::shim {

inline int64_t gm_offset_of(uintptr_t address) { return static_cast<int64_t>(address - ascemu_gm_base); }

// See gm_origin.h.
[[gnu::always_inline]] inline uint32_t origin_granule(const volatile void* pointer) {
  const auto offset = static_cast<uint64_t>(gm_offset_of(ascemu_origin_of(pointer)));
  return offset < kGmWindowBytes ? offset / kGmGranuleBytes : 0;
}

[[gnu::always_inline]] inline Ref gm_ref(const volatile void* pointer) {
  Ref at = raw_ref(Space::GM, gm_offset_of(reinterpret_cast<uintptr_t>(pointer)));
  at.buffer_begin = origin_granule(pointer);
  return at;
}

// For a call that does nothing here, because it is for the other kind of core.
inline void leave_to_other_core() {
  if (!kOnDevice || kTarget.unified()) return;
  const BlockState& block = this_block();
  if ((kOnCube ? block.vector_ratio : block.cube_ratio) == 0) issue(KernelNote{{}, KernelFact::NeedsOtherCore});
}

inline Ref local_ref(Space space, const volatile void* pointer) {
  const Ref at = raw_ref(space, reinterpret_cast<intptr_t>(pointer));
  return this_block().arrays == nullptr ? at : within_array(at);
}

template <class T>
inline T load(const Ref& at, bool bypass_cache = false) {
  return from_bits<T>(load_scalar({{at, sizeof(T), bypass_cache}}));
}

template <class T>
inline void store(const Ref& at, const T& value, bool bypass_cache = false) {
  issue(ScalarStore{{at, sizeof(T), bypass_cache}, to_bits(value)});
}

}  // namespace ascemu::shim
