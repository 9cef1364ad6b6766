#pragma once

#include <array>
#include <map>
#include <optional>

#include "emu/check/tally.h"
#include "isa/model/insn/marker.h"

namespace ascemu::check {

// The buffers of one core: accesses that leave their buffer or their tensor in GM, and the life of a queue's tensors.
class BufferCheck {
 public:
  struct Call {
    QueueOp op;
    Mention where;
  };
  struct Buffer {
    DefineBuffer defined;
    Mention defined_at;
    // Since the last AllocTensor.
    std::vector<Call> calls;

    bool is(QueueOp op) const { return !calls.empty() && calls.back().op == op; }
    // The kernel has handed it to its queue, and must not touch it.
    bool given_up() const { return is(QueueOp::EnQue) || is(QueueOp::FreeTensor); }
  };

  explicit BufferCheck(Tally& tally) : tally_(tally) {}

  void begin_block(const Core& core);
  void issued(const Step& step, const Core& core) {
    if (!step.touched.empty()) return check_accesses(step, core);
    if (const auto* queue_call = step.insn.as<QueueCall>()) return call(*queue_call, step, core);
    if (const auto* buffer = step.insn.as<DefineBuffer>()) return define(*buffer, step);
    if (const auto* note = step.insn.as<KernelNote>(); note != nullptr && note->fact == KernelFact::FreedUb)
      usable_ub_ += static_cast<uint32_t>(note->value);
  }
  void call(const QueueCall& call, const Step& step, const Core& core);
  // For an instruction with a body, whose accesses are known only once it has run.
  void check_function(const Step& step, const Core& core);
  void end_block(const Core& core);

  // The buffer that holds this byte, if any.
  const Buffer* at(Space space, int64_t offset) const;
  // The calls that led up to a refused one.
  std::vector<Party> history_of(const QueueCall& refused, const Core& core) const;

 private:
  void check_accesses(const Step& step, const Core& core);
  // Returns whether the access is to a buffer on the chip.
  bool check_bounds(const Access& access, const Step& step, const Core& core);
  void define(const DefineBuffer& buffer, const Step& step);
  void check_freed(const Buffer& buffer, const Core& core);
  void report_no_buffer(const Access& access, const Step& step, const Core& core);
  void report_overrun(const Access& access, const Step& step, const Core& core);
  void report_past_size(const Access& access, const Step& step, const Core& core);
  void report_reserved(const Access& access, const Step& step, const Core& core);
  void report_misuse(const QueueCall& call, const Buffer& buffer, const Step& step, const Core& core);
  bool reaches_reserved(const Access& access) const {
    return access.end() > usable_ub_ && access.at.space == Space::UB;
  }
  // The first buffer, other than the access's own, that it touches.
  const Buffer* victim_of(const Access& access) const;
  void report_given_up(const Buffer& buffer, const Access& access, const Step& step, const Core& core);
  Buffer* starting_at(Space space, uint32_t begin);

  Tally& tally_;
  // UB above this is the compiler's and the library's.
  int64_t usable_ub_ = 0;
  EnumArray<Space, std::map<int64_t, Buffer>> buffers_;
  // Recent answers of `starting_at`, by a hash of the question.
  struct Lookup {
    uint64_t key = UINT64_MAX;
    Buffer* buffer = nullptr;
  };
  std::array<Lookup, 64> recent_;
};

}  // namespace ascemu::check
