#include "emu/timing/ledger.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace ascemu {
namespace {

StepTime::Role role_of(Action action) {
  if (action == Action::Work) return StepTime::Role::Work;
  if (action == Action::Signal) return StepTime::Role::Signal;
  return action == Action::Marker ? StepTime::Role::Marker : StepTime::Role::Wait;
}

uint32_t cycles_between(Cycles from, double to) { return std::clamp<Cycles>(std::llrint(to) - from, 0, UINT32_MAX); }

}  // namespace

Ledger::Ledger(std::span<const CoreRecords> cores, SpoolStore& store, bool keep_steps)
    : store_(store), keep_steps_(keep_steps), stretches_(cores.size()) {
  for (const CoreRecords& core : cores) {
    result_.cores.push_back({core.id});
    if (keep_steps) result_.cores.back().steps.reserve(core.issues.size());
  }
}

Ticket Ledger::admit(StepId id, const IssueRecord& record) {
  if (keep_steps_ && record.action != Action::NewBlock) core(id.core).steps.emplace_back();
  return {id, record, {}, &sites_[core(id.core).id.kind][record.site]};
}

Moment Ledger::begin(const Ticket& ticket, Pipe pipe, const Moment& from) {
  Spool<Stretch>& stretches = stretches_[ticket.id.core];
  const uint64_t number = stretches.size() + 1;
  stretches.push(store_, {.back = static_cast<int64_t>(number - from.stretch),
                          .after = static_cast<float>(from.time - from.since),
                          .site = ticket.record.site,
                          .index = keep_steps_ ? static_cast<uint32_t>(ticket.id.index) : 0,
                          .previous_core = from.core,
                          .pipe = pipe,
                          .launching = ticket.record.action == Action::NewBlock});
  return {from.time, from.time, number, ticket.id.core};
}

void Ledger::charge_work(const Ticket& ticket, Pipe pipe, double cycles) {
  (*ticket.site)[pipe].work += cycles;
  core(ticket.id.core).busy[pipe] += cycles;
}

void Ledger::place(const Ticket& ticket, double start, double end, StepId cause, StepTime::Fate fate) {
  const IssueRecord& record = ticket.record;
  (*ticket.site)[record.pipe].count += record.action == Action::Marker ? 0 : 1;
  if (!keep_steps_) return;
  const auto [name, is_new] = mnemonics_.try_emplace(record.mnemonic, result_.mnemonics.size());
  if (is_new) result_.mnemonics.emplace_back(record.mnemonic);
  StepTime& step = core(ticket.id.core).steps[ticket.id.index - 1];
  step = {.issue = std::llrint(ticket.issued.time),
          .site = record.site,
          .cause_index = static_cast<uint32_t>(cause.index),
          .cause_core = cause.core,
          .mnemonic = name->second,
          .pipe = record.pipe,
          .role = role_of(record.action),
          .fate = fate};
  step.in_queue = cycles_between(step.issue, start);
  step.duration = cycles_between(step.start(), end);
}

void Ledger::trace_critical_path(const Moment& end) {
  double cycles = end.time - end.since;
  CoreSlot slot = end.core;
  for (uint64_t number = end.stretch; number != 0;) {
    const Stretch stretch = stretches_[slot][number - 1];
    if (!stretch.launching) {
      const CoreKind kind = core(slot).id.kind;
      result_.critical_path[kind][stretch.pipe] += cycles;
      sites_[kind][stretch.site][stretch.pipe].critical += cycles;
      if (stretch.index != 0) core(slot).steps[stretch.index - 1].critical = true;
    }
    cycles = stretch.after;
    number -= stretch.back;
    slot = stretch.previous_core;
  }
}

LaunchTiming Ledger::close(const Moment& end) {
  trace_critical_path(end);
  for (const CoreKind kind : kAll<CoreKind>) {
    for (const auto& [site, pipes] : sites_[kind]) {
      for (const Pipe pipe : kAll<Pipe>) {
        const SiteTiming& sums = pipes[pipe];
        if (sums.count == 0 && sums.work == 0) continue;
        result_.sites.push_back({site, kind, pipe, sums.count, sums.work, sums.waiting, sums.critical});
      }
    }
  }
  std::sort(result_.sites.begin(), result_.sites.end(), [](const SiteTiming& one, const SiteTiming& other) {
    return std::tie(one.site, one.kind, one.pipe) < std::tie(other.site, other.kind, other.pipe);
  });
  result_.cycles = end.time;
  return std::move(result_);
}

}  // namespace ascemu
