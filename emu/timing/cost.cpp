#include "emu/timing/cost.h"

#include <algorithm>
#include <utility>

#include "emu/machine/scalar_access.h"
#include "emu/timing/body_cost.h"
#include "emu/timing/vector_cost.h"
#include "isa/model/insn/copy/nd2nz.h"
#include "isa/model/insn/copy/scalar_atomic.h"
#include "isa/model/insn/cube/mmad.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/sync.h"

namespace ascemu {
namespace {

Action action_of(const Insn& insn) {
  if (insn.kind->marker) return Action::Marker;
  if (insn.as<SetFlag>() != nullptr || insn.as<CrossSet>() != nullptr) return Action::Signal;
  if (insn.as<WaitFlag>() != nullptr || insn.as<CrossWait>() != nullptr) return Action::Wait;
  if (insn.as<ReleaseMutex>() != nullptr) return Action::Signal;
  if (insn.as<GetMutex>() != nullptr) return Action::Wait;
  if (insn.as<Barrier>() != nullptr) return Action::Drain;
  return insn.as<BarrierAll>() != nullptr ? Action::DrainAll : Action::Work;
}

double mmad_cycles(const MatMul& mmad, const CubeTiming& table) {
  const bool hf32 = mmad.type == DType::F32 && mmad.hf32 != Hf32Rounding::Off;
  const uint32_t rate = hf32 ? table.hf32_macs_per_cycle : table.macs_per_cycle[mmad.type];
  const uint32_t depth_per_cycle = rate / (kFractalRows * kStripColumns) * (mmad.sparse ? 2 : 1);
  return 1.0 * mmad.row_tiles() * mmad.strips() * ceil_div(uint32_t{mmad.k}, depth_per_cycle);
}

}  // namespace

IssueRecord CostModel::issue(const Step& step) const {
  const InsnKind& kind = *step.insn.kind;
  const Action action = action_of(step.insn);
  const float cycles = action == Action::Work ? table_.pipes[step.pipe].issue : table_.scalar.simple;
  // Mnemonics are literals, so they outlive the step.
  return {kind.mnemonic != nullptr ? kind.mnemonic(step.insn.data) : kind.name.data(), step.site,
          static_cast<uint16_t>(cycles), step.pipe, action};
}

WorkRecord CostModel::work(const Step& step, std::vector<Access>& traffic) {
  traffic.clear();
  WorkRecord work;
  const Action action = action_of(step.insn);
  if (action == Action::Signal) {
    work.awaited = true;
    const bool crosses = step.insn.as<CrossSet>() != nullptr;
    work.latency = crosses ? cycles_in(chip_, table_.cross_core_latency_ns) : table_.flag_latency;
  }
  if (step.pipe == Pipe::S) work.cycles = scalar_cycles(step, traffic);
  if (step.pipe == Pipe::S || action != Action::Work) return work;

  for (const Access& access : step.touched) {
    if (access.at.space == Space::GM && access.happens()) traffic.push_back(access);
    if (access.at.space != Space::L1) continue;
    work.reads_l1 = work.reads_l1 || (access.reads() && step.pipe == Pipe::MTE1);
    work.fills_l1 = work.fills_l1 || access.writes();
  }
  const auto* mmad = step.insn.as<MatMul>();
  const auto of_body = [this](const auto& body) { return body_cycles(body, chip_.generation); };
  const double cycles = mmad != nullptr        ? mmad_cycles(*mmad, table_.cube)
                        : step.body != nullptr ? step.body->visit(of_body)
                        : step.pipe == Pipe::V ? vector_cycles(step, table_.vector, table_.pipes[Pipe::V].latency)
                                               : copy_cycles(step);
  work.cycles = std::max(1.0, setup(step.pipe) + cycles);
  // The latency of GM comes from the simulation.
  work.latency = traffic.empty() ? table_.pipes[step.pipe].latency : 0;
  return work;
}

SiteTraits CostModel::traits(const Step& step, std::span<const Access> traffic) const {
  const auto* barrier = step.insn.as<BarrierAll>();
  SiteTraits traits{.bank_conflicts = step.pipe == Pipe::V ? bank_conflict_cycles(step, table_.vector) : 0,
                    .drains_all = barrier != nullptr && barrier->author == SyncAuthor::Kernel,
                    .waits_across = step.insn.as<CrossWait>() != nullptr,
                    .moves_elements = scalar_access_of(step.insn) != nullptr};
  for (const Access& access : traffic) {
    traits.gm_bytes += access.total_bytes();
    traits.gm_rows += access.runs();
    const bool aligned = (access.begin() | access.dims[0].stride) % kBlockBytes == 0;
    if (!aligned && table_.gm.unaligned_bytes < table_.gm.line_bytes) traits.unaligned_rows += access.runs();
  }
  return traits;
}

double CostModel::scalar_cycles(const Step& step, std::vector<Access>& traffic) {
  const ScalarTiming& scalar = table_.scalar;
  if (step.insn.kind->marker) return step.insn.as<QueueCall>() != nullptr ? scalar.queue_call : 0;
  if (step.insn.as<CacheFlush>() != nullptr) {
    const CacheFlush& flush = *step.insn.as<CacheFlush>();
    if (flush.entire) data_cache_.clear();
    if (!data_cache_.empty())
      std::replace(data_cache_.begin(), data_cache_.end(), flush.at.offset / kCacheLineBytes, int64_t{-1});
    return scalar.flush;
  }
  const ScalarAccess* access = scalar_access_of(step.insn);
  if (access == nullptr) access = step.insn.as<ScalarAtomic>();
  if (access == nullptr) return scalar.simple;
  if (access->at.space == Space::GM && (access->bypass_cache || !in_data_cache(access->at.offset))) {
    traffic.assign(step.touched.begin(), step.touched.end());
  }
  return (step.insn.as<ScalarLoad>() != nullptr ? scalar.load : scalar.store) * access->count;
}

bool CostModel::in_data_cache(int64_t offset) {
  data_cache_.resize(table_.scalar.cache_bytes / kCacheLineBytes, -1);
  const int64_t line = offset / kCacheLineBytes;
  // Folding in the high bits keeps arrays that start a power of two apart from evicting one another.
  const auto lines = static_cast<int64_t>(data_cache_.size());
  return std::exchange(data_cache_[(line + line / lines + line / lines / lines) % lines], line) == line;
}

// The slowest of the memories that the step touches.
double CostModel::copy_cycles(const Step& step) const {
  EnumArray<Space, int64_t> bytes;
  for (const Access& access : step.touched) {
    if (access.happens()) bytes[access.at.space] += round_up(access.bytes, kBlockBytes) * access.runs();
  }
  EnumArray<Space, uint32_t> rates = table_.bytes_per_cycle;
  rates[Space::GM] = step.pipe == Pipe::MTE3 ? table_.store_bytes_per_cycle : table_.port_bytes_per_cycle[kind_];
  if (step.insn.as<Nd2NzCopy>() != nullptr) rates[Space::L1] = table_.cube.nd2nz_bytes_per_cycle;
  if (step.pipe == Pipe::FIX) {
    rates[Space::L0C] = table_.cube.fixpipe_sums_per_cycle * kSumBytes;
    rates[Space::GM] = rates[Space::L1] = table_.cube.fixpipe_bytes_per_cycle;
  }
  double cycles = 0;
  for (const Space space : kAll<Space>) cycles = std::max(cycles, static_cast<double>(bytes[space]) / rates[space]);
  return cycles;
}

}  // namespace ascemu
