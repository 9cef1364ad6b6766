#include <fmt/core.h>

#include "emu/analysis/debug/core_state.h"
#include "ui/gui/panels/panels.h"

namespace ascemu::gui {
namespace {

void draw_mask_lanes(const debug::VectorMask& mask) {
  constexpr uint32_t kLanesEachRow = 32;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float label = px(30);
  const ImVec2 size(ImFloor(std::min((ImGui::GetContentRegionAvail().x - label - px(12)) / kLanesEachRow, px(20))),
                    px(16));
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, size.y * ceil_div(mask.lanes, kLanesEachRow)});
  for (uint32_t lane = 0; lane < mask.lanes; ++lane) {
    const uint32_t line = lane / kLanesEachRow;
    const uint32_t column = lane % kLanesEachRow;
    const uint32_t group = column / 8;
    const ImVec2 start = corner + ImVec2(label + size.x * column + px(4) * group, size.y * line);
    const ImRect box(start, start + size - ImVec2(px(2), px(2)));
    if (column == 0)
      draw_text({corner.x, box.Min.y, start.x - px(6), box.Max.y}, std::to_string(lane), colours().faint, look().small,
                1);
    fill(box, mask.active(lane) ? colours().good : colours().raised, px(2));
    if (ImGui::IsMouseHoveringRect(box.Min, box.Max))
      show_tip(fmt::format("Lane {} is {}", lane, mask.active(lane) ? "on" : "off"));
  }
}

void draw_vector_mask(const debug::VectorMask& mask, bool of_instruction) {
  heading(of_instruction ? "Vector mask of this instruction" : "Vector mask register");
  uint32_t active = 0;
  for (uint32_t lane = 0; lane < mask.lanes; ++lane) active += mask.active(lane) ? 1 : 0;
  const bool counts = mask.mode == MaskMode::Count;
  text(counts ? fmt::format("Counter mode: {} elements", count_text(mask.low))
              : fmt::format("Bit mode: {} of {} lanes", active, mask.lanes));
  if (of_instruction) {
    ImGui::SameLine();
    text(fmt::format("in {} repeat{}", mask.repeats,
                     mask.repeats == 1 ? ""
                     : counts          ? "s; the last is shown"
                                       : "s"),
         colours().dim);
  }
  if (of_instruction || !counts) draw_mask_lanes(mask);
}

}  // namespace

void draw_registers(Session& session) {
  debug::Debugger& debugger = session.debugger();
  if (debugger.at_function()) {
    paragraph("Step into this function to see its RegTensors and MaskRegs, or its threads.", colours().dim);
    if (button("Step into it", "F11", true)) return session.enter(0);
  }
  const CoreId core = debugger.current().core();
  const Registers& registers = debugger.core(core).registers();
  if (const std::optional<debug::VectorMask> own = debug::mask_of(debugger.effect().instruction.insn()))
    draw_vector_mask(*own, true);
  if (debugger.trace().chip().generation.cores[core.kind].spaces.contains(Space::UB))
    draw_vector_mask(debug::mask_register(registers), false);

  heading("Other registers of " + core.name());
  fact("Atomic", 120);
  text(debug::atomic_text(registers),
       registers[Register::AtomicOp] == 0 ? colours().text : colours().severity[Severity::Warning]);
  constexpr EnumSet<Register> kShownAbove{Register::MaskLow, Register::MaskHigh, Register::MaskMode, Register::AtomicOp,
                                          Register::AtomicType};
  for (const Register which : kAll<Register>) {
    if (kShownAbove.contains(which) || (registers[which] == power_on_registers()[which] && which != Register::Ctrl))
      continue;
    fact(name_of(which), 120);
    text(fmt::format("{:#018x}", registers[which]), colours().text, look().mono);
  }
  text("The rest are as at power-on.", colours().faint, look().small);
}

}  // namespace ascemu::gui
