#include "emu/timing/advice.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/model/chip/timing.h"

namespace ascemu {
namespace {

constexpr EnumArray<CoreKind, const char*> kCoreWords{{"cube", "vector"}};

double span_of(const CoreTiming& core) { return core.end - core.start; }

double busiest_pipe_of(const CoreTiming& core) { return *std::max_element(core.busy.begin(), core.busy.end()); }

class Adviser {
 public:
  explicit Adviser(const LaunchTiming& timing)
      : timing_(timing), table_(timing_of(*timing.chip)), kind_(timing.bottleneck().kind) {}

  std::vector<Advice> advise() {
    spread_over_cores();
    overlap_cores();
    overlap_pipes();
    lengthen_copies();
    move_operands();
    vectorise();
    std::ranges::stable_sort(advice_, std::greater(), &Advice::gain);
    return std::move(advice_);
  }

 private:
  // No change to the kernel's schedule makes the memory behind L2 faster.
  void add(Limiter limiter, SiteId site, double gain, std::string text) {
    gain = std::min(gain, timing_.cycles - timing_.launching() - timing_.gm.hbm_busy);
    if (gain >= timing_.cycles / 20) advice_.push_back({limiter, site, gain, std::move(text)});
  }

  // The site with most of something.
  template <class Measure>
  SiteTiming site_with_most(Measure measure) const {
    const auto most = std::ranges::max_element(timing_.sites, {}, measure);
    return most != timing_.sites.end() && measure(*most) > 0 ? *most : SiteTiming{};
  }

  const CoreTiming& slowest_core() const {
    return *std::ranges::max_element(
        timing_.cores, {}, [this](const CoreTiming& core) { return core.id.kind == kind_ ? span_of(core) : -1; });
  }

  // Once `saved` of a pipe's work is gone, another pipe may be the limit.
  double gain_within_other_pipes(Pipe pipe, double saved) const {
    const CoreTiming& core = slowest_core();
    double others = 0;
    for (const Pipe other : kAll<Pipe>) others = std::max(others, other == pipe ? 0 : core.busy[other]);
    return std::min(saved, span_of(core) - others);
  }

  void spread_over_cores() {
    const uint32_t running = timing_.count(kind_), present = timing_.chip->cores(kind_);
    const double prologue = cycles_in(*timing_.chip, table_.prologue_ns);
    const double slowest = span_of(slowest_core()) - prologue, mean = timing_.mean_core_time(kind_) - prologue;
    if (running < present) {
      // Further cores start later.
      const uint32_t added = timing_.cores.size() * (present - running) / running;
      const double stagger = cycles_in(*timing_.chip, 1.0 * added * table_.core_stagger_ns);
      add(Limiter::IdleCores, timing_.launch.site, slowest - mean * running / present - stagger,
          fmt::format("only {} of {} {} cores run; split the work over more blocks", running, present,
                      kCoreWords[kind_]));
    }
    add(Limiter::UnevenCores, timing_.launch.site, slowest - mean,
        fmt::format("{} takes {:.1f} times as long as the mean core; share the work out evenly",
                    slowest_core().id.name(), slowest / std::max(mean, 1.0)));
  }

  // Both kinds lie on the critical path only if each waits for the other.
  void overlap_cores() {
    const SiteTiming wait =
        site_with_most([](const SiteTiming& it) { return it.traits.waits_across ? it.waiting : 0; });
    double busiest = 0;
    for (const CoreTiming& core : timing_.cores) busiest = std::max(busiest, busiest_pipe_of(core));
    const double gain = std::min({timing_.critical_cycles(CoreKind::AIC), timing_.critical_cycles(CoreKind::AIV),
                                  timing_.cycles - timing_.launching() - busiest});
    add(Limiter::CubeAndVectorInTurn, wait.site, gain,
        "the cube and vector cores take turns; give them more buffers, so that one can work tiles ahead");
  }

