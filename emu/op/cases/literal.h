#pragma once

#include "emu/op/numbers.h"

namespace ascemu::op {

// A value in Python's notation, as the cells of a table of cases hold them. It is only ever read, never evaluated.
struct Literal {
  // A tuple is a list, and a bare word such as ND is text.
  enum class Kind : uint8_t { None, Bool, Integer, Real, Text, List, Dict };

  Kind kind = Kind::None;
  Number number = 0;
  std::string text;
  std::vector<Literal> items;
  // Those of a Dict, one for each item.
  std::vector<std::string> keys;

  bool is_number() const { return kind == Kind::Bool || kind == Kind::Integer || kind == Kind::Real; }
  bool is_list() const { return kind == Kind::List; }
  // As Python's json module reads it, which includes NaN and Infinity.
  std::string json() const;
};

// Blank text is None. Throws std::invalid_argument.
Literal parse_literal(std::string_view text);

// Text that parse_number turns back into the same number.
std::string number_text(Number number);

}  // namespace ascemu::op
