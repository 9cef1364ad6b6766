#include "emu/timing/simulation.h"

#include <functional>
#include <queue>
#include <utility>

#include "emu/timing/core_clock.h"

namespace ascemu {
namespace {

// Each pipe acts when simulated time reaches its `free`. A pipe that cannot go on leaves the agenda until the thing
// that it lacks wakes it. The scalar pipe also issues.
class Simulation {
 public:
  Simulation(const Chip& chip, std::span<CoreRecords> records, SpoolStore& store, bool keep_steps)
      : chip_(chip), table_(timing_of(chip)), gm_(chip), ledger_(records, store, keep_steps), cores_(records.size()) {
    for (CoreSlot slot = 0; slot < static_cast<CoreSlot>(cores_.size()); ++slot) {
      CoreClock& core = cores_[slot];
      core.issues = &records[slot].issues;
      for (const Pipe pipe : kAll<Pipe>) {
        core.pipes[pipe] = {
            .core = slot, .pipe = pipe, .records = &records[slot].pipes[pipe], .depth = table_.queue_depth};
      }
      core.window.resize(table_.gm.window[records[slot].id.kind]);
      PipeClock& scalar = core.pipes[Pipe::S];
      scalar.free.time = ledger_.core(slot).start = cycles_in(chip, table_.launch_ns + slot * table_.core_stagger_ns);
      wake(scalar);
    }
  }

  LaunchTiming run() {
    do {
      while (!agenda_.empty()) take_turn();
    } while (deepen_full_queues());

    Moment end;
    for (const CoreClock& core : cores_) end = later(end, core.drained());
    for (CoreSlot slot = 0; slot < static_cast<CoreSlot>(cores_.size()); ++slot) close_core(slot, end.time);
    LaunchTiming timing = ledger_.close(end);
    timing.chip = &chip_;
    timing.mhz = chip_.mhz;
    timing.gm = gm_.traffic();
    return timing;
  }

 private:
  void wake(PipeClock& pipe) {
    if (!std::exchange(pipe.awake, true)) agenda_.emplace(std::max(now_, pipe.free.time), &pipe);
  }

  void take_turn() {
    PipeClock& pipe = *agenda_.top().second;
    now_ = agenda_.top().first;
    agenda_.pop();
    do {
      if (pipe.free.time > now_ && !agenda_.empty() && pipe.free.time > agenda_.top().first) {
        agenda_.emplace(pipe.free.time, &pipe);
        return;
      }
      now_ = std::max(now_, pipe.free.time);
    } while (act(pipe));
    pipe.awake = false;
  }

  // Returns false if the pipe cannot go on.
  bool act(PipeClock& pipe) {
    if (pipe.queue.empty()) return pipe.pipe == Pipe::S && issue(pipe);
    if (!pipe.head) {
      // The step never executed.
      if (pipe.records->work.done()) return false;
      pipe.free = later(pipe.free, pipe.queue.front().issued);
      pipe.head = {pipe.records->work.take(), pipe.free.time};
    } else if (!pipe.head->start) {
      if (!await_causes(pipe)) return false;
      if (pipe.queue.front().record.action == Action::DrainAll && !await_all_pipes(pipe)) return false;
      start(pipe);
    } else {
      send_requests(pipe);
    }
    if (pipe.head->start && pipe.head->work.transfers == 0 && pipe.requests.done()) finish(pipe);
    return true;
  }

