#pragma once

#include <optional>

#include "emu/data/element_type.h"
#include "emu/data/value.h"
#include "emu/op/words.h"

namespace ascemu::op {

// What a complex number is made of; any other type itself.
NpyType component_of(NpyType type);
// False for complex numbers and for types that we know only as bytes.
bool is_number(NpyType type);
inline bool is_integer(NpyType type) { return type.kind == 'i' || type.kind == 'u' || type.kind == 'b'; }

Number load_number(NpyType type, const void* from);
// Rounds to a float. Returns false if an integer type cannot hold the value.
bool store_number(NpyType type, Number value, void* to);
// The shortest text that gives the value back, or the bytes in hexadecimal.
std::string element_text(NpyType type, const void* from);

// "1.5", "0x10", "true", "inf".
std::optional<Number> parse_number(const std::string& text);
// As C++ writes one: "10UL".
std::optional<uint64_t> parse_integer_literal(const std::string& text);
// "1,2" or "[1, 2]".
std::optional<std::vector<Number>> parse_numbers(std::string_view text);

}  // namespace ascemu::op
