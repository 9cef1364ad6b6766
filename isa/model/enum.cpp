#include "isa/model/enum.h"

#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace ascemu {

const char* const* split_enumerators(const char* list) {
  struct Split {
    std::string text;
    std::vector<const char*> names;
  };
  // Never destroyed: findings are still printed while the process exits.
  static auto& cache = *new std::map<std::string, Split>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  Split& split = cache[list];
  if (split.names.empty()) {
    split.text = list;
    char* rest = nullptr;
    for (char* name = strtok_r(split.text.data(), ", ", &rest); name != nullptr;
         name = strtok_r(nullptr, ", ", &rest)) {
      split.names.push_back(name);
    }
  }
  return split.names.data();
}

}  // namespace ascemu
