#pragma once

#include <string>
#include <vector>

#include "isa/model/enum.h"

namespace ascemu::gui {

ASCEMU_ENUM(Syntax, Plain, Keyword, Call, Literal, Comment)

// From `begin` to the next one's.
struct SyntaxRun {
  uint32_t begin = 0;
  Syntax syntax = Syntax::Plain;
};

// For each line.
std::vector<std::vector<SyntaxRun>> colour_source(const std::vector<std::string>& lines);

}  // namespace ascemu::gui
