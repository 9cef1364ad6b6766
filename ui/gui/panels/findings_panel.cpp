#include <fmt/core.h>

#include "emu/report/present.h"
#include "ui/gui/panels/panels.h"

namespace ascemu::gui {
namespace {

void draw_party(Session& session, size_t index, size_t number) {
  const debug::Catalog& catalog = session.catalog();
  const Finding& finding = catalog.findings[index];
  const Party& party = finding.parties[number];
  const Row line = row(px(21), catalog.ordinal_of(finding, party) == session.debugger().cursor() &&
                                   catalog.sources.site(party.site).line() == session.debugger().line());
  draw_badge({line.box.Min.x + px(7), line.box.GetCenter().y}, number + 1, colours().severity[finding.severity]);
  const debug::SiteFacts& site = catalog.sources.site(party.site);
  const std::string place = session.short_name(site.line());
  const std::string label =
      !party.label.empty() ? printable(party.label)
      : party.core         ? fmt::format("{} on {}", site.api.empty() ? "An access" : site.api, name_of(party.pipe))
                           : "The host";
  const std::string core = party.core ? party.core->name() : "host";
  draw_sides(right_of(line.box, line.box.Min.x + px(20)), label, colours().text, place, colours().accent);
  if (line.hovered) show_tip(fmt::format("{}\n{}, {}", label, core, place));
  if (line.clicked) session.show_finding(index, number);
}

void draw_finding(Session& session, size_t index) {
  const debug::Catalog& catalog = session.catalog();
  const Finding& finding = catalog.findings[index];
  const bool shown = session.finding() == &finding;
  const Row title = row(px(21));
  if (shown && session.finding_is_new) ImGui::SetScrollFromPosY(title.box.Min.y - ImGui::GetWindowPos().y - px(8), 0);
  float x = draw_text(title.box, shown ? "▾" : "▸", colours().dim);
  x = draw_text(right_of(title.box, x + px(6)), public_name(finding.kind), colours().severity[finding.severity],
                look().bold);
  const std::string detail = shown || finding.parties.empty()
                                 ? public_name(finding.severity)
                                 : session.short_name(catalog.sources.site(finding.parties.front().site).line());
  draw_sides(right_of(title.box, x + px(8)), detail, colours().dim,
             finding.count > 1 ? "×" + count_text(finding.count) : "", colours().dim);
  if (title.hovered && !shown) show_tip(printable(finding.message));
  if (title.clicked) shown ? session.hide_finding() : session.show_finding(index);
  if (!shown) return;
  session.finding_is_new = false;
  for (size_t party = 0; party < finding.parties.size(); ++party) draw_party(session, index, party);
  ImGui::Dummy({0, 0});
  paragraph(printable(finding.message));
  if (!finding.fix.empty()) paragraph("Fix: " + printable(finding.fix), colours().good);
  ImGui::Dummy({0, 0});
}

}  // namespace

void draw_findings(Session& session) {
  const debug::Catalog& catalog = session.catalog();
  for (const std::string& caveat : catalog.caveats) paragraph(caveat, colours().severity[Severity::Warning]);
  if (catalog.findings.empty()) {
    empty_note("No findings",
               "If a result is wrong, click it in the buffer panel to see which line wrote it, and from what.");
  }
  for (size_t i = 0; i < catalog.findings.size(); ++i) draw_finding(session, i);
}

}  // namespace ascemu::gui
