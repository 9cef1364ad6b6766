#include "emu/op/chip_names.h"

#include <algorithm>

#include "emu/op/words.h"

namespace ascemu::op {

bool is_chip_name(const std::string& word) {
  const auto numbered = [&](std::string_view prefix) {
    return word.starts_with(prefix) && std::isdigit(static_cast<unsigned char>(word[prefix.size()])) != 0;
  };
  return numbered("arch") || numbered("ascend");
}

std::vector<std::string> chips_named_by(const std::filesystem::path& relative) {
  std::vector<std::string> words = split(relative.parent_path().native(), "/");
  const std::string stem = relative.stem();
  words.push_back(stem.substr(stem.rfind('_') + 1));
  std::erase_if(words, [](const std::string& word) { return !is_chip_name(word); });
  return words;
}

std::string folded(std::string name) {
  std::erase(name, '_');
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return name;
}

bool names_generation(const std::string& name, const Generation& generation) {
  // The 910B's folder was called arch32 at first.
  if (name == "arch32") return names_generation("arch22", generation);
  if (name.starts_with("arch")) return name == fmt::format("arch{}", generation.npu_arch / 100);
  const Chip* chip = find_chip(name.c_str());
  return chip != nullptr && chip->generation.arch == generation.arch;
}

}  // namespace ascemu::op
