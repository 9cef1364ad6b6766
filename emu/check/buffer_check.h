#pragma once

#include <array>
#include <map>
#include <optional>

#include "emu/check/tally.h"
#include "isa/model/insn/marker.h"

namespace ascemu::check {

// The on-chip buffers of one core: accesses that leave their buffer, and the life of a queue's tensors.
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

  void begin_block();
  void issued(const Step& step, const Core& core) {
    if (!step.touched.empty()) return check_accesses(step, core);
    if (const auto* queue_call = step.insn.as<QueueCall>()) return call(*queue_call, step, core);
    if (const auto* buffer = step.insn.as<DefineBuffer>()) define(*buffer, step);
  }
  void end_block(const Core& core);

  // The buffer that holds this byte, if any.
  const Buffer* at(Space space, int64_t offset) const;
  // The calls that led up to a refused one.
  std::vector<Party> history_of(const QueueCall& refused, const Core& core) const;

 private:
  void check_accesses(const Step& step, const Core& core);
  void define(const DefineBuffer& buffer, const Step& step);
  void call(const QueueCall& call, const Step& step, const Core& core);
  void check_freed(const Buffer& buffer, const Core& core);
  void report_no_buffer(const Access& access, const Step& step, const Core& core);
  void report_overrun(const Access& access, const Step& step, const Core& core);
  void report_given_up(const Buffer& buffer, const Access& access, const Step& step, const Core& core);
  Buffer* starting_at(Space space, uint32_t begin);

  Tally& tally_;
  EnumArray<Space, std::map<int64_t, Buffer>> buffers_;
  // Recent answers of `starting_at`, by a hash of the question.
  struct Lookup {
    uint64_t key = UINT64_MAX;
    Buffer* buffer = nullptr;
  };
  std::array<Lookup, 64> recent_;
};

}  // namespace ascemu::check
