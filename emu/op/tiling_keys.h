#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace ascemu::op {

struct TilingKeys {
  std::set<uint64_t> keys;
  // Expressions whose value the text does not tell.
  std::set<std::string> unknown;
};

// The keys that a kernel's file compares with, by its text and that of the headers beside it.
TilingKeys keys_tested_in(const std::filesystem::path& file);

}  // namespace ascemu::op
