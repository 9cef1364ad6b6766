#pragma once

#include <vector>

#include "tests/api_names/declarations.h"

namespace ascemu::test {

// The names in pyasc_calls.txt.
std::vector<std::string> pyasc_calls();
// Those of `calls` that no chip supports.
std::vector<std::string> unsupported(const std::vector<std::string>& calls, const ApiNames& names);

// The text of docs/api-names.md.
std::string api_names_page(const ApiNames& names);

}  // namespace ascemu::test
