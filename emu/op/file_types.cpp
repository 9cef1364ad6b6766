#include "emu/op/file_types.h"

#include <algorithm>
#include "emu/execute/stated_type.h"
#include "isa/model/insn/marker.h"

namespace ascemu::op {

void FileTypes::watch(const Buffer& buffer, int64_t gm_offset) {
  watched_.push_back({buffer.name, buffer.tensor.type, gm_offset, gm_offset + buffer.tensor.size_in_bytes()});
  ++unsettled_;
}

void FileTypes::follow(const Step& step, Watched& buffer) {
  if (!buffer.core) {
    const bool reads_it = std::ranges::any_of(step.touched, [&](const Access& it) {
      return it.at.space == Space::GM && it.reads() && it.begin() >= buffer.begin && it.begin() < buffer.end;
    });
    for (const Access& access : step.touched) {
      if (!reads_it || !access.writes() || access.at.space == Space::GM) continue;
      buffer.core = step.id.core;
      buffer.copy = access.at;
    }
    return;
  }
  if (buffer.core != step.id.core) return;
  const auto* queued = step.insn.as<QueueCall>();
  if (queued != nullptr && queued->op == QueueOp::EnQue && queued->space == buffer.copy.space &&
      queued->begin == buffer.copy.offset) {
    buffer.read_as = queued->type;
  }
  for (const Access& access : step.touched) {
    if (access.at.space != buffer.copy.space || access.begin() != buffer.copy.offset) continue;
    buffer.is_settled = true;
    if (access.reads() && !buffer.read_as) buffer.read_as = stated_type(step.insn, Use::Read);
  }
}

void FileTypes::after(const Step& step, const Core& /*core*/) {
  // A buffer that is only written never settles, so only the start of each core's work is followed.
  constexpr uint64_t kFollowedSteps = 2000;
  if (unsettled_ == 0 || step.id.index > kFollowedSteps) return;
  const std::scoped_lock lock(mutex_);
  for (Watched& buffer : watched_) {
    if (buffer.is_settled) continue;
    follow(step, buffer);
    if (buffer.is_settled) --unsettled_;
  }
}

// Kernels also move floats as integers of their size, and anything as bytes.
void FileTypes::launch_end(const Machine& /*machine*/, LaunchEnd /*end*/) {
  for (const Watched& buffer : watched_) {
    const DType given = buffer.type->part;
    const DType read = buffer.read_as.value_or(given);
    if (read == given || (!is_float(read) && (bits_of(read) == bits_of(given) || bits_of(read) <= 8))) continue;
    const char* wanted = element_type_of(read).name;
    fmt::print(stderr,
               "ascemu: warning: --arg {} is {}, and the kernel reads it as {}; add :{} to its value to convert it, or "
               ":{} to keep it\n",
               buffer.name, buffer.type->name, wanted, wanted, buffer.type->name);
  }
}

}  // namespace ascemu::op
