#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "emu/base/ids.h"
#include "emu/execute/insn.h"
#include "isa/model/insn/rules.h"

// An instruction with a body holds many inner instructions in its payload, each with a site of its own. Only running it
// shows what it touches, so it is run apart from the core, shown to the observers, and then committed.

namespace ascemu {

class BodyView;
class FunctionRun;
class LocalMemory;
class PhaseRun;

// The core, as a body sees it. An inner site of 0 stands for the instruction as a whole.
class BodyHost {
 public:
  virtual const LocalMemory& memory() const = 0;
  virtual bool holds(const Access& access) const = 0;
  virtual void report(const Violation& violation, SiteId inner) = 0;
  // For an access that the core does not hold. Returns whether the launch may go on.
  virtual bool report_overrun(const Access& access) = 0;

 protected:
  ~BodyHost() = default;
};

// One execution.
class Body {
 public:
  using Run = std::variant<const FunctionRun*, const PhaseRun*>;

  virtual void commit(const Footprint& touched, LocalMemory& memory) const = 0;
  virtual bool changes_gm() const { return false; }

  // For what an observer does differently for each kind. One that it lacks fails to compile.
  template <class Visit>
  auto visit(Visit&& visit) const {
    return std::visit([&visit](const auto* run) { return visit(*run); }, as_run());
  }

 protected:
  ~Body() = default;
  virtual Run as_run() const = 0;
};

// What a kind with a body has in place of `touch` and `execute`. It goes in `body_of(const Kind&)`, before the kind's
// ASCEMU_DEFINE_KIND. The payload may come from a damaged trace.
struct BodyKind {
  // Adds what it touches. Null if it broke a rule; otherwise valid until this thread runs the next.
  const Body* (*run)(const Insn& insn, BodyHost& host, Footprint& touched);
  // Those of the inner instructions. Empty if there are none.
  std::vector<SiteId> (*sites)(const Insn& insn);
  // `before` is the core's memory as the instruction begins. Its on-chip part must stay so while the view lives.
  std::unique_ptr<BodyView> (*view)(const Insn& insn, const LocalMemory& before);
};

}  // namespace ascemu
