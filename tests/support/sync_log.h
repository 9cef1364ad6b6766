#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "emu/machine/observer.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/sync.h"

namespace ascemu::test {

// The flags, barriers and queue calls that were issued, as text: "set MTE2_V 0", "EnQue 64".
class SyncLog final : public Observer {
 public:
  bool serial() const override { return true; }

  void issued(const Step& step, const Core& /*core*/) override {
    if (const auto* set = step.insn.as<SetFlag>()) add_flag("set", *set);
    if (const auto* wait = step.insn.as<WaitFlag>()) add_flag("wait", *wait);
    if (const auto* barrier = step.insn.as<Barrier>()) lines.push_back(fmt::format("barrier {}", name_of(barrier->on)));
    if (step.insn.as<BarrierAll>() != nullptr) lines.emplace_back("barrier ALL");
    if (const auto* call = step.insn.as<QueueCall>())
      lines.push_back(fmt::format("{} {}", name_of(call->op), call->begin));
  }

  std::vector<std::string> lines;

 private:
  void add_flag(const char* verb, const Flag& flag) {
    if (flag.author == SyncAuthor::AutoSync) return;
    lines.push_back(fmt::format("{} {}_{} {}", verb, name_of(flag.from), name_of(flag.to), flag.id));
  }
};

}  // namespace ascemu::test
