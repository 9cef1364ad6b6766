#pragma once

#include <cstddef>

namespace ascemu::test {

// Calls `body` from a call stack that only this number has, so that what it issues gets a site of its own.
template <class Body>
[[gnu::noinline]] void at_site(size_t number, const Body& body) {
  if (number == 0) return body();
  if (number % 2 == 0) return at_site(number / 2, body);
  at_site((number - 1) / 2, body);
}

}  // namespace ascemu::test
