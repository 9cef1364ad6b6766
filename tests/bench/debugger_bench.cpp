#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <random>
#include <thread>

#include "tests/bench/bench.h"

#include "ui/gui/window.h"

namespace ascemu::bench {
namespace {

constexpr int kZooms = 26;

// Of the processor: a frame is so short that any other program would show in its wall time.
double seconds_of(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

std::string record_small(const std::string& program, const std::string& instructions) {
  const std::string trace = workspace() / (instructions + ".atrace");
  output_of_success({program, "8", instructions}, {"ASCEMU_OPTIONS=--record " + instructions + ".atrace"});
  return trace;
}

// The median time to make a frame at each zoom, from 16 cycles across upwards by doubling until all is in view.
std::vector<double> frame_seconds(const std::string& trace) {
  gui::App app({.width = 1920, .height = 1080}, {});
  gui::Window window(app, {.headless = true});
  app.open(trace, [](gui::Workbench& bench) { bench.session.go_to(bench.session.catalog().entries.size() / 2); });
  while (!app.loading()->ready()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  window.settle();
  for (int i = 0; i < kZooms; ++i) app.press({SDLK_w});
  std::vector<double> medians;
  for (int zoom = 0; zoom < kZooms; ++zoom, app.press({SDLK_s})) {
    std::vector<double> frames(41);
    for (double& frame : frames) frame = seconds_of([&] { window.build_frame(); });
    std::ranges::sort(frames);
    medians.push_back(frames[frames.size() / 2]);
  }
  return medians;
}

void compare_frames(const std::string& short_trace, const std::string& long_trace) {
  const std::vector<double> few = frame_seconds(short_trace);
  const std::vector<double> many = frame_seconds(long_trace);
  int worst = 0;
  for (int zoom = 0; zoom < kZooms; ++zoom) worst = many[zoom] / few[zoom] > many[worst] / few[worst] ? zoom : worst;
  compare(fmt::format("debugger: a frame at 1920x1080, at the worst of {} zooms ({} cycles across)", kZooms,
                      int64_t{16} << worst),
          {{"5 thousand instructions", [&] { return few[worst]; }},
           {"5 million instructions", [&] { return many[worst]; }, 2}});
}

void compare_seeks(const std::string& path) {
  debug::Debugger debugger(path);
  const auto slowest_seek = [&] {
    std::mt19937 random(1);
    double slowest = 0;
    for (int i = 0; i < 30; ++i) {
      slowest = std::max(slowest, seconds_of([&] { debugger.move_to(random() % debugger.catalog().entries.size()); }));
    }
    return slowest;
  };
  compare("debugger: 5 million instructions",
          {{"a full replay, unchecked", [&] { return seconds_of([&] { Player(debugger.trace()).play(); }); }},
           {"the slowest of 30 random seeks", slowest_seek, 0.02}});
}

const Registration kDebugger("debugger", [] {
  const std::string program = compile_kernel_program("small");
  const std::string long_trace = record_small(program, "5000000");
  compare_frames(record_small(program, "5000"), long_trace);
  compare_seeks(long_trace);
});

}  // namespace
}  // namespace ascemu::bench
