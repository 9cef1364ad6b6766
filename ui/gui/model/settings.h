#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ascemu::gui {

// Where the splitters are, as shares of what they divide.
struct Splits {
  float side = 0.745F;
  float timeline = 0.445F;
  float source = 0.5F;
  float findings = 0.445F;
};

// What is remembered between runs.
struct Settings {
  bool dark = true;
  // On top of the display's own scale.
  float zoom = 1;
  int width = 1440;
  int height = 860;
  Splits splits;
  // The latest first.
  std::vector<std::string> recent;

  // Under $XDG_CONFIG_HOME or ~/.config.
  static std::filesystem::path usual_file();
  // Whatever is missing or out of range keeps its default.
  static Settings read(const std::filesystem::path& file);
  // Throws std::system_error.
  void write(const std::filesystem::path& file) const;

  void remember(const std::string& trace);
};

inline constexpr float kLeastZoom = 0.7F;
inline constexpr float kMostZoom = 2.5F;
inline constexpr int kLeastWidth = 1000;
inline constexpr int kLeastHeight = 560;
inline constexpr int kMostPixels = 8192;

}  // namespace ascemu::gui
