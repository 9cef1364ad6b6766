#pragma once

#include "emu/compile/plugin/unit.h"

namespace ascemu::plugin {

bool is_host_pass();

// Replaces each kernel by a stub that packs its arguments, and lets device functions go.
void keep_host_code(Unit& unit);
// Once unused code is gone: a kernel that is called like a function would never run.
void refuse_plain_kernel_calls(llvm::Module& module);

// Gives each variable in on-chip memory its offset.
void place_arrays(Unit& unit, CoreKind kind);
// Puts each kernel behind a DeviceCode record, renames what other files may use, and lets everything else go.
void keep_device_code(Unit& unit, CoreKind kind);
// Once unused code is gone: gives each block its own thread-local variables, and each call its own source line.
void adapt_to_cores(llvm::Module& module);

// Once unused code is gone: as with the vendor's compiler, another chip's intrinsic is an error only where it is used.
void refuse_lacking_intrinsics(llvm::Module& module);

// Replaces each call of ascemu_loop_index.
void supply_loop_indices(llvm::Module& module);

// Sends the accesses that may be to emulated memory through the ascemu_raw_* hooks.
void route_raw_accesses(llvm::Module& module);

// Has the kernel begin by telling the emulator what only the compiler knows about it.
void note_build_facts(llvm::Function& kernel, const Marks& marks);
// Once accesses are routed: answers each ascemu_origin_of, keeps integer divisions from trapping, and reports local
// variables that no card's stack could hold.
void add_guards(llvm::Module& module);

// Last of all, so that it changes nothing else.
void count_lines(llvm::Module& module);

}  // namespace ascemu::plugin
