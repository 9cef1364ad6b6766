#include "emu/execute/simt/phase_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "emu/base/per_thread.h"
#include "emu/execute/define_kind.h"
#include "emu/execute/local_memory.h"
#include "emu/execute/simt/phase_view.h"

namespace ascemu {
namespace {

Access access_at(const SimtSite& site, const char* operand, int64_t begin, int64_t end) {
  return {.at = raw_ref(site.space(), begin),
          .operand = operand,
          .use = site.footprint_use(),
          .bytes = end - begin,
          .span = end - begin,
          .site = site.site};
}

// The first access of a site for which `wanted` holds. There is one.
template <class Wanted>
std::pair<std::string, int64_t> find_thread(const PhaseLog& log, const SimtSite& site, Wanted wanted) {
  std::pair<std::string, int64_t> found;
  log.for_each_access([&](const ThreadAccess& access) {
    if (&access.site == &site && found.first.empty() && wanted(access.offset))
      found = {thread_name(access.thread, log.phase.block_size), access.offset};
  });
  return found;
}

const Body* run_phase(const Insn& insn, BodyHost& host, Footprint& touched) {
  auto& run = per_thread([] { return PhaseRun(); });
  return run.run(insn, host, touched) ? &run : nullptr;
}

std::vector<SiteId> sites_in_phase(const Insn& insn) {
  std::vector<SiteId> sites;
  const PhaseLog log = PhaseLog::of(insn).value_or(PhaseLog{});
  for (const SimtSite& site : log.sites) {
    if (!log.rows.empty()) sites.push_back(site.site);
  }
  return sites;
}

std::unique_ptr<BodyView> view_phase(const Insn& insn, const LocalMemory& before) {
  return std::make_unique<PhaseView>(PhaseLog::of(insn).value_or(PhaseLog{}), before);
}

}  // namespace

const BodyKind& body_of(const SimtPhase& /*phase*/) {
  static constexpr BodyKind kBody{run_phase, sites_in_phase, view_phase};
  return kBody;
}
ASCEMU_DEFINE_KIND(SimtPhase);

void PhaseRun::collect_runs() {
  by_site_.resize(std::max(by_site_.size(), log_.sites.size()));
  for (SiteBytes& bytes : std::span(by_site_).first(log_.sites.size())) {
    bytes.runs.clear();
    bytes.hull = {INT64_MAX, INT64_MIN};
    bytes.offset_bits = 0;
  }
  log_.for_each_group([this](const PhaseLog::Group& group) {
    for (const SimtRow& row : group.rows) {
      const int64_t size = log_.sites[row.site].bytes;
      SiteBytes& bytes = by_site_[row.site];
      const auto add = [&bytes](int64_t begin, int64_t end) {
        bytes.hull = {std::min(bytes.hull.begin, begin), std::max(bytes.hull.end, end)};
        bytes.offset_bits |= begin;
        // One comparison, since in a gather nothing predicts on which side the next run lies.
        Bytes* last = bytes.runs.empty() ? nullptr : &bytes.runs.back();
        if (last == nullptr ||
            static_cast<uint64_t>(begin - last->begin) > static_cast<uint64_t>(last->end - last->begin)) {
          last = &bytes.runs.emplace_back();
          last->begin = begin;
        }
        last->end = std::max(last->end, end);
      };
      if (size == 0) continue;
      if (log_.is_dense(row) || (row.listed == 0 && row.stride == 0)) {
        add(row.first, log_.offset_in(row, group.threads - 1) + size);
        continue;
      }
      for (uint32_t i = 0; i < group.threads; ++i) add(log_.offset_in(row, i), log_.offset_in(row, i) + size);
    }
  });
}

// Runs that are strewn over GM hardly ever meet, and are left as they are.
void PhaseRun::merge_runs(SiteBytes& bytes, Space space) {
  constexpr int64_t kFewRuns = 256;
  std::vector<Bytes>& runs = bytes.runs;
  const auto [first, last] = bytes.hull;
  if (std::ssize(runs) > kFewRuns && (space == Space::UB || last - first < kFewRuns * std::ssize(runs))) {
    merged_.reset(last - first, false);
    for (const Bytes& run : runs) merged_.insert(run.begin - first, run.end - first);
    runs.clear();
    merged_.for_each_run(0, last - first,
                         [&](int64_t begin, int64_t end) { runs.push_back({first + begin, first + end}); });
  } else if (std::ssize(runs) <= kFewRuns) {
    std::ranges::sort(runs, {}, &Bytes::begin);
    size_t kept = 0;
    for (const Bytes& run : runs) {
      if (run.begin > runs[kept].end) runs[++kept] = run;
      runs[kept].end = std::max(runs[kept].end, run.end);
    }
    runs.resize(kept + 1);
  }
}

bool PhaseRun::check_site(const SimtSite& site, const SiteBytes& bytes, BodyHost& host) const {
  const auto holds = [&](const Bytes& run) { return host.holds(access_at(site, "", run.begin, run.end)); };
  if (!holds(bytes.hull) && !std::ranges::all_of(bytes.runs, holds)) {
    const auto [thread, offset] = find_thread(log_, site, [&](int64_t at) { return !holds({at, at + site.bytes}); });
    const bool goes_on =
        thread.empty() || host.report_overrun(access_at(site, thread.c_str(), offset, offset + site.bytes));
    return goes_on && site.stray != 0;
  }
  const char* verb = site.writes() ? "writes" : "reads";
  const int64_t limit = log_.phase.ub_bytes;
  if (site.space() == Space::UB && bytes.hull.end > limit) {
    const auto [thread, offset] = find_thread(log_, site, [&](int64_t at) { return at + site.bytes > limit; });
    host.report({FindingKind::OutOfBounds, Severity::Error,
                 fmt::format("{} {} UB offset {}, but the kernel's static and dynamic UB end at {}; the threads' data "
                             "cache lies above them",
                             thread, verb, offset, limit),
                 "check the index, or ask for more dynamic UB in the launch or with SetLocalMemorySize"},
                site.site);
  }
  if (bytes.offset_bits % site.alignment != 0) {
    const auto [thread, offset] = find_thread(log_, site, [&](int64_t at) { return at % site.alignment != 0; });
    host.report(
        {FindingKind::Misaligned, Severity::Warning,
         fmt::format("{} {} a type that is aligned to {} bytes, at an address that is {} past a multiple of that",
                     thread, verb, site.alignment, offset % site.alignment),
         "align the pointer, or use a narrower type"},
        site.site);
  }
  return true;
}

bool PhaseRun::run(const Insn& insn, BodyHost& host, Footprint& touched) {
  const std::optional<PhaseLog> log = PhaseLog::of(insn);
  if (!log) {
    host.report({FindingKind::BadOperand, Severity::Error, "this phase of a SIMT function is damaged"}, 0);
    return false;
  }
  log_ = *log;
  collect_runs();
  first_accesses_.assign(1, touched.size());
  for (size_t index = 0; index < log_.sites.size(); ++index) {
    const SimtSite& site = log_.sites[index];
    SiteBytes& bytes = by_site_[index];
    if (!bytes.runs.empty() && !check_site(site, bytes, host)) return false;
    if (site.stray != 0) bytes.runs.clear();
    if (!bytes.runs.empty()) merge_runs(bytes, site.space());
    // Runs of one length at equal distances are one access.
    for (auto run = bytes.runs.begin(), next = run; run != bytes.runs.end(); run = next) {
      const int64_t size = run->end - run->begin;
      const int64_t stride = ++next != bytes.runs.end() ? next->begin - run->begin : 0;
      while (next != bytes.runs.end() && next->begin - next[-1].begin == stride && next->end - next->begin == size)
        ++next;
      if (next - run <= 2 || stride <= size || !host.holds(access_at(site, "", run->begin, next[-1].end)))
        next = run + 1;
      Ref at = raw_ref(site.space(), run->begin);
      at.buffer_begin = site.buffer_begin;
      at.buffer_end = site.buffer_end;
      touched.add(site.footprint_use(), site.writes() ? "the store" : "the load", at, size,
                  {{static_cast<uint32_t>(next - run), stride}});
      touched.set_site(site.site);
    }
    first_accesses_.push_back(touched.size());
  }
  return true;
}

void PhaseRun::commit(const Footprint& /*touched*/, LocalMemory& memory) const {
  if (log_.values.empty()) return;
  log_.for_each_with_value([&memory](const ThreadAccess& access, std::span<const std::byte> value) {
    if (!value.empty()) std::ranges::copy(value, memory.at(raw_ref(access.site.space(), access.offset)));
  });
}

bool PhaseRun::changes_gm() const {
  if (log_.changed.empty() || std::memchr(log_.changed.data(), 1, log_.changed.size()) == nullptr) return false;
  bool changes = false;
  log_.for_each_group([&](const PhaseLog::Group& group) {
    for (uint32_t row = 0; row < group.rows.size() && !changes; ++row) {
      const SimtSite& site = log_.sites[group.rows[row].site];
      if (site.space() != Space::GM || !site.writes()) continue;
      for (uint32_t i = 0; i < group.threads && !changes; ++i)
        changes = log_.changed[log_.access_in(group, row, i).number] != 0;
    }
  });
  return changes;
}

}  // namespace ascemu
