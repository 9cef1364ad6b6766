#include "ui/gui/panels/breakpoints_panel.h"

#include <set>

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
