// The calls that emu/compile/plugin/guards.cpp puts into device code.

#include <cinttypes>

#include "emu/issue/runner.h"
#include "emu/machine/bounds.h"
#include "isa/model/insn/diagnose.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/origin.h"

using ascemu::FindingKind;

uintptr_t ascemu_origin_of(const volatile void* pointer) noexcept { return reinterpret_cast<uintptr_t>(pointer); }

extern "C" {

void ascemu_note_kernel(uint64_t fact, uint64_t value) {
  ascemu::issue(ascemu::KernelNote{{}, static_cast<ascemu::KernelFact>(fact), value});
}

// An access that lands in no allocation is reported when it is issued.
void ascemu_check_origin(uint64_t origin, uint64_t address) {
  using namespace ascemu;
  const Machine& machine = Runner::running().core().machine();
  const auto offset = static_cast<int64_t>(address - ascemu_gm_base);
  const GlobalMemory::Allocation* own = machine.gm().live_at(static_cast<int64_t>(origin - ascemu_gm_base));
  const GlobalMemory::Allocation* victim = machine.gm().live_at(offset);
  if (own == nullptr || victim == nullptr || victim == own || offset >= victim->end()) return;
  shim::report_error(FindingKind::OutOfBounds, "check the index",
                     "the address is at offset %" PRId64 " of %s, which has %" PRId64 " bytes, and lands in %s",
                     offset - own->offset, name_allocation(*own, machine.launch()).c_str(), own->bytes,
                     name_allocation(*victim, machine.launch(), "another allocation").c_str());
}

void ascemu_divides_by_zero() {
  ascemu::shim::warn(FindingKind::BadOperand, "test the divisor first",
                     "an integer is divided by zero; the result is unspecified, and has all bits set here");
}

void ascemu_uses_division_by_zero() {
  ascemu::shim::report_error(FindingKind::BadOperand, "test the divisor first",
                             "the result of an integer division by zero is used here");
}

void ascemu_overflows_stack(uint64_t bytes) {
  ascemu::shim::report_error(FindingKind::OutOfBounds, "move the array into UB or GM",
                             "a local variable takes %" PRIu64 " bytes, and a card's whole stack has %u", bytes,
                             ascemu::kCardStackBytes);
}
}