  bool issue(PipeClock& scalar) {
    CoreClock& core = cores_[scalar.core];
    if (core.issues->done()) return false;
    const IssueRecord record = core.issues->peek();
    if (record.action == Action::NewBlock) {
      if (!await_all_pipes(scalar)) return false;
      const Ticket ticket = ledger_.admit({scalar.core, 0}, core.issues->take());
      const bool first = !std::exchange(core.started, true);
      const double cycles = cycles_in(chip_, first ? table_.prologue_ns : table_.block_gap_ns);
      scalar.free = ledger_.begin(ticket, Pipe::S, scalar.free) + cycles;
      if (first) ledger_.core(scalar.core).busy[Pipe::S] += cycles;
      return true;
    }
    PipeClock& target = core.pipes[record.pipe];
    if (target.queue.size() >= target.depth) {
      core.scalar_awaits = &target;
      return false;
    }
    Ticket ticket = ledger_.admit({scalar.core, ++core.issued}, core.issues->take());
    if (record.pipe != Pipe::S) {
      scalar.free = ledger_.begin(ticket, Pipe::S, scalar.free) + record.cycles;
      ledger_.charge_work(ticket, Pipe::S, record.cycles);
    }
    ticket.issued = scalar.free;
    target.queue.push_back(ticket);
    if (target.queue.size() == 1) {
      target.free = later(target.free, ticket.issued);
      wake(target);
    }
    return true;
  }

  bool await_all_pipes(PipeClock& scalar) {
    CoreClock& core = cores_[scalar.core];
    for (PipeClock& pipe : core.pipes) {
      if (&pipe == &scalar || pipe.queue.empty()) continue;
      core.scalar_awaits = &pipe;
      return false;
    }
    scalar.free = core.drained();
    return true;
  }

  bool await_causes(PipeClock& pipe) {
    HeadStep& head = *pipe.head;
    for (; head.work.causes != 0; --head.work.causes, pipe.records->causes.take()) {
      const CauseRecord record = pipe.records->causes.peek();
      const StepId cause{static_cast<CoreSlot>(record.core), pipe.queue.front().id.index - record.back};
      CoreClock& source = cores_[cause.core];
      if (source.pending(cause.index)) {
        source.sleepers.push_back({cause.index, &pipe});
        return false;
      }
      Moment release;
      const auto outcome = std::ranges::find(source.outcomes, cause.index, &CoreClock::Outcome::index);
      if (outcome != source.outcomes.end()) {
        release = head.work.trails ? later(outcome->start, outcome->end + -head.work.cycles) : outcome->end;
      }
      if (release.time >= head.cause_time) std::tie(head.cause, head.cause_time) = std::pair(cause, release.time);
      pipe.free = later(pipe.free, release);
    }
    return true;
  }

  void start(PipeClock& pipe) {
    HeadStep& head = *pipe.head;
    const Ticket& ticket = pipe.queue.front();
    if (ticket.record.action == Action::Drain) pipe.free = later(pipe.free, pipe.drained);
    const double waited = std::max(0.0, pipe.free.time - std::max(head.reached, pipe.drained.time));
    ledger_.charge_waiting(ticket, waited);
    // An instruction waits for its unit flags inside the pipe, which the card's profiler counts as busy.
    if (head.work.trails) ledger_.core(pipe.core).busy[pipe.pipe] += waited;
    head.start = head.work.cycles > 0 ? ledger_.begin(ticket, pipe.pipe, pipe.free) : pipe.free;

    PipeClock& filler = cores_[pipe.core].pipes[Pipe::MTE2];
    if (head.work.reads_l1 && filler.head && filler.head->start && filler.head->work.fills_l1) {
      filler.free.time += head.work.cycles * table_.cube.l1_fill_delay;
      head.work.cycles *= 1 + table_.cube.l1_read_delay;
    }
    pipe.free = *head.start + (head.work.transfers == 0 ? head.work.cycles : table_.pipes[pipe.pipe].setup);
  }

  void send_requests(PipeClock& pipe) {
    // Going a little ahead of the other cores saves most trips through the agenda.
    constexpr double kLookAhead = 32;
    HeadStep& head = *pipe.head;
    if (pipe.requests.done()) {
      pipe.requests.start(pipe.records->transfers.take());
      --head.work.transfers;
    }
    CoreClock& core = cores_[pipe.core];
    while (!pipe.requests.done() && pipe.free.time <= now_ + kLookAhead) {
      const GmRequest request = pipe.requests.next(table_.gm);
      // The place is claimed now, so that pipes which share the window get it in turn.
      double& place = core.window[core.next_place];
      if (++core.next_place == core.window.size()) core.next_place = 0;
      pipe.free.time = std::max(pipe.free.time, place);
      place = gm_.serve(request, now_, pipe.free.time);
      head.answered = std::max(head.answered, place);
      const double streaming = static_cast<double>(request.bytes) * pipe.requests.cycles_per_byte();
      pipe.free.time += std::max<double>(streaming, table_.gm.request_cycles);
    }
  }

