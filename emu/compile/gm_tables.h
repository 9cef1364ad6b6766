#pragma once

#include "emu/compile/source_text.h"

// Constant tables that a kernel declares `__gm__`, and copies from through a GlobalTensor. They are gathered in one
// section, which `ascemu op` and `ascemu launch` put in GM; isa/op/gm_tables.h is the other half.

namespace ascemu::compile {

bool declares_gm_table(const SourceText& file);
// For every file of a kernel that has one: tables go into the section, and SetGlobalBuffer gets their copies.
std::string with_gm_tables_moved(const SourceText& file);

}  // namespace ascemu::compile
