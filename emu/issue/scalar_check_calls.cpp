// The calls that emu/compile/plugin/scalar_checks.h puts into device code.

#include <cinttypes>

#include "isa/model/insn/diagnose.h"

extern "C" {

void ascemu_integer_is_cut(uint64_t value, uint64_t bits) {
  ascemu::shim::warn(ascemu::FindingKind::BadOperand, "use a wider type or field, or split the work into several calls",
                     "%" PRIu64 " is cut to %" PRIu64 " bits and becomes %" PRIu64
                     ", on its way into an offset, a count or a stride",
                     value, bits, value & ((uint64_t{1} << bits) - 1));
}

// `bits` leaves out a sign.
void ascemu_integer_wraps(uint64_t product, uint64_t bits) {
  ascemu::shim::warn(ascemu::FindingKind::BadOperand, "convert one factor to 64 bits before multiplying",
                     "the product %" PRIu64 " wraps round in %s, on its way into an offset or a stride", product,
                     bits == 32 ? "uint32_t" : "int32_t");
}

void ascemu_uses_unset(uint64_t is_member) {
  ascemu::shim::warn(ascemu::FindingKind::Uninitialized, "give it a value where it is declared",
                     "a %s that was never set is used here; it counts as 0, but on a card it can hold anything",
                     is_member != 0 ? "member" : "variable");
}
}
