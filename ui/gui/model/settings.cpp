#include "ui/gui/model/settings.h"

#include <fstream>
#include <iomanip>
#include <sstream>

#include "emu/base/files.h"

namespace ascemu::gui {
namespace {

constexpr size_t kMostRecent = 8;

// Calls visit(name, value, least, most) for each number.
template <class Self, class Visit>
void for_each_setting(Self& self, Visit&& visit) {
  visit("dark", self.dark, false, true);
  visit("zoom", self.zoom, kLeastZoom, kMostZoom);
  visit("width", self.width, kLeastWidth, kMostPixels);
  visit("height", self.height, kLeastHeight, kMostPixels);
  visit("side", self.splits.side, 0, 1);
  visit("timeline", self.splits.timeline, 0, 1);
  visit("source", self.splits.source, 0, 1);
  visit("findings", self.splits.findings, 0, 1);
}

}  // namespace

std::filesystem::path Settings::usual_file() {
  const char* config = std::getenv("XDG_CONFIG_HOME");
  const char* home = std::getenv("HOME");
  if (config != nullptr && *config != '\0') return std::filesystem::path(config) / "ascemu/gui.conf";
  return home != nullptr ? std::filesystem::path(home) / ".config/ascemu/gui.conf" : "";
}

Settings Settings::read(const std::filesystem::path& file) {
  Settings settings;
  std::ifstream text(file);
  for (std::string key, word; text >> key >> std::quoted(word);) {
    if (key == "recent" && settings.recent.size() < kMostRecent) settings.recent.push_back(word);
    for_each_setting(settings, [&](const char* name, auto& value, auto least, auto most) {
      auto number = value;
      if (key == name && std::istringstream(word) >> number && number >= least && number <= most) value = number;
    });
  }
  return settings;
}

void Settings::write(const std::filesystem::path& file) const {
  std::ostringstream text;
  for_each_setting(*this, [&](const char* name, auto value, auto, auto) { text << name << ' ' << value << '\n'; });
  for (const std::string& trace : recent) text << "recent " << std::quoted(trace) << '\n';
  std::filesystem::create_directories(file.parent_path());
  replace_file(file, text.str());
}

void Settings::remember(const std::string& trace) {
  const std::string path = std::filesystem::absolute(trace).lexically_normal();
  std::erase_if(recent, [&path](const std::string& it) {
    std::error_code ignored;
    return it == path || !std::filesystem::exists(it, ignored);
  });
  recent.insert(recent.begin(), path);
  recent.resize(std::min(recent.size(), kMostRecent));
}

}  // namespace ascemu::gui
