#pragma once

#include <string_view>

namespace ascemu::compile {

// For an option that only the vendor's compiler has, with or without -mllvm before it: true if the emulated kernel is
// the same whether or not it is given. False for any other compiler's option. Throws std::invalid_argument for one of
// the vendor's that is not modelled.
bool is_harmless_vendor_flag(std::string_view word);

}  // namespace ascemu::compile
