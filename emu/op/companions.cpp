#include "emu/op/companions.h"

#include <algorithm>

#include "emu/op/words.h"

namespace ascemu::op {
namespace {

struct Companion {
  std::string name;
  // Lists, with spaces between. A copy that lacks the first header folder is not one.
  std::string_view header_folders;
  std::string_view source_folders;
  std::string_view header_prefixes;
};

const Companion kCompanions[] = {
    {"opbase", "pkg_inc/op_common pkg_inc include include/op_common include/op_common/op_host", "src/op_common/atvoss",
     "atvoss/ op_common/ op_kernel/load_store_utils.h"},
    {"ops-tensor", "include include/tensor_api include/tensor_api/include", "", "blaze/"},
    {"catlass", "include", "", "catlass/ tla/"}};

bool is_copy_of(const Companion& companion, const std::filesystem::path& folder) {
  std::error_code unreadable;
  return std::filesystem::is_directory(folder / split(companion.header_folders, " ")[0], unreadable);
}

}  // namespace

Companions::Companions(const std::filesystem::path& project) {
  std::vector<std::filesystem::path> places;
  for (std::filesystem::path above = project; above.has_relative_path(); above = above.parent_path()) {
    places.insert(places.end(), {above / "third_party", above.parent_path()});
  }
  std::filesystem::path stated;
  if (const char* setting = std::getenv("ASCEMU_OPBASE"); setting != nullptr && *setting != '\0') {
    if (!is_copy_of(kCompanions[0], setting)) refuse("ASCEMU_OPBASE is {}, which is not a copy of opbase", setting);
    stated = std::filesystem::canonical(setting);
    places.push_back(stated.parent_path());
  }
  for (const Companion& companion : kCompanions) {
    const auto place =
        std::ranges::find_if(places, [&](auto& in) { return is_copy_of(companion, in / companion.name); });
    roots_.push_back(place != places.end() ? *place / companion.name : "");
  }
  if (!stated.empty()) roots_[0] = stated;
}

std::vector<std::filesystem::path> Companions::existing(bool headers) const {
  std::vector<std::filesystem::path> folders;
  for (size_t i = 0; i < roots_.size(); ++i) {
    for (const std::string& name :
         split(headers ? kCompanions[i].header_folders : kCompanions[i].source_folders, " ")) {
      if (!roots_[i].empty() && std::filesystem::is_directory(roots_[i] / name)) folders.push_back(roots_[i] / name);
    }
  }
  return folders;
}

std::vector<std::filesystem::path> Companions::header_folders() const { return existing(true); }

std::vector<std::filesystem::path> Companions::source_folders() const { return existing(false); }

compile::BuildError with_missing_companion(const compile::BuildError& error) {
  const std::string text = error.what();
  const size_t end = text.find("' file not found");
  if (end == text.npos) return error;
  const std::string header = text.substr(text.rfind('\'', end - 1) + 1);
  for (const Companion& companion : kCompanions) {
    const auto begins = [&header](const std::string& prefix) { return header.starts_with(prefix); };
    if (std::ranges::none_of(split(companion.header_prefixes, " "), begins)) continue;
    return compile::BuildError(
        fmt::format("{0}ascemu: that header is part of {1}. Clone a version of https://gitcode.com/cann/{1} that has "
                    "it beside the repository{2}\n",
                    text, companion.name, &companion == kCompanions ? ", or set ASCEMU_OPBASE to its folder" : ""));
  }
  return error;
}

}  // namespace ascemu::op
