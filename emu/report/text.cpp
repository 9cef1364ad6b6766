#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "emu/report/present.h"

namespace ascemu {
namespace {

class FindingWriter {
 public:
  FindingWriter(const SiteTable& sites, const Sources& sources, bool colour)
      : sites_(sites), sources_(sources), colour_(colour) {}

  std::string write(const Finding& finding) {
    const Party first = finding.parties.empty() ? Party{} : finding.parties.front();
    heading(first, finding.severity,
            fmt::format("{} [{}]", painted(kBold, printable(finding.message)), public_name(finding.kind)));
    excerpt(first, first.label);
    for (size_t i = 1; i < finding.parties.size(); ++i) {
      heading(finding.parties[i], Severity::Note, printable(finding.parties[i].label));
      excerpt(finding.parties[i], "");
    }
    if (!finding.fix.empty()) text_ += fmt::format("  {} {}\n", painted(kGreen, "fix:"), printable(finding.fix));
    if (finding.count > 1) text_ += painted(kDim, fmt::format("  seen {} times", finding.count)) + "\n";
    return std::move(text_);
  }

 private:
  static constexpr const char* kBold = "1";
  static constexpr const char* kDim = "2";
  static constexpr const char* kGreen = "1;32";
  static constexpr EnumArray<Severity, const char*> kSeverityStyles{{"1;31", "1;35", "1;36"}};

  std::string painted(const char* style, const std::string& text) const {
    return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
  }

  static std::string location(const Frame& frame) {
    return fmt::format("{}:{}", printable(display_path(frame.file)), frame.line);
  }

  void heading(const Party& party, Severity severity, const std::string& text) {
    const Frame& place = sites_.stack(party.site).place();
    text_ += fmt::format("{} {} {}\n", painted(kBold, (place.line == 0 ? "ascemu" : location(place)) + ":"),
                         painted(kSeverityStyles[severity], public_name(severity) + ":"), text);
  }

  void excerpt(const Party& party, const std::string& label) {
    constexpr size_t kMostCallers = 6;
    const Stack& stack = sites_.stack(party.site);
    const Frame& place = stack.place();
    if (const std::string_view line = sources_.line(place.file, place.line); !line.empty()) {
      text_ += fmt::format("{:5} | {}\n", place.line, printable(line));
    }
    std::string context = label;
    const auto add = [&context](const std::string& part) { context += (context.empty() ? "" : ", ") + part; };
    if (party.core) add(fmt::format("on {} {}", party.core->name(), name_of(party.pipe)));
    if (const std::string api = stack.api(); !api.empty() && api != "operator()") add("in " + api);
    if (!context.empty()) text_ += "      | " + painted(kDim, printable(context)) + "\n";
    size_t callers = 0;
    for (const Frame& frame : stack.frames) {
      if (!frame.user || &frame == &place || ++callers > kMostCallers) continue;
      const std::string function = frame.function.substr(0, frame.function.find('<'));
      text_ += "      | " + painted(kDim, fmt::format("from {} at {}", printable(function), location(frame))) + "\n";
    }
  }

  const SiteTable& sites_;
  const Sources& sources_;
  bool colour_;
  std::string text_;
};

}  // namespace

std::string printable(std::string_view text) {
  std::string shown(text);
  const auto is_control = [](unsigned char letter) { return (letter < ' ' && letter != '\t') || letter == 0x7f; };
  std::replace_if(shown.begin(), shown.end(), is_control, ' ');
  return shown;
}

std::string finding_text(const Finding& finding, const SiteTable& sites, const Sources& sources, bool colour) {
  return FindingWriter(sites, sources, colour).write(finding);
}

bool errors_in_colour() { return isatty(STDERR_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr; }

}  // namespace ascemu
