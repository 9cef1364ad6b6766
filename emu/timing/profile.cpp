#include "emu/timing/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <tuple>

#include "emu/machine/machine.h"
#include "emu/report/present.h"
#include "emu/timing/advice.h"

namespace ascemu {
namespace {

constexpr EnumArray<CoreKind, const char*> kKindLabels{{"aic", "aiv"}};
constexpr EnumArray<Pipe, const char*> kPipeJobs{{"scalar code and issue", "vector arithmetic", "matrix products",
                                                  "loads from L1", "loads from GM", "stores to GM",
                                                  "results out of L0C"}};

std::string profile_heading(const LaunchTiming& timing, uint32_t number) {
  return fmt::format(
      "ascemu: profile of launch {}, {}: an estimated {:.2f} us{}{}", number, printable(timing.launch.kernel),
      timing.estimated_us(), timing.end == LaunchEnd::Completed ? "" : " until it stopped",
      timing.has_threads ? " (uncalibrated: no measurement stands behind the time of SIMT threads)" : "");
}

std::string byte_size(int64_t bytes) {
  constexpr double kMiB = 1 << 20;
  const auto size = static_cast<double>(bytes);
  return size >= kMiB ? fmt::format("{:.1f} MiB", size / kMiB) : fmt::format("{:.1f} KiB", size / 1024);
}

class ProfileWriter {
 public:
  ProfileWriter(const LaunchTiming& timing, const SiteTable& sites, const Sources& sources)
      : timing_(timing), sites_(sites), sources_(sources) {
    for (const SiteTiming& site : timing.sites) {
      const Stack& stack = sites.stack(site.site);
      const Frame& place = stack.place();
      const double cores = timing.count(site.kind);
      LineCost& line = lines_[{place.file, place.line, site.kind, site.pipe}];
      line.work += site.work / cores;
      line.waiting += site.waiting / cores;
      line.critical += site.critical;
      for (const Frame& caller : stack.frames) {
        if (caller.user && &caller != &place)
          lines_[{caller.file, caller.line, site.kind, site.pipe}].in_callees += site.critical;
      }
    }
  }

  std::string write() {
    bottleneck();
    traffic();
    pipes();
    advice();
    top_lines("critical path, by line", &LineCost::critical);
    top_lines("critical path, by call", &LineCost::in_callees);
    top_lines("most work, mean of the cores", &LineCost::work);
    top_lines("most waiting, mean of the cores", &LineCost::waiting);
    return std::move(text_);
  }

 private:
  using LineKey = std::tuple<std::string, uint32_t, CoreKind, Pipe>;
  struct LineCost {
    double work = 0;
    double waiting = 0;
    double critical = 0;
    double in_callees = 0;
  };

  double percent(double cycles) const { return 100 * cycles / timing_.cycles; }

  void bottleneck() {
    // Beyond this, a pipe is slow because it queues for bandwidth.
    constexpr double kSaturatedPercent = 80;
    const auto [kind, pipe] = timing_.bottleneck();
    const double longest = timing_.critical_path[kind][pipe];
    text_ += "  bottleneck: ";
    if (timing_.launching() > longest)
      text_ += fmt::format("launching, {:.0f}% of the time; then ", percent(timing_.launching()));
    text_ += fmt::format("{} {} ({}), {:.0f}% of the time", kKindLabels[kind], name_of(pipe), kPipeJobs[pipe],
                         percent(longest));
    const GmTraffic& gm = timing_.gm;
    if (percent(std::max(gm.hbm_busy, gm.l2_busy)) > kSaturatedPercent) {
      text_ += fmt::format(", limited by the bandwidth of {}", gm.hbm_busy > gm.l2_busy ? "GM" : "L2");
    }
    text_ += "\n";
  }

  void traffic() {
    const GmTraffic& gm = timing_.gm;
    if (gm.read_bytes + gm.written_bytes == 0) return;
    text_ += fmt::format("  memory: {} read ({}% from L2), {} written; bandwidth used: GM {:.0f}%, L2 {:.0f}%\n",
                         byte_size(gm.read_bytes), 100 * gm.l2_hit_bytes / std::max<int64_t>(gm.read_bytes, 1),
                         byte_size(gm.written_bytes), percent(gm.hbm_busy), percent(gm.l2_busy));
  }

