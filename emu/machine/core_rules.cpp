// The checks that an instruction must pass before it may execute. They stay on with --no-check.

#include <fmt/core.h>

#include "emu/execute/body.h"
#include "emu/machine/bounds.h"
#include "emu/machine/core.h"
#include "emu/machine/machine.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

Finding finding_of(const Violation& violation) {
  return {violation.kind, violation.severity, literal(violation.message), literal(violation.fix)};
}

[[noreturn]] void reject_for_core(const char* lacks, CoreKind kind) {
  Rules::fail(FindingKind::BadOperand, fmt::format("an {} has no {}", name_of(kind), lacks),
              fmt::format("guard the call with {}", kind == CoreKind::AIC ? "ASCEND_IS_AIV" : "ASCEND_IS_AIC"));
}

Finding refused_queue_call(QueueOp op) {
  Finding finding{.kind = FindingKind::QueueMisuse};
  if (op == QueueOp::AllocTensor) {
    finding.message = "AllocTensor finds no free buffer in this queue, and would spin for ever";
    finding.fix = "call FreeTensor on an earlier tensor first, or give the queue more buffers in InitBuffer";
  } else if (op == QueueOp::DeQue) {
    finding.message = "DeQue of an empty queue";
    finding.fix = "call EnQue once before each DeQue, on the same queue";
  } else if (op == QueueOp::EnQue) {
    finding.message = "EnQue into a full queue, or of a tensor that this queue has not handed out";
    finding.fix = "call DeQue first or raise the queue's depth, and enqueue only what AllocTensor gave";
  } else {
    finding.message = "FreeTensor of a tensor that is already free, or that this queue has not handed out";
    finding.fix = "free each tensor once, through the queue that allocated it";
  }
  return finding;
}

// Markers that carry a finding. The checker adds the history of a queue or of event ids to theirs.
[[gnu::noinline]] void add_marked_finding(Decoded& decoded) {
  if (const auto* diagnostic = decoded.insn.as<Diagnostic>()) {
    const std::string_view text = decoded.insn.text();
    const size_t split = std::min(text.find('\0'), text.size());
    decoded.findings.push_back({diagnostic->kind, diagnostic->severity, literal(text.substr(0, split)),
                                literal(text.substr(std::min(split + 1, text.size())))});
    decoded.fatal = diagnostic->severity == Severity::Error && !diagnostic->goes_on;
  } else if (const auto* call = decoded.insn.as<QueueCall>(); call != nullptr && call->refused) {
    decoded.findings.push_back(refused_queue_call(call->op));
    decoded.fatal = true;
  } else if (const auto* event = decoded.insn.as<EventIdCall>();
             event != nullptr && event->op == EventIdOp::Exhausted) {
    decoded.findings.push_back(
        {FindingKind::FlagMisuse, Severity::Error,
         fmt::format("all {} event ids of {}_{} are in use", kEventIds, name_of(event->from), name_of(event->to)),
         "release ids with ReleaseEventID after their wait, or keep fewer queue buffers in flight"});
    decoded.fatal = true;
  }
}

bool accepts(const Generation& generation, const Insn& insn) {
  const bool on_vector = generation.cores[CoreKind::AIV].pipes.contains(insn.pipe());
  const CoreKind kind = on_vector ? CoreKind::AIV : CoreKind::AIC;
  Rules rules(generation, kind);
  try {
    if (insn.kind->check != nullptr) insn.kind->check(insn.data, rules);
  } catch (const Violation& violation) {
    return violation.kind != FindingKind::Unsupported;
  }
  return generation.cores[kind].pipes.contains(insn.pipe());
}

// "; it exists on dav-3510 (950PR)", or nothing.
std::string chips_that_accept(const Insn& insn) {
  std::string names;
  for (const Generation* generation : kGenerations) {
    if (!accepts(*generation, insn)) continue;
    names += fmt::format("{}{} ({})", names.empty() ? "" : " and ", generation->name,
                         default_chip_of(generation->name)->name);
  }
  return names.empty() ? "" : "; it exists on " + names;
}

void check_all_cores_can_meet(const CrossSet& set, const Machine& machine) {
  if (set.mode != CrossMode::AllOfKind || machine.launch().blocks <= machine.groups()) return;
  Rules::fail(FindingKind::Deadlock,
              fmt::format("all {} blocks must meet here, but only {} run at a time on the {}", machine.launch().blocks,
                          machine.groups(), machine.chip().name),
              fmt::format("launch at most {} blocks", machine.groups()));
}

}  // namespace

