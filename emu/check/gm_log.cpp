#include "emu/check/gm_log.h"

#include <cstring>

#include "emu/machine/scalar_access.h"
#include "isa/model/insn/copy/scalar_atomic.h"

namespace ascemu::check {
namespace {

bool copies_zeros(const Step& step, const Core& core) {
  bool zeros = step.pipe == Pipe::MTE3;
  for (const Access& source : step.touched) {
    if (source.use != Use::Read) continue;
    const std::byte* bytes = core.memory().at(raw_ref(source.at.space, 0));
    zeros = zeros && bytes[source.begin()] == std::byte{0};
    if (!zeros) break;
    source.for_each_run([&](int64_t begin, int64_t end) {
      zeros =
          zeros && bytes[begin] == std::byte{0} && std::memcmp(bytes + begin, bytes + begin + 1, end - begin - 1) == 0;
    });
  }
  return zeros;
}

}  // namespace

void GmLog::end_round() {
  accesses_.clear();
  series_.clear();
  loose_ = {};
}

void GmLog::begin_launch() {
  end_round();
  cache_.begin_launch();
  polls_.begin_launch();
}

void GmLog::begin_block(const Core& core) {
  block_start_ = core.issued();
  cache_.begin_block();
  polls_.begin_block();
}

void GmLog::note_spinning(const Step& polling, const Core& core) {
  const std::optional<Mention> read = polls_.note_spinning(polling);
  if (!read) return;
  tally_.add(FindingKind::StaleCache, read->site, 0, [&] {
    return Finding{.message =
                       "this loop polls GM through the scalar cache without dropping the line, so on the card "
                       "it may never see another core's write",
                   .fix = "call DataCacheCleanAndInvalid on the line inside the loop, or use ReadGmByPassDCache",
                   .parties = {read->on(core)}};
  });
}

void GmLog::log(const Access& access, const Step& step, const Core& core) {
  GmAccess& made = accesses_.emplace_back(access, Mention::of(step), core.block(), block_start_, clocks_.of(step.pipe));
  const ScalarAccess* scalar = scalar_access_of(step.insn);
  const bool fresh = scalar != nullptr && (scalar->bypass_cache || cache_.access(made));
  const Viewpoint view{core.slot(), block_start_, made.clock};
  // The kernel acts on the old value, so a lock or a ticket counter orders its holders.
  if (step.insn.as<ScalarAtomic>() != nullptr) clocks_.receive(Pipe::S, polls_.scalar_read(made, view, true));
  if (access.writes()) {
    made.zeros = access.use == Use::Write && copies_zeros(step, core);
    polls_.note_write();
    if (access.total_bytes() <= kLargestPolledWrite) small_writes_.add(made, core.slot());
  } else if (scalar != nullptr) {
    clocks_.receive(Pipe::S, polls_.scalar_read(made, view, fresh));
  } else {
    polls_.copy_read(made, view);
  }
  // Not from `made`, which would wait for its line to arrive.
  made.series = gather(access, {Mention::of(step), core.slot(), made.fetched != nullptr, made.zeros, core.block()});
}

std::optional<uint8_t> GmLog::gather(const Access& access, const Maker& maker) {
  if (!maker.cached) {
    const auto last = std::find_if(series_.rbegin(), series_.rend(), [&](const Series& it) {
      return it.where.site == maker.where.site && it.first.bytes == access.bytes;
    });
    if (last != series_.rend() && last->extend(access, maker)) return series_.rend() - last - 1;
    if (series_.size() < kMostSeries) {
      series_.push_back({maker, access});
      return series_.size() - 1;
    }
  }
  // Scalar accesses take whole lines.
  const Span lines{access.begin() / kCacheLineBytes * kCacheLineBytes, round_up(access.end(), kCacheLineBytes)};
  std::optional<Span>& loose = loose_[access.writes() ? 1 : 0];
  loose = loose ? loose->hull_with(lines) : lines;
  return std::nullopt;
}

}  // namespace ascemu::check
