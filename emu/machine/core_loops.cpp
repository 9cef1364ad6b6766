// The repeated steps of a loop, when no observer needs to see each of them.

#include "emu/machine/core.h"
#include "emu/machine/machine.h"
#include "isa/model/insn/scalar.h"

namespace ascemu {

std::function<void()> Core::bind(const Decoded& decoded) {
  std::function<void()> all = effect_of(decoded.insn);
  for (Observer* observer : machine_->observers()) {
    std::function<void()> next = observer->bind(decoded, *this);
    if (!next) continue;
    all = !all ? std::move(next) : [first = std::move(all), then = std::move(next)] {
      first();
      then();
    };
  }
  return all;
}

// Flags wait for `catch_up`.
std::function<void()> Core::effect_of(const Insn& insn) {
  const InsnKind& kind = *insn.kind;
  if (const auto* write = insn.as<SetRegister>()) return [this, write] { registers_[write->which] = write->value; };
  if (kind.execute == nullptr) return {};
  if (kind.prepare != nullptr) {
    if (std::function<void()> prepared = kind.prepare(insn.data, memory_)) return prepared;
  }
  return [this, &insn] {
    memory_.set_payload({});
    insn.kind->execute(insn.data, memory_);
  };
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