void Core::decode_marker(Decoded& decoded) {
  const auto* call = decoded.insn.as<QueueCall>();
  if (call == nullptr || call->refused) add_marked_finding(decoded);
}

void Core::apply_rules(Decoded& decoded) const {
  const InsnKind& kind = *decoded.insn.kind;
  const void* insn = decoded.insn.data;
  try {
    const Generation& generation = memory_.generation();
    if (!generation.cores[id_.kind].pipes.contains(decoded.pipe)) {
      reject_for_core(fmt::format("{} pipe", name_of(decoded.pipe)).c_str(), id_.kind);
    }
    if (kind.check != nullptr) {
      Rules rules(generation, id_.kind);
      kind.check(insn, rules);
      for (const Violation& warning : rules.warnings()) decoded.findings.push_back(finding_of(warning));
    }
    if (kind.touch != nullptr) {
      kind.touch(insn, decoded.touched);
      decoded.fatal = check_bounds(decoded.touched.begin(), decoded.touched.end(), decoded.findings);
    } else if (const auto* set = decoded.insn.as<CrossSet>()) {
      check_all_cores_can_meet(*set, *machine_);
    }
  } catch (const Violation& violation) {
    decoded.findings.push_back(finding_of(violation));
    if (violation.kind == FindingKind::Unsupported) decoded.findings.back().message += chips_that_accept(decoded.insn);
    decoded.fatal = true;
  }
}

inline bool Core::holds(const Access& access) const {
  if (access.at.space == Space::GM) return stays_in_allocation(access, machine_->gm());
  return access.begin() >= 0 && access.span <= memory_.reach(access.at.space) - access.begin();
}

bool Core::check_bounds(const Access* first, const Access* last, std::vector<Finding>& findings) const {
  for (const Access* access = first; access != last; ++access) {
    const Space space = access->at.space;
    if (holds(*access) || !access->happens()) continue;
    if (space == Space::AIC_L1 && memory_.reach(space) == 0) {
      Rules::fail(FindingKind::BadOperand, "the copy goes to L1, but this kernel has no AIC",
                  "mark the kernel __mix__(1, 2)");
    }
    if (space != Space::GM && memory_.reach(space) == 0) reject_for_core(name_of(space), id_.kind);
    Overrun overrun = explain_overrun(*access, *machine_, id_.kind);
    findings.push_back(std::move(overrun.finding));
    if (overrun.fatal) return true;
  }
  return false;
}

class Core::HostOfBody final : public BodyHost {
 public:
  HostOfBody(const Core& core, const Step& step) : core_(core), step_(step) {}

  const LocalMemory& memory() const override { return core_.memory_; }
  bool holds(const Access& access) const override { return core_.holds(access); }
  void report(const Violation& violation, SiteId inner) override { report_at(finding_of(violation), inner); }
  bool report_overrun(const Access& access) override {
    Overrun overrun = explain_overrun(access, *core_.machine_, core_.id_.kind);
    report_at(std::move(overrun.finding), access.site);
    return !overrun.fatal;
  }

 private:
  void report_at(Finding finding, SiteId inner) const {
    Step inside = step_;
    if (inner != 0) inside.site = inner;
    core_.report(std::move(finding), inside);
  }

  const Core& core_;
  const Step& step_;
};

bool Core::run_body(Step& step, Footprint& touched) {
  HostOfBody host(*this, step);
  last_body_ = step.id.index;
  const Body* body = step.insn.kind->body->run(step.insn, host, touched);
  if (body == nullptr) {
    for (Observer* observer : machine_->observers()) observer->rejected(step, *this);
  }
  step.body = body;
  return body != nullptr;
}

bool Core::refine(const Step& step, Footprint& touched) {
  const size_t known = touched.size();
  std::vector<Finding> findings;
  bool fatal = true;
  try {
    step.insn.kind->refine(step.insn.data, touched, memory_);
    fatal = check_bounds(touched.begin() + known, touched.end(), findings);
  } catch (const Violation& violation) {
    findings.push_back(finding_of(violation));
  }
  memory_.open_work(touched);
  for (Finding& finding : findings) report(std::move(finding), step);
  if (fatal) {
    for (Observer* observer : machine_->observers()) observer->rejected(step, *this);
  }
  return !fatal;
}

}  // namespace ascemu
