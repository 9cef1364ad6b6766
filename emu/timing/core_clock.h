#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <vector>

#include "emu/timing/gm_model.h"
#include "emu/timing/ledger.h"

// The state of one core in simulated time.

namespace ascemu {

// The step at the head of a pipe, once the pipe has reached it.
struct HeadStep {
  WorkRecord work;
  double reached = 0;
  // Set when it has nothing more to wait for.
  std::optional<Moment> start;
  // The cause that came last so far, and when.
  StepId cause;
  double cause_time = 0;
  // When its last request so far completes.
  double answered = 0;
};

struct PipeClock {
  CoreSlot core = 0;
  Pipe pipe = Pipe::S;
  PipeRecords* records = nullptr;
  std::deque<Ticket> queue;
  size_t depth = 0;
  std::optional<HeadStep> head;
  RequestCursor requests;
  // When it can take up more, and when all that it has taken up is complete.
  Moment free;
  Moment drained;
  // It is on the agenda.
  bool awake = false;

  bool holds(uint64_t index) const {
    return !queue.empty() && queue.front().id.index <= index &&
           std::ranges::binary_search(queue, index, {}, [](const Ticket& ticket) { return ticket.id.index; });
  }
};

struct CoreClock {
  // A step that others may wait for, kept until its end is in the past.
  struct Outcome {
    uint64_t index = 0;
    Moment start;
    Moment end;
  };
  struct Sleeper {
    uint64_t awaits = 0;
    PipeClock* pipe = nullptr;
  };

  Spool<IssueRecord>* issues = nullptr;
  bool started = false;
  uint64_t issued = 0;
  EnumArray<Pipe, PipeClock> pipes;
  // The pipe that must move before the scalar unit can.
  PipeClock* scalar_awaits = nullptr;
  std::vector<Outcome> outcomes;
  std::vector<Sleeper> sleepers;
  // When each place for a request to GM falls free. They are taken in turn, as answers are used in order.
  std::vector<double> window;
  size_t next_place = 0;
  // Whether the step has yet to leave its pipe.
  bool pending(uint64_t index) const {
    return index > issued || std::ranges::any_of(pipes, [index](const PipeClock& pipe) { return pipe.holds(index); });
  }

  Moment drained() const {
    Moment last;
    for (const PipeClock& pipe : pipes) last = later(last, later(pipe.drained, pipe.free));
    return last;
  }
};

}  // namespace ascemu
