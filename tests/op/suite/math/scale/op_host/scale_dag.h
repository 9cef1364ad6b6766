#pragma once

#include <cstdint>

// Libraries of kernel templates give host code a stand-in such as this.
namespace Ops::Base {
struct half {
  uint16_t bits;
};
}  // namespace Ops::Base