  // The part of the critical path that lies off the busiest pipe could run beside it.
  void overlap_pipes() {
    const CoreTiming& core = slowest_core();
    const double gain = std::min(timing_.critical_cycles(kind_), span_of(core)) - busiest_pipe_of(core);
    const auto waiting = [this](const SiteTiming& it) { return it.kind == kind_ ? it.waiting : 0; };
    double at_barriers = 0;
    for (const SiteTiming& site : timing_.sites) at_barriers += site.traits.drains_all ? waiting(site) : 0;
    if (at_barriers / timing_.count(kind_) > gain / 2) {
      add(Limiter::FullBarrier,
          site_with_most([&](const SiteTiming& it) { return it.traits.drains_all ? waiting(it) : 0; }).site, gain,
          "PipeBarrier<PIPE_ALL> stops every pipe; order only those that share a buffer, with flags or queues, and use "
          "two buffers");
      return;
    }
    // A load waits when it has no free buffer. If each core loads just once, there is no next tile.
    const SiteTiming wait = site_with_most([&](const SiteTiming& it) {
      const bool loads = it.pipe == Pipe::MTE2 || it.pipe == Pipe::MTE1;
      return loads && it.count > timing_.count(kind_) && !it.traits.waits_across ? waiting(it) : 0;
    });
    if (wait.count == 0) return;
    add(Limiter::PipesInTurn, wait.site, gain,
        "the pipes take turns, since a load waits here for its buffer; use two buffers, so that the next tile loads "
        "meanwhile");
  }

  void lengthen_copies() {
    const GmTiming& gm = table_.gm;
    const auto loss = [&](const SiteTiming& site) {
      const SiteTraits& copy = site.traits;
      if (site.kind != kind_ || site.pipe == Pipe::S || copy.gm_rows == 0) return 0.0;
      if (copy.gm_bytes / copy.gm_rows >= gm.line_bytes && !copy.unaligned()) return 0.0;
      // Long rows keep a core's window of requests full of whole lines.
      const double latency =
          cycles_in(*timing_.chip, site.pipe == Pipe::MTE2 ? gm.hbm_latency_ns : gm.write_latency_ns);
      const double port = site.pipe == Pipe::MTE2 ? table_.port_bytes_per_cycle[kind_] : table_.store_bytes_per_cycle;
      const double rate = std::min(port, gm.window[kind_] * gm.line_bytes / latency);
      return site.critical * std::max(0.0, 1 - static_cast<double>(copy.gm_bytes) / rate / site.work);
    };
    const SiteTiming worst = site_with_most(loss);
    if (worst.count == 0) return;
    double lost = 0;
    for (const SiteTiming& site : timing_.sites) lost += loss(site);
    const int64_t row = worst.traits.gm_bytes / worst.traits.gm_rows;
    if (row < gm.line_bytes) {
      add(Limiter::ShortCopies, worst.site, lost,
          fmt::format("this copy moves rows of {} bytes, and GM works in lines of {}; copy longer rows, or adjacent "
                      "rows as one",
                      row, gm.line_bytes));
    } else {
      add(Limiter::UnalignedCopies, worst.site, lost,
          fmt::format(
              "the rows of this copy do not start on multiples of {} bytes in GM; pad them, or move the tiles' edges",
              kBlockBytes));
    }
  }

  void move_operands() {
    const auto loss = [](const SiteTiming& it) {
      return it.work > 0 ? it.critical * it.traits.bank_conflicts / it.work : 0;
    };
    double lost = 0;
    for (const SiteTiming& site : timing_.sites) lost += loss(site);
    add(Limiter::BankConflicts, site_with_most(loss).site, gain_within_other_pipes(Pipe::V, lost),
        fmt::format("the operands meet in the banks of UB; make their starts or strides differ by other than a "
                    "multiple of {} bytes",
                    table_.vector.bank_groups * kBlockBytes));
  }

  void vectorise() {
    const auto cost = [](const SiteTiming& it) { return it.traits.moves_elements ? it.critical : 0; };
    double lost = 0;
    for (const SiteTiming& site : timing_.sites) lost += cost(site);
    add(Limiter::ScalarCode, site_with_most(cost).site, gain_within_other_pipes(Pipe::S, lost),
        "the scalar unit handles elements one at a time; use vector instructions, or copy a tile into UB first");
  }

  const LaunchTiming& timing_;
  const TimingTable& table_;
  // The kind of core that limits the launch.
  CoreKind kind_;
  std::vector<Advice> advice_;
};

}  // namespace

std::vector<Advice> advice_for(const LaunchTiming& timing) {
  return timing.end == LaunchEnd::Completed && !timing.cores.empty() ? Adviser(timing).advise() : std::vector<Advice>();
}

}  // namespace ascemu
