#include <fmt/core.h>

#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/core_state.h"
#include "emu/analysis/debug/names.h"
#include "emu/report/present.h"
#include "ui/gui/model/timeline_layout.h"
#include "ui/gui/panels/function_panel.h"
#include "ui/gui/panels/panels.h"

namespace ascemu::gui {
namespace {

void draw_instruction_facts(Session& session) {
  const debug::Catalog& catalog = session.catalog();
  const debug::Instruction step = session.debugger().current();
  const uint32_t mhz = step.launch.timing.mhz;
  const ImU32 colour = step.entry.kind < debug::Kind::Set ? colours().kinds[step.entry.kind] : colours().text;
  if (session.variables().arguments()) {
    paragraph(session.call_text(), colour, look().bold);
  } else {
    text(catalog.label_of(step), colour, look().bold);
    ImGui::SameLine();
  }
  text(fmt::format("{} on {}", step.name(), name_of(step.time.pipe)), colours().dim);
  if (step.entry.fate != debug::Fate::Executed) {
    paragraph(
        step.entry.fate == debug::Fate::Rejected ? "It breaks a rule, and stopped the launch." : "It never executed.",
        colours().severity[Severity::Error]);
  } else if (step.entry.kind != debug::Kind::Marker) {
    fact("Time");
    text(fmt::format("{}, from {}", time_text(step.time.duration, mhz), time_text(step.time.start(), mhz)));
    tip(fmt::format("An estimate. It was issued at {}{}.", time_text(step.time.issue, mhz),
                    step.time.critical ? ", and is on the critical path" : ""));
  }
  if (step.entry.kind == debug::Kind::Set) {
    fact("Raises");
    paragraph(step.launch.flags[step.entry.flag]);
  } else if (step.time.role == StepTime::Role::Wait) {
    fact("Waits for");
    paragraph(debug::awaited_by(catalog, step));
  }
  if (const std::optional<Ordinal> cause = step.cause()) {
    fact("Freed by");
    if (link(session.short_name(catalog.line_of(catalog.at(*cause))))) session.go_to(*cause);
  }
}

// A call that does its work in several instructions is shown whole, once it has ended. Returns whether this is one.
bool draw_long_call(Session& session) {
  const debug::Catalog& catalog = session.catalog();
  const debug::Instruction last = session.debugger().current();
  const std::vector<Ordinal> steps = debug::call_ending_at(catalog, last.ordinal);
  const auto works =
      std::ranges::count_if(steps, [&](Ordinal at) { return catalog.entries[at].kind < debug::Kind::Set; });
  if (works < 2 || session.shows_operands || last.entry.fate != debug::Fate::Executed) return false;
  debug::Extent time{INT64_MAX, 0};
  for (const Ordinal at : steps) {
    const StepTime& step = catalog.at(at).time;
    if (step.role == StepTime::Role::Work) time = {std::min(time.begin, step.start()), std::max(time.end, step.end())};
  }
  const uint32_t mhz = last.launch.timing.mhz;
  paragraph(session.call_text(), colours().text, look().bold);
  text(fmt::format("{} instructions, up to {}", steps.size(), last.name()), colours().dim);
  fact("Time");
  text(fmt::format("{}, from {}", time_text(time.end - time.begin, mhz), time_text(time.begin, mhz)));
  if (link("Step into it", look().small)) session.go_to(steps.front());
  return true;
}

void draw_accesses(Session& session) {
  constexpr size_t kMostAccesses = 16;
  debug::Debugger& debugger = session.debugger();
  const Footprint& touched = debugger.effect().instruction.touched;
  const Generation& generation = debugger.trace().chip().generation;
  for (const Access& access : std::span(touched.begin(), std::min(touched.size(), kMostAccesses))) {
    if (!access.happens()) continue;
    const debug::Place place{debug::memory_of(access.at.space, debugger.current().core(), generation),
                             {access.begin(), access.end()}};
    if (!debug::is_programmable(place.memory.space)) continue;
    const std::optional<debug::Region> region = debugger.regions().named_around(place, debugger.cursor());
    const std::string address = debug::address_text(access.at.space, access.begin());
    fact(access.use == Use::Read ? "Reads" : access.use == Use::Write ? "Writes" : "Updates");
    if (link(region ? debugger.regions().element_name(place, region->matrix.type, debugger.cursor()) : address))
      session.reveal(place);
    tip(fmt::format("{} at {}: {} × {} bytes", access.operand, address, access.runs(), access.bytes));
    ImGui::SameLine();
    text(fmt::format("{} B of {}", count_text(access.total_bytes()), name_of(access.at.space)), colours().dim);
  }
  if (touched.size() > kMostAccesses) text(fmt::format("and {} more", touched.size() - kMostAccesses), colours().dim);
}

void draw_call_stack(Session& session) {
  const debug::SourceMap& sources = session.catalog().sources;
  const debug::SiteFacts& site = sources.site(session.debugger().site());
  if (!site.calls.empty()) heading("Call stack");
  for (size_t i = 0; i < site.calls.size(); ++i) {
    const Row line = row(px(19), site.calls[i] == session.line);
    draw_sides(line.box, site.short_function(i), colours().text, session.short_name(site.calls[i]), colours().accent);
    if (line.hovered) show_tip(site.functions[i]);
    if (line.clicked) session.line = site.calls[i];
  }
}

void draw_operands(const Insn& insn) {
  const std::vector<OperandText> operands = describe_operands(insn);
  if (operands.empty()) return;
  heading("Operands of " + std::string(insn.mnemonic()));
  for (const OperandText& operand : operands) {
    draw_sides(row(px(16)).box, operand.name, colours().dim, operand.value, colours().text, look().mono);
  }
}

}  // namespace

void draw_instruction(Session& session) {
  if (!session.debugger().at_function() && draw_long_call(session)) return draw_call_stack(session);
  draw_instruction_facts(session);
  if (session.debugger().at_function()) draw_function_listing(session);
  if (session.debugger().inside() != nullptr) heading("The whole function");
  draw_accesses(session);
  const Insn insn = session.debugger().effect().instruction.insn();
  const bool is_call = session.variables().arguments().has_value();
  if (is_call && link(fmt::format("{} the instruction, {}", session.shows_operands ? "Hide" : "Show", insn.mnemonic()),
                      look().small)) {
    session.shows_operands = !session.shows_operands;
  }
  if (is_call && session.shows_operands) draw_operands(insn);
  draw_call_stack(session);
  if (!is_call) draw_operands(insn);
}

}  // namespace ascemu::gui
