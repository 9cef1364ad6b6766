#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "isa/model/chip/chip.h"

namespace ascemu::op {

// An operator on a chip.
struct Subject {
  std::filesystem::path folder;
  std::string op_type;
  // Its folder defines others too.
  bool has_siblings = false;
  // Null if it names only chips that we lack.
  const Chip* chip = nullptr;

  // That of its folder, unless it shares that.
  std::string name() const;
  // Under its tests folder, in order.
  std::vector<std::filesystem::path> test_files(const std::function<bool(const std::filesystem::path&)>& wanted) const;
  // Whether no folder of a test file, nor the end of its name, is named for another chip.
  bool suits(const std::filesystem::path& file) const;
};

// Every operator at or under these paths, once for each generation that its definition names: on those of `chips` that
// belong to it or, if none is given, on its default chip. It reads the text, and compiles nothing.
std::vector<Subject> find_subjects(const std::vector<std::filesystem::path>& paths,
                                   const std::vector<const Chip*>& chips);

}  // namespace ascemu::op