  void pipes() {
    text_ += fmt::format("  {:<12}{:>14}{:>7}{:>22}{:>24}\n", "pipe", "mean busy us", "share", "busiest core us",
                         "critical path us");
    for (const CoreKind kind : kAll<CoreKind>) {
      for (const Pipe pipe : kAll<Pipe>) {
        const double mean = timing_.mean_busy(kind, pipe);
        if (mean == 0) continue;
        const auto busy = [&](const CoreTiming& core) { return core.id.kind == kind ? core.busy[pipe] : 0; };
        const CoreTiming& busiest = *std::ranges::max_element(timing_.cores, {}, busy);
        const double critical = timing_.critical_path[kind][pipe];
        text_ += fmt::format("  {} {:<8}{:>14.2f}{:>6.0f}%{:>15.2f} {:<6}{:>19.2f}{:>4.0f}%\n", kKindLabels[kind],
                             name_of(pipe), timing_.us(mean), 100 * mean / timing_.mean_core_time(kind),
                             timing_.us(busy(busiest)), busiest.id.name(), timing_.us(critical), percent(critical));
      }
    }
    text_ += fmt::format("  {:<55}{:>19.2f}{:>4.0f}%\n", "launching", timing_.us(timing_.launching()),
                         percent(timing_.launching()));
  }

  static std::string place_text(const std::string& file, uint32_t line) {
    return line == 0 ? "(no source line)" : printable(fmt::format("{}:{}", display_path(file), line));
  }

  void advice() {
    const std::vector<Advice> all = advice_for(timing_);
    if (!all.empty()) text_ += "  to try, with the most that each can save:\n";
    for (const Advice& advice : all) {
      const Frame& place = sites_.stack(advice.site).place();
      text_ += fmt::format("  {:>12.2f} us{:>4.0f}%  {}  {}\n", timing_.us(advice.gain), percent(advice.gain),
                           place_text(place.file, place.line), advice.text);
    }
  }

  void top_lines(const char* title, double LineCost::* measure) {
    constexpr size_t kMostLines = 5;
    constexpr double kLeastPercent = 0.5;
    std::vector<std::pair<LineKey, double>> ranked;
    for (const auto& [key, cost] : lines_) {
      if (percent(cost.*measure) >= kLeastPercent) ranked.emplace_back(key, cost.*measure);
    }
    if (ranked.empty()) return;
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<LineKey, double>::second);
    ranked.resize(std::min(ranked.size(), kMostLines));
    text_ += fmt::format("  {}:\n", title);
    for (const auto& [key, cycles] : ranked) {
      const auto& [file, line, kind, pipe] = key;
      std::string_view source = sources_.line(file, line);
      source.remove_prefix(std::min(source.find_first_not_of(" \t"), source.size()));
      text_ += fmt::format("  {:>12.2f} us{:>4.0f}%  {} {:<4}  {}  {}\n", timing_.us(cycles), percent(cycles),
                           kKindLabels[kind], name_of(pipe), place_text(file, line), printable(source));
    }
  }

  const LaunchTiming& timing_;
  const SiteTable& sites_;
  const Sources& sources_;
  std::map<LineKey, LineCost> lines_;
  std::string text_;
};

}  // namespace

std::string profile_text(const LaunchTiming& timing, uint32_t number, const SiteTable& sites, const Sources& sources) {
  return fmt::format("{}, with {} block{} at {} MHz\n{}", profile_heading(timing, number), timing.launch.blocks,
                     timing.launch.blocks == 1 ? "" : "s", timing.mhz, ProfileWriter(timing, sites, sources).write());
}

Profiler::Profiler(Machine& machine, const SiteTable& sites) : sites_(sites) { machine.observe(timer_); }

double Profiler::describe_launch() {
  const LaunchTiming timing = std::move(timer_.launches().back());
  timer_.launches().clear();
  const uint32_t number = launches_++;
  const auto [first, is_new] = described_.try_emplace({timing.launch.kernel, timing.cycles}, number);
  const std::string text = is_new ? profile_text(timing, number, sites_, sources_)
                                  : fmt::format("{}, like launch {}\n", profile_heading(timing, number), first->second);
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
  return timing.estimated_us();
}

}  // namespace ascemu