  void finish(PipeClock& pipe) {
    CoreClock& core = cores_[pipe.core];
    const HeadStep& head = *pipe.head;
    const Ticket& ticket = pipe.queue.front();
    const Action action = ticket.record.action;
    const bool works = action == Action::Work || action == Action::Marker;
    Moment end = pipe.free;
    if (works) {
      end.time = std::max({end.time + head.work.latency, head.answered, pipe.drained.time});
      ledger_.charge_work(ticket, pipe.pipe, end.time - std::max(head.start->time, pipe.drained.time));
      pipe.drained = end;
      if (pipe.pipe == Pipe::S) pipe.free = end;
    } else {
      ledger_.charge_work(ticket, pipe.pipe, head.work.cycles);
      if (action == Action::Signal) end = later(end, pipe.drained) + head.work.latency;
    }
    ledger_.place(ticket, works ? head.start->time : head.reached, end.time, head.cause, StepTime::Fate::Ran);
    if (head.work.awaited) announce(core, {ticket.id.index, *head.start, end});

    if (core.scalar_awaits == &pipe) {
      core.scalar_awaits = nullptr;
      PipeClock& scalar = core.pipes[Pipe::S];
      scalar.free = later(scalar.free, *head.start + std::max(0.0, now_ - head.start->time));
      wake(scalar);
    }
    pipe.queue.pop_front();
    pipe.head.reset();
  }

  void announce(CoreClock& core, const CoreClock::Outcome& outcome) {
    std::erase_if(core.outcomes, [this](const CoreClock::Outcome& old) { return old.end.time < now_; });
    core.outcomes.push_back(outcome);
    std::erase_if(core.sleepers, [&](const CoreClock::Sleeper& sleeper) {
      if (sleeper.awaits == outcome.index) wake(*sleeper.pipe);
      return sleeper.awaits == outcome.index;
    });
  }

  // The emulator's queues have no limit, so a run may have issued more behind a wait than fits here.
  bool deepen_full_queues() {
    for (CoreClock& core : cores_) {
      if (core.scalar_awaits == nullptr || core.scalar_awaits->queue.size() < core.scalar_awaits->depth) continue;
      std::exchange(core.scalar_awaits, nullptr)->depth *= 2;
      wake(core.pipes[Pipe::S]);
    }
    return !agenda_.empty();
  }

  void close_core(CoreSlot slot, double launch_end) {
    double& core_end = ledger_.core(slot).end;
    core_end = cores_[slot].drained().time;
    for (const PipeClock& pipe : cores_[slot].pipes) {
      for (const Ticket& ticket : pipe.queue) {
        const bool stuck = &ticket == &pipe.queue.front();
        const double start = stuck ? std::max(pipe.free.time, ticket.issued.time) : launch_end;
        ledger_.place(ticket, start, launch_end, {}, stuck ? StepTime::Fate::Stuck : StepTime::Fate::Queued);
        core_end = launch_end;
      }
    }
  }

  const Chip& chip_;
  const TimingTable& table_;
  GmModel gm_;
  Ledger ledger_;
  std::vector<CoreClock> cores_;
  using Turn = std::pair<double, PipeClock*>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> agenda_;
  double now_ = 0;
};

}  // namespace

LaunchTiming simulate(const Chip& chip, std::span<CoreRecords> cores, SpoolStore& store, bool keep_steps) {
  return Simulation(chip, cores, store, keep_steps).run();
}

}  // namespace ascemu
