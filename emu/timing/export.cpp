#include "emu/timing/export.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>
#include <unordered_map>

namespace ascemu {
namespace {

// As the vendor's tools name them.
constexpr EnumArray<Pipe, const char*> kTrackNames{{"SCALAR", "VECTOR", "CUBE", "MTE1", "MTE2", "MTE3", "FIXP"}};
constexpr EnumArray<Pipe, const char*> kColumnNames{{"scalar", "vec", "cube", "mte1", "mte2", "mte3", "fixpipe"}};
constexpr EnumArray<CoreKind, const char*> kColumnPrefixes{{"aic", "aiv"}};
constexpr Pipe kCubeColumns[] = {Pipe::M, Pipe::S, Pipe::MTE1, Pipe::MTE2, Pipe::MTE3, Pipe::FIX};
constexpr Pipe kVectorColumns[] = {Pipe::V, Pipe::S, Pipe::MTE2, Pipe::MTE3};
constexpr EnumArray<CoreKind, std::span<const Pipe>> kColumnPipes{{kCubeColumns, kVectorColumns}};

bool is_chosen(std::span<const std::string> cores, CoreId id) {
  return cores.empty() || std::ranges::find(cores, id.name()) != cores.end();
}

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// A spreadsheet would take a cell that starts with one of these for a formula.
std::string csv_text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string microseconds(int64_t nanoseconds) {
  return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

}  // namespace

class ChromeTraceWriter::Launch {
 public:
  Launch(ChromeTraceWriter& writer, const LaunchTiming& timing) : writer_(writer), timing_(timing) {}

  int64_t nanoseconds(double cycles) const { return writer_.origin_ns_ + std::llrint(timing_.us(cycles) * 1000); }

  void write() {
    slices_.resize(timing_.cores.size());
    for (CoreSlot slot = 0; slot < static_cast<CoreSlot>(timing_.cores.size()); ++slot) {
      if (is_chosen(writer_.cores_, timing_.cores[slot].id)) write_core(slot);
    }
    for (CoreSlot slot = 0; slot < static_cast<CoreSlot>(timing_.cores.size()); ++slot) {
      for (uint64_t index = 1; index <= slices_[slot].size(); ++index) {
        const std::optional<StepId> cause = timing_.step({slot, index}).cause();
        if (cause && !slices_[cause->core].empty()) write_arrow(*cause, {slot, index});
      }
    }
  }

 private:
  struct Slice {
    int64_t begin;
    int64_t end;
  };

  // Process 1 shows the launches.
  static uint32_t process_of(CoreId id) { return (id.kind == CoreKind::AIC ? 1000 : 2000) + id.number; }
  static std::string track_of(CoreId id, Pipe pipe) {
    return fmt::format(R"("pid":{0},"tid":{0}{1})", process_of(id), index_of(pipe));
  }

  void write_core(CoreSlot slot) {
    const CoreTiming& core = timing_.cores[slot];
    writer_.to_ << fmt::format(
        ",\n"
        R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":"{}"}}}})",
        process_of(core.id), core.id.name());
    EnumArray<Pipe, int64_t> drawn_to;
    for (const StepTime& step : core.steps) {
      // Viewers cannot show slices that overlap on one track, and an arrow needs some width to attach to.
      const int64_t begin = std::max(nanoseconds(static_cast<double>(step.start())), drawn_to[step.pipe]);
      slices_[slot].push_back({begin, begin});
      if (step.fate == StepTime::Fate::Queued || (step.role == StepTime::Role::Marker && step.duration == 0)) continue;
      if (drawn_to[step.pipe] == 0) {
        writer_.to_ << fmt::format(
            ",\n"
            R"({{"ph":"M","name":"thread_name",{},"args":{{"name":"{}"}}}})",
            track_of(core.id, step.pipe), kTrackNames[step.pipe]);
      }
      const int64_t end = step.role == StepTime::Role::Signal ? begin : nanoseconds(static_cast<double>(step.end()));
      const bool may_vanish = step.pipe == Pipe::S && step.role == StepTime::Role::Work && !step.cause();
      drawn_to[step.pipe] = std::max(end, begin + (may_vanish ? 0 : 1));
      slices_[slot].back().end = drawn_to[step.pipe];
      write_slice(core.id, slices_[slot].size(), step, begin, drawn_to[step.pipe]);
    }
  }

