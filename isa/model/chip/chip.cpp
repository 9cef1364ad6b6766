#include "isa/model/chip/chip.h"

#include <strings.h>

#include <sstream>
#include <string>
#include <string_view>

namespace ascemu {

const Chip* find_chip(const char* name) {
  constexpr std::string_view kBrand = "Ascend";
  if (strncasecmp(name, kBrand.data(), kBrand.size()) == 0) name += kBrand.size();
  for (const Chip& chip : kChips) {
    std::istringstream names(std::string(chip.name) + " " + chip.aliases);
    for (std::string candidate; names >> candidate;) {
      if (strcasecmp(candidate.c_str(), name) == 0) return &chip;
    }
  }
  return nullptr;
}

const Chip* default_chip_of(const char* generation) {
  for (const Chip& chip : kChips) {
    if (strcasecmp(chip.generation.name, generation) == 0) return &chip;
  }
  return nullptr;
}

}  // namespace ascemu
