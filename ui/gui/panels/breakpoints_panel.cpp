#include "ui/gui/panels/breakpoints_panel.h"

#include <set>

#include "emu/analysis/debug/breakpoints.h"
#include "emu/analysis/debug/names.h"

namespace ascemu::gui {
namespace {

// The API functions and mnemonics of a launch.
std::vector<std::string> instruction_kinds(const debug::Catalog& catalog, const debug::Launch& launch) {
  std::set<std::string> kinds(launch.timing.mnemonics.begin(), launch.timing.mnemonics.end());
  for (const SiteTiming& site : launch.timing.sites) {
    if (site.pipe != Pipe::S && site.work > 0) kinds.insert(catalog.sources.site(site.site).api);
  }
  kinds.erase("");
  return {kinds.begin(), kinds.end()};
}

}  // namespace

void BreakpointsPanel::draw_list() {
  if (session_.breakpoints.empty()) {
    return paragraph("Click left of a line number, or add one below. F5 runs to the next, and Shift+F5 back.",
                     colours().dim);
  }
  for (const debug::Breakpoint& breakpoint : std::vector(session_.breakpoints)) {
    const Row line = row(px(21));
    const float x = draw_text(line.box, "●", colours().severity[Severity::Error]);
    draw_sides(right_of(line.box, x + px(6)), debug::describe(session_.catalog(), breakpoint), colours().text, "✕",
               line.hovered ? colours().text : colours().faint);
    if (!line.clicked) continue;
    const auto* on_line = std::get_if<debug::LineBreak>(&breakpoint);
    if (ImGui::GetMousePos().x > line.box.Max.x - px(24)) {
      session_.toggle(breakpoint);
    } else if (on_line != nullptr) {
      session_.line = on_line->line;
    }
  }
}

// Of the breakpoint on the selected line, which it sets if there is none.
void BreakpointsPanel::draw_filter() {
  debug::LineBreak line{session_.line};
  const auto known = std::ranges::find(session_.breakpoints, debug::Breakpoint(line));
  if (ImGui::GetActiveID() != ImGui::GetID("##filter"))
    filter_ = known != session_.breakpoints.end() ? std::get<debug::LineBreak>(*known).filter_text() : "";
  const bool entered = text_field("##filter", "This line if tile == 2", ImGui::GetContentRegionAvail().x, filter_);
  tip("A core, the first hit to stop at, and a condition, each if you like:\non aiv1 from 3 if tile == 2 && "
      "tiling.rows > 8");
  if (!entered || line.line.number == 0) return;
  session_.attempt([&] {
    debug::parse_filter(session_.debugger().launch(), filter_, line);
    std::erase(session_.breakpoints, debug::Breakpoint(line));
    session_.toggle(line);
  });
}

void BreakpointsPanel::draw_adders() {
  heading("Stop at");
  const debug::LineBreak line{session_.line};
  if (button("This line", "The selected line  (F9)", session_.has(line)) && line.line.number != 0)
    session_.toggle(line);
  flow(button_width("First NaN"));
  if (button("First NaN", "The first NaN that each line writes", session_.has(debug::NanBreak{})))
    session_.toggle(debug::NanBreak{});
  flow(px(90));
  std::vector<std::string> kinds = instruction_kinds(session_.catalog(), session_.debugger().launch());
  kinds.insert(kinds.begin(), "Every…");
  size_t kind = 0;
  if (choice("kind", px(90), kinds.size(), kind, [&](size_t i) { return kinds[i]; }) && kind != 0)
    session_.toggle(debug::KindBreak{kinds[kind]});
  draw_filter();
  if (!text_field("##range", "Writes to z, z[17] or z[0]..z[63]", ImGui::GetContentRegionAvail().x, range_)) return;
  session_.attempt([&] {
    debug::Debugger& debugger = session_.debugger();
    session_.toggle(debug::Watch{debug::parse_range(debugger, debugger.current().core(), range_), range_});
    range_.clear();
  });
}

void BreakpointsPanel::draw() {
  draw_list();
  draw_adders();
}

}  // namespace ascemu::gui