  void write_slice(CoreId core, uint64_t index, const StepTime& step, int64_t begin, int64_t end) {
    constexpr const char* kCategories[] = {"work", "wait", "signal", "marker"};
    auto [code, is_new] = code_.try_emplace(step.site);
    if (is_new) {
      const Frame& place = writer_.sites_.stack(step.site).place();
      code->second = json_string(place.line == 0 ? "" : fmt::format("{}:{}", place.file, place.line));
    }
    writer_.to_ << fmt::format(
        ",\n"
        R"({{"ph":"X","name":"{}","cat":"{}",{},"ts":{},"dur":{},"args":{{"code":{},"index":{},"cycles":{}{}{}}}}})",
        timing_.mnemonics[step.mnemonic], kCategories[index_of(step.role)], track_of(core, step.pipe),
        microseconds(begin), microseconds(end - begin), code->second, index, step.duration,
        step.critical ? R"(,"critical":true)" : "", step.fate == StepTime::Fate::Stuck ? R"(,"stuck":true)" : "");
  }

  void write_arrow(StepId from, StepId to) {
    const uint64_t id = ++writer_.arrows_;
    // It lands where the wait ends. Slices that are widened to be seen can put that just before the set.
    const Slice target = slices_[to.core][to.index - 1];
    const int64_t start = slices_[from.core][from.index - 1].begin;
    const int64_t landing = std::max({start, target.begin, target.end - 1});
    // MindStudio Insight ends an arrow at "t", and other viewers at "f".
    for (const auto& [phase, at] : {std::pair('s', from), std::pair('t', to), std::pair('f', to)}) {
      const int64_t time = phase == 's' ? start : landing;
      writer_.to_ << fmt::format(
          ",\n"
          R"({{"ph":"{}","name":"flag","cat":"sync","id":{},{},"ts":{},"bp":"e"}})",
          phase, id, track_of(timing_.cores[at.core].id, timing_.step(at).pipe), microseconds(time));
    }
  }

  ChromeTraceWriter& writer_;
  const LaunchTiming& timing_;
  // By slot and step.
  std::vector<std::vector<Slice>> slices_;
  std::unordered_map<SiteId, std::string> code_;
};

ChromeTraceWriter::ChromeTraceWriter(std::ostream& to, const SiteTable& sites, std::span<const std::string> cores)
    : to_(to), sites_(sites), cores_(cores) {
  // MindStudio Insight looks for the profiling type before the first bracket.
  to_ << R"({"profilingType":"op","schemaVersion":1,"displayTimeUnit":"ns","traceEvents":[)" << '\n'
      << R"({"ph":"M","name":"process_name","pid":1,"args":{"name":"launches, as estimated by ascemu"}})";
}

void ChromeTraceWriter::add(const LaunchTiming& timing, uint32_t number) {
  Launch launch(*this, timing);
  const int64_t end = launch.nanoseconds(timing.cycles);
  to_ << fmt::format(
      ",\n"
      R"({{"ph":"X","name":{},"cat":"launch","pid":1,"tid":1,"ts":{},"dur":{},)"
      R"("args":{{"launch":{},"blocks":{}}}}})",
      json_string(timing.launch.kernel), microseconds(origin_ns_), microseconds(end - origin_ns_), number,
      timing.launch.blocks);
  launch.write();
  origin_ns_ = end;
}

void ChromeTraceWriter::finish() { to_ << "\n]}\n"; }

PipeTableWriter::PipeTableWriter(std::ostream& to, std::span<const std::string> cores) : to_(to), cores_(cores) {
  to_ << "block_id,sub_block_id";
  for (const CoreKind kind : kAll<CoreKind>) {
    to_ << fmt::format(",{0}_time(us),{0}_total_cycles", kColumnPrefixes[kind]);
    for (const Pipe pipe : kColumnPipes[kind]) {
      to_ << fmt::format(",{0}_{1}_time(us),{0}_{1}_ratio", kColumnPrefixes[kind], kColumnNames[pipe]);
    }
  }
  to_ << ",launch,kernel,estimated_task_time(us)\n";
}

void PipeTableWriter::add(const LaunchTiming& timing, uint32_t number) {
  const uint32_t group_cores = timing.launch.cube_ratio + timing.launch.vector_ratio;
  for (uint32_t slot = 0; slot < timing.cores.size(); ++slot) {
    const CoreTiming& core = timing.cores[slot];
    if (!is_chosen(cores_, core.id)) continue;
    const double cycles = std::max(core.end - core.start, 1.0);
    to_ << slot / group_cores << ','
        << (core.id.kind == CoreKind::AIC ? "cube0"
                                          : fmt::format("vector{}", slot % group_cores - timing.launch.cube_ratio));
    for (const CoreKind kind : kAll<CoreKind>) {
      const bool own = kind == core.id.kind;
      to_ << (own ? fmt::format(",{:.6f},{:.0f}", timing.us(cycles), cycles) : ",NA,NA");
      for (const Pipe pipe : kColumnPipes[kind]) {
        to_ << (own ? fmt::format(",{:.6f},{:.6f}", timing.us(core.busy[pipe]), core.busy[pipe] / cycles) : ",NA,NA");
      }
    }
    to_ << fmt::format(",{},{},{:.6f}\n", number, csv_text(timing.launch.kernel), timing.estimated_us());
  }
}

}  // namespace ascemu
