#pragma once

#include "isa/model/dtype.h"
#include "isa/model/ref.h"

// An instruction is a trivially copyable struct, called its kind, that says everything about itself except how to
// compute its result. It holds all the state that it depends on (mask, atomic mode, ...), captured at issue.
//
//   static constexpr const char* kName;      unique, and stored in traces
//   Pipe pipe() const;
//   fields(self, visit)                      visit("name", self.member) for each member: integers, bools, floats,
//                                            ASCEMU_ENUMs, arrays of those, and structs with `fields` of their own
// Optional:
//   static constexpr bool kMarker = true;    takes no time; exists for checks and views
//   const char* mnemonic() const;            when one kind serves several operations; kName otherwise
//   void check(Rules&) const;                operand limits, alignment and types, for this chip
//   void touch(Footprint&) const;            the bytes it reads and writes, exactly
//   void refine(Footprint&, const MemoryView&) const;   adds the accesses that depend on data, just before it runs
//   void flow(Flow&) const;                  which written bytes depend on which read bytes
//
// A field named "scalar" or "value" is an operand's bits. A loop may vary it, and `flow` must not depend on it.
//
// Instructions also come from trace files, so whatever `check` accepts must execute within its footprint.
// Execution is a function `execute(const InsnKind&, ExecContext&)` in emu/execute, next to
// `ASCEMU_DEFINE_KIND(InsnKind)`. A kind with inner instructions has a body instead: see emu/execute/body.h.

namespace ascemu {

class Flow;
class Footprint;
class MemoryView;
class Rules;
struct InsnKind;

inline constexpr size_t kMaxInsnBytes = 1024;

template <class Instruction>
struct KindOf {
  static const InsnKind value;
};

}  // namespace ascemu

#ifdef __clang__
// The emulator library defines `value` for each kind.
#pragma clang diagnostic ignored "-Wundefined-var-template"
#endif
