#pragma once

#include <map>
#include <string>

#include "isa/model/chip/chip.h"

namespace ascemu::test {

struct ApiName {
  // The section of the page, named after a folder of isa.
  std::string family;
  // Empty if every chip refuses it.
  EnumSet<Arch> chips;
};

// By name, without `AscendC::`. A member is `Class::name`.
using ApiNames = std::map<std::string, ApiName>;

// The functions that the public headers declare, as Clang sees them in each chip's device pass.
ApiNames read_api_names();

}  // namespace ascemu::test
