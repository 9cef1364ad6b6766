#include "emu/execute/regs/function_cache.h"

#include <algorithm>
#include <utility>

#include "emu/execute/local_memory.h"

namespace ascemu {
namespace {

// These bound the memory that kept logs take. A function counts for this many records beside its own.
constexpr size_t kMostKeptRecords = size_t{1} << 18;
constexpr size_t kRecordsPerFunction = 256;
constexpr size_t kMostRecordsOfOne = size_t{1} << 15;
// Bounds the search.
constexpr size_t kMostOfOneForm = 16;
constexpr uint32_t kLongestRest = 64;

}  // namespace

FunctionCache::Outcome FunctionCache::run(const Insn& insn, const LocalMemory& memory, Footprint& touched) {
  const std::optional<RegProgram> program = RegProgram::of(insn);
  if (!program || program->records.empty() || program->records.size() > kMostRecordsOfOne)
    return run_with_log(insn, memory, touched);
  const uint64_t form = KeptFunction::hash_of_form(*program);
  for (auto [next, end] = kept_.equal_range(form); next != end; ++next) {
    Entry& entry = next->second;
    FunctionRun& run = entry.function.run();
    const KeptFunction::Match match = entry.function.match(*insn.as<VectorFunction>(), *program, memory);
    if (match == KeptFunction::Match::None) continue;
    const bool described = match == KeptFunction::Match::Exact && !run.masks_may_differ();
    if (entry.log_wanted != 0 && !described) {
      --entry.log_wanted;
      if (!run.masks_may_differ()) continue;
      return run_with_log(insn, memory, touched);
    }
    if (entry.rest != 0) {
      --entry.rest;
      return run_with_log(insn, memory, touched);
    }
    if (!run.repeat(*program, memory)) {
      entry.rest = entry.last_rest;
      entry.last_rest = std::min(2 * entry.last_rest + 1, kLongestRest);
      return run_with_log(insn, memory, touched);
    }
    entry.last_rest /= 2;
    entry.function.add_accesses(*program, touched);
    insn_ = insn;
    memory_ = &memory;
    run.outdate_log(nullptr);
    if (!described) run.outdate_log([this, &entry]() -> const FunctionRun& { return log_afresh(entry); });
    return {run, true};
  }
  if (std::exchange(seen_[form % seen_.size()], form) != form || kept_.count(form) >= kMostOfOneForm)
    return run_with_log(insn, memory, touched);
  return run_and_keep(form, insn, memory, touched);
}

FunctionCache::Outcome FunctionCache::run_and_keep(uint64_t form, const Insn& insn, const LocalMemory& memory,
                                                   Footprint& touched) {
  const RegProgram program = *RegProgram::of(insn);
  kept_records_ += program.records.size() + kRecordsPerFunction;
  if (kept_records_ > kMostKeptRecords) {
    kept_.clear();
    kept_records_ = 0;
    seen_ = {};
  }
  KeptFunction& kept = kept_.emplace(form, staged_)->second.function;
  const bool passed = kept.run().run(insn, memory, touched);
  // What a function does with AR depends on the data, and on the functions before it.
  const regs::Engine& engine = kept.run().engine();
  if (passed && !engine.reads_address_register && !engine.writes_address_register)
    kept.keep(program, touched, memory.generation());
  return {kept.run(), passed};
}

const FunctionRun& FunctionCache::log_afresh(Entry& entry) {
  constexpr uint32_t kCallsWithLog = 16;
  if (memory_ != nullptr) {
    Footprint touched;
    passing_.run(insn_, *std::exchange(memory_, nullptr), touched);
  }
  entry.log_wanted = kCallsWithLog;
  return passing_;
}

}  // namespace ascemu
