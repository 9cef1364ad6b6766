#include "emu/op/request.h"

#include <algorithm>

namespace ascemu::op {

std::vector<std::string> values_named(const std::vector<Named>& given, std::string_view name) {
  std::vector<std::string> values;
  for (const Named& each : given) {
    if (each.name == name) values.push_back(each.value);
  }
  return values;
}

void check_names(const std::vector<Named>& given, std::string_view option, const std::vector<std::string>& known) {
  for (const Named& each : given) {
    if (std::ranges::count(known, each.name) != 0) continue;
    if (known.empty()) refuse("{} {}: there is none to give", option, each.name);
    refuse("{} {}: the name must be one of {}", option, each.name, fmt::join(known, ", "));
  }
}

}  // namespace ascemu::op
