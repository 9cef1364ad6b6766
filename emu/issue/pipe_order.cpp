#include "emu/issue/pipe_order.h"

namespace ascemu {
namespace {

// Among the pipes that can advance, the one whose head `rank` puts highest.
template <class Rank>
std::optional<Pipe> best_ready_pipe(const Core& core, Rank&& rank) {
  std::optional<Pipe> best;
  int64_t best_rank = 0;
  for (const Pipe pipe : kAll<Pipe>) {
    if (!core.can_advance(pipe)) continue;
    const int64_t own = rank(static_cast<int64_t>(core.queue(pipe).front().index));
    if (best && own <= best_rank) continue;
    best = pipe;
    best_rank = own;
  }
  return best;
}

// The pipe that has to move for `pipe` to move.
std::optional<Pipe> pipe_needed_by(const Core& core, Pipe pipe) {
  for (size_t hops = 0; hops < kEnumSize<Pipe> && !core.queue(pipe).empty(); ++hops) {
    if (core.can_advance(pipe)) return pipe;
    const auto* wait = core.queue(pipe).front().insn().as<WaitFlag>();
    if (wait == nullptr) break;
    pipe = wait->from;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Pipe> PipeOrder::unforced(const Core& core) {
  // Any depth is legal; this one bounds memory and still lets several loop iterations overlap.
  constexpr size_t kDeepestQueue = 64;
  if (core.drained()) return std::nullopt;
  if (eager()) return forced(core);
  for (const Pipe pipe : kAll<Pipe>) {
    if (core.queue(pipe).size() <= kDeepestQueue) continue;
    if (const std::optional<Pipe> needed = pipe_needed_by(core, pipe)) return needed;
  }
  return kind_ == Schedule::Kind::Random && random_() % 5 < 2 ? forced(core) : std::nullopt;
}

std::optional<Pipe> PipeOrder::forced(const Core& core) {
  if (eager()) return best_ready_pipe(core, [](int64_t index) { return -index; });
  if (kind_ == Schedule::Kind::Random) return best_ready_pipe(core, [this](int64_t) { return random_(); });
  if (const std::optional<Pipe> needed = pipe_needed_by(core, Pipe::S)) return needed;
  return best_ready_pipe(core, [](int64_t index) { return index; });
}

}  // namespace ascemu
