#pragma once

#include <map>
#include <optional>

#include "emu/check/tally.h"
#include "isa/insn/marker.h"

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
  };

  explicit BufferCheck(Tally& tally) : tally_(tally) {}

  void begin_block();
  void issued(const Step& step, const Core& core);
  void end_block(const Core& core);

  // The buffer that holds this byte, if any.
  const Buffer* at(Space space, int64_t offset) const;
  // The calls that led up to a refused one.
  std::vector<Party> history_of(const QueueCall& refused, const Core& core) const;

 private:
  void define(const DefineBuffer& buffer, const Step& step);
  void call(const QueueCall& call, const Step& step, const Core& core);
  void check_freed(const Buffer& buffer, const Core& core);
  void report_overrun(const Access& access, const Step& step, const Core& core);
  void check_owned(const Access& access, const Step& step, const Core& core);

  Tally& tally_;
  EnumArray<Space, std::map<int64_t, Buffer>> buffers_;
  // The starts of the buffers that the kernel has handed to their queue, and must not touch.
  EnumArray<Space, std::vector<uint32_t>> given_up_;
};

}  // namespace ascemu::check
