#pragma once

#include <type_traits>

namespace ascemu::shim {

// An intrinsic's operand that chooses a mode. The vendor's compiler also takes a scoped enumerator of the caller's
// there.
template <class Integer>
struct ModeField {
  template <class T, class = std::enable_if_t<std::is_enum_v<T> || std::is_convertible_v<T, Integer>>>
  constexpr ModeField(T choice) : value(static_cast<Integer>(choice)) {}

  Integer value;
};

}  // namespace ascemu::shim
