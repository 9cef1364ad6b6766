// A vector function as an instruction with a body.

#include "emu/base/per_thread.h"
#include "emu/execute/define_kind.h"
#include "emu/execute/regs/function_cache.h"
#include "emu/execute/regs/function_view.h"

namespace ascemu {
namespace {

const Body* run_function(const Insn& insn, BodyHost& host, Footprint& touched) {
  // It lies on the heap, since a library that dlopen loads has little thread-local storage.
  auto& functions = per_thread([] { return FunctionCache(); });
  const auto [function, passed] = functions.run(insn, host.memory(), touched);
  for (const regs::Note& note : function.notes()) host.report(note.violation, function.site_of(note));
  return passed ? &function : nullptr;
}

std::vector<SiteId> sites_in_function(const Insn& insn) {
  std::vector<SiteId> sites;
  const RegProgram program = RegProgram::of(insn).value_or(RegProgram{});
  if (program.records.empty()) return sites;
  for (const RegStep& step : program.steps) sites.push_back(step.site);
  return sites;
}

std::unique_ptr<BodyView> view_function(const Insn& insn, const LocalMemory& before) {
  return std::make_unique<FunctionView>(insn, before);
}

}  // namespace

const BodyKind& body_of(const VectorFunction& /*function*/) {
  static constexpr BodyKind kBody{run_function, sites_in_function, view_function};
  return kBody;
}
ASCEMU_DEFINE_KIND(VectorFunction);

}  // namespace ascemu
