#include <fmt/core.h>

#include <cxxopts.hpp>
#include <thread>

#include "emu/analysis/debug/names.h"
#include "emu/base/exit_status.h"
#include "emu/base/file_kind.h"
#include "emu/trace/chunk_file.h"
#include "ui/gui/window.h"

namespace ascemu::gui {
namespace {

constexpr const char* kEpilogue = R"(
F1 in the window lists its keys. Ctrl+R runs COMMAND, which should record TRACE anew, and opens that at the same place.

Examples:
  ascemu run add.asc --gui
  ascemu gui add.atrace --show z --compare golden.npy
  ascemu gui add.atrace --at add.asc:31 --panel pipes --screenshot pipes.png
)";

cxxopts::Options declare_options() {
  cxxopts::Options options("ascemu gui", "Open a trace in the debugger, and step through it forwards and backwards.\n");
  options.custom_help("[TRACE] [OPTIONS] [-- COMMAND]").set_width(120);
  const auto word = [] { return cxxopts::value<std::string>(); };
  cxxopts::OptionAdder add = options.add_options();
  add("launch", "Start in this launch, counted from 0", cxxopts::value<uint32_t>(), "N");
  add("at", "Start at this instruction: aiv0:12, FILE:LINE, start or end", word(), "WHERE");
  add("show", "Show this buffer or element: z, z[17] or UB+0x400", word(), "ADDRESS");
  add("compare", "Compare that buffer, or the launch's output, with a file", word(), "FILE.npy");
  add("view", "Of the buffer: values, hex or heat", cxxopts::value<std::string>()->default_value("values"), "NAME");
  add("panel", "Bring these panels to the front, such as pipes,registers", cxxopts::value<std::vector<std::string>>(),
      "LIST");
  add("fill", "Let one fill the window: timeline, source, or the group of buffers, findings or instruction", word(),
      "NAME");
  add("screenshot", "Draw the window into a file and exit; needs no display", word(), "FILE.png");
  add("size", "Of the window, in pixels", word(), "WIDTHxHEIGHT");
  add("theme", "dark or light", word(), "NAME");
  add("scale", "Of text and controls (default: the display's)", cxxopts::value<float>(), "X");
  add("memory-limit", "Refuse a trace that needs more (default: half of this computer's)", cxxopts::value<uint32_t>(),
      "MIB");
  add("h,help", "Show this text");
  return options;
}

std::string option(const cxxopts::ParseResult& parsed, const char* name) {
  return parsed.count(name) != 0 ? parsed[name].as<std::string>() : "";
}

void apply_appearance(const cxxopts::ParseResult& parsed, Settings& settings, WindowOptions& window) {
  if (const std::string size = option(parsed, "size"); !size.empty()) {
    char extra = 0;
    if (std::sscanf(size.c_str(), "%5dx%5d%c", &settings.width, &settings.height, &extra) != 2 ||
        settings.width < kLeastWidth || settings.height < kLeastHeight ||
        std::max(settings.width, settings.height) > kMostPixels) {
      throw std::invalid_argument(
          fmt::format("--size must be from {0}x{1} to {2}x{2}, not {3}", kLeastWidth, kLeastHeight, kMostPixels, size));
    }
  }
  if (const std::string theme = option(parsed, "theme"); !theme.empty()) {
    if (theme != "dark" && theme != "light") throw std::invalid_argument("--theme must be dark or light, not " + theme);
    settings.dark = theme == "dark";
  }
  if (parsed.count("scale") == 0) return;
  window.scale = parsed["scale"].as<float>();
  if (!(window.scale >= 0.5F && window.scale <= 4)) throw std::invalid_argument("--scale must be from 0.5 to 4");
}

std::vector<Tab> panels_of(const cxxopts::ParseResult& parsed) {
  std::vector<Tab> tabs;
  if (parsed.count("panel") == 0) return tabs;
  for (const std::string& name : parsed["panel"].as<std::vector<std::string>>())
    tabs.push_back(debug::parse_enumerator<Tab>("--panel", name));
  return tabs;
}

// What goes wrong is left in the session's notice.
void go_to_start(const cxxopts::ParseResult& parsed, Session& session) {
  const std::string at = option(parsed, "at");
  const bool went = (at.empty() && parsed.count("launch") == 0) || session.attempt([&] {
    const debug::Launch& launch = parsed.count("launch") != 0
                                      ? debug::parse_launch(session.catalog(), parsed["launch"].as<uint32_t>())
                                      : session.debugger().launch();
    session.go_to_named(launch, at.empty() ? "end" : at);
  });
  if (!went || (parsed.count("show") != 0 && !session.open_address(option(parsed, "show")))) return;
  if (parsed.count("compare") == 0) return;
  if (at.empty()) session.go_to(session.debugger().launch().end - 1);
  if (parsed.count("show") == 0) session.show_output();
  session.compare_with(option(parsed, "compare"));
}

void take_screenshot(App& app, Window& window, const std::string& file) {
  while (app.loading() != nullptr && !app.loading()->ready()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  window.settle();
  window.save_png(file);
  if (!app.failure().empty()) throw std::runtime_error(app.failure());
  if (app.workbench() != nullptr && app.workbench()->session.notice.is_error)
    throw std::runtime_error(app.workbench()->session.notice.text);
}

int run_gui(int count, char** words) {
  cxxopts::Options options = declare_options();
  // With no trace before it, `--` only ends the options.
  char** const end = words + count;
  char** dashes = std::find(words, end, std::string_view("--"));
  if (options.parse(static_cast<int>(dashes - words), words).unmatched().empty()) dashes = end;
  const cxxopts::ParseResult parsed = options.parse(static_cast<int>(dashes - words), words);
  if (parsed.count("help") != 0) {
    fmt::print("{}{}", options.help(), kEpilogue);
    return kExitClean;
  }
  if (parsed.unmatched().size() > 1) throw std::invalid_argument("gui takes one trace");
  const std::string picture = option(parsed, "screenshot");
  WindowOptions window_options{.headless = parsed.count("screenshot") != 0};
  check_replaceable("--screenshot", picture, FileKind::Png);
  // A screenshot looks the same for everyone.
  const std::filesystem::path settings_file = window_options.headless ? "" : Settings::usual_file();
  Settings settings = Settings::read(settings_file);
  apply_appearance(parsed, settings, window_options);
  const std::vector<Tab> panels = panels_of(parsed);
  const auto style = debug::parse_enumerator<CellStyle>("--view", parsed["view"].as<std::string>());
  std::optional<Area> filling;
  if (parsed.count("fill") != 0) filling = debug::parse_enumerator<Area>("--fill", option(parsed, "fill"));
  PlayOptions play;
  if (parsed.count("memory-limit") != 0) play.memory_limit = int64_t{parsed["memory-limit"].as<uint32_t>()} << 20;

  App app(settings, play);
  Window window(app, window_options);
  if (!parsed.unmatched().empty()) {
    if (dashes != end) app.set_rerun(parsed.unmatched().front(), {dashes + 1, end});
    app.open(parsed.unmatched().front(), [&](Workbench& bench) {
      go_to_start(parsed, bench.session);
      bench.buffers.style = style;
      bench.session.filling = filling;
      for (const Tab tab : panels) bench.session.show(tab);
    });
  }
  if (window_options.headless) {
    take_screenshot(app, window, picture);
    return kExitClean;
  }
  window.run();
  try {
    if (!settings_file.empty()) app.settings.write(settings_file);
  } catch (const std::system_error& error) {
    fmt::print(stderr, "ascemu: warning: the layout is not remembered: {}\n", error.what());
  }
  return app.failure().empty() || app.workbench() != nullptr ? kExitClean : kExitBadInput;
}

}  // namespace
}  // namespace ascemu::gui

int main(int count, char** words) {
  try {
    return ascemu::gui::run_gui(count, words);
  } catch (const std::exception& error) {
    fmt::print(stderr, "ascemu: error: {}\n", error.what());
    return ascemu::kExitBadInput;
  }
}
