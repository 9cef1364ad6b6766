#pragma once

#include "isa/kernel/system/system.h"
#include "isa/kernel/vector/mask.h"

// The statements of the card's assembly language that emu/compile/card_assembly.h turns into calls.

namespace ascemu::shim {

template <class T>
inline void move_from_sys_cnt(T& count) {
  count = get_sys_cnt();
}

// Kernels give it to `preload`. There is no card's code for it to point into.
template <class T>
inline void move_from_pc(T& address) {
  address = 0;
}

template <int kHalf>
inline void move_mask(uint64_t bits) {
  set_mask_bits(kHalf == 1 ? bits : get_register(Register::MaskHigh),
                kHalf == 0 ? bits : get_register(Register::MaskLow));
}

}  // namespace ascemu::shim
