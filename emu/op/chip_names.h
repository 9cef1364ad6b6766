#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "isa/model/chip/chip.h"

// How repositories spell the names of operators and chips.

namespace ascemu::op {

// "AddV2" and "add_v2" are the same name.
std::string folded(std::string name);
// Such as "ascend910b" or "arch22".
bool is_chip_name(const std::string& word);
bool names_generation(const std::string& name, const Generation& generation);
// The chips that a path names, in a folder or at the end of the file's name.
std::vector<std::string> chips_named_by(const std::filesystem::path& relative);

}  // namespace ascemu::op
