#pragma once

#include <string>

#include "emu/compile/source_text.h"

namespace ascemu::compile {

// The text with the same lines, in which each asm statement that moves one of the card's special registers is a call of
// isa/kernel/system/assembly.h.
std::string with_card_assembly_lowered(const SourceText& file);

}  // namespace ascemu::compile
