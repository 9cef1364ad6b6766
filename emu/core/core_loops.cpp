// The repeated steps of a loop, when no observer needs to see each of them.

#include "emu/core/core.h"
#include "emu/core/machine.h"
#include "isa/insn/scalar.h"

namespace ascemu {

std::function<void()> Core::bind(const Decoded& decoded) {
  const Insn& insn = decoded.insn;
  const Shape& shape = *insn.shape;
  if (const auto* write = insn.as<SetRegister>()) return [this, write] { registers_[write->which] = write->value; };
  if (shape.execute == nullptr) return bind_observers(insn);
  if (shape.prepare != nullptr) {
    if (std::function<void()> prepared = shape.prepare(insn.data, memory_)) return prepared;
  }
  return [this, &insn] {
    memory_.set_payload({});
    insn.shape->execute(insn.data, memory_);
  };
}

std::function<void()> Core::bind_observers(const Insn& insn) const {
  std::function<void()> all;
  for (Observer* observer : machine_->observers()) {
    std::function<void()> one = observer->bind(insn, *this);
    if (!one) continue;
    all = !all ? std::move(one) : [all, one] { all(), one(); };
  }
  return all;
}

void Core::catch_up(const Step& step, uint64_t missed) {
  if (const auto* set = step.insn.as<SetFlag>(); set != nullptr && missed != 0) {
    flags_[*set].raise(step.id, step.site, step.pipe);
  } else if (const auto* wait = step.insn.as<WaitFlag>(); wait != nullptr && missed != 0) {
    flags_[*wait].consume();
    flags_[*wait].waits += missed - 1;
  }
  for (Observer* observer : machine_->observers()) observer->catch_up(step, *this, missed);
}

}  // namespace ascemu
