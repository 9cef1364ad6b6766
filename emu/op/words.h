#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// For reading what the user wrote.

namespace ascemu::op {

// A wrong call or bad input, with a message for the user.
template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> format, Values&&... values) {
  throw std::invalid_argument(fmt::format(format, std::forward<Values>(values)...));
}

std::vector<std::string> split(std::string_view text, std::string_view separators);

}  // namespace ascemu::op
