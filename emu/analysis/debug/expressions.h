#pragma once

#include <string_view>

#include "emu/analysis/debug/variables.h"

namespace ascemu::debug {

// C++ as far as names, `.`, `->`, `[]`, `*`, numbers, arithmetic, bits, comparisons and logic go. `Function::name`
// looks in that function's frame. Throws std::invalid_argument, with a message for the user.
Variable evaluate(const Variables& variables, size_t frame, std::string_view text);
// Nothing where that would throw.
std::optional<Variable> try_evaluate(const Variables& variables, size_t frame, std::string_view text);
// In the innermost frame in which it can be. Throws as the innermost does.
Variable evaluate_anywhere(const Variables& variables, std::string_view text);
// Whether the value is other than 0.
bool condition_holds(const Variables& variables, size_t frame, std::string_view text);
// Throws if it is no expression, whatever its names may mean.
void check_syntax(const Variables& variables, std::string_view text);

// `tiling.rows` for any letter of `rows` in a line of source; empty if the letter is in no name.
std::string_view name_around(std::string_view line, size_t letter);
bool is_name_letter(char letter);

}  // namespace ascemu::debug
