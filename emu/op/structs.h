#pragma once

#include <map>

#include "emu/op/numbers.h"
#include "isa/host/layout.h"

// Tiling structs: printing them, filling them from JSON, and declaring a host's for its kernel.

namespace ascemu::op {

struct Field {
  std::string name;
  std::string type_name;
  host::FieldType type;
  // From the start of the outermost struct. In an array of structs, the members are the first element's.
  size_t offset = 0;
  std::vector<Field> members;
};

// The struct as a nameless field.
Field layout_of(const host::Reflection& reflection);

// One line for each field, such as "  rows = 8" and "  cube.M = 128".
std::string fields_text(const Field& layout, std::string_view bytes);
// The same for a struct that we do not know: its 32-bit words.
std::string words_text(std::string_view bytes);
// Every field must be given, except that an array may be cut short. `label` names the argument in messages.
std::string struct_from_json(const Field& layout, std::string_view json, const std::string& label);

// Plain structs, on one line, with the fields of those that BEGIN_TILING_DATA_DEF made.
std::string declarations_of(const std::map<std::string, host::Reflection>& tiling_structs);

}  // namespace ascemu::op
