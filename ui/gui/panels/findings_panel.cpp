#include <fmt/core.h>

#include "emu/report/present.h"
#include "ui/gui/panels/panels.h"

namespace ascemu::gui {
namespace {

void copy_text(Session& session, const std::string& copied) {
  ImGui::SetClipboardText(copied.c_str());
  session.notice = {"Copied"};
}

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
  for (const debug::SkippedSet& set : session.skipped_sets()) {
    const Row line = row(px(21), set.line == session.line);
    draw_sides(right_of(line.box, line.box.Min.x + px(20)), set.label, colours().severity[Severity::Warning],
               session.short_name(set.line), colours().accent);
    if (line.hovered) show_tip(set.label);
    if (line.clicked && set.last) session.go_to(*set.last);
    if (line.clicked) session.line = set.line;
  }
  ImGui::Dummy({0, 0});
  paragraph(printable(finding.message));
  if (!finding.fix.empty()) paragraph("Fix: " + printable(finding.fix), colours().good);
  const Trace& trace = session.debugger().trace();
  if (link("Copy the finding", look().small))
    copy_text(session, finding_text(finding, trace.sites(), trace.sources(), false));
  if (!finding.fix.empty()) ImGui::SameLine(0, px(14));
  if (!finding.fix.empty() && link("Copy the fix", look().small)) copy_text(session, printable(finding.fix));
  ImGui::Dummy({0, 0});
}

void draw_wrong_output(Session& session, size_t index) {
  const debug::WrongOutput& output = session.wrong_outputs()[index];
  const Row title = row(px(21));
  draw_text(title.box, output.region.name + " is wrong", colours().severity[Severity::Error], look().bold);
  if (title.clicked) session.show_wrong_output(index);
  paragraph(output.text);
}

}  // namespace

void draw_findings(Session& session) {
  const debug::Catalog& catalog = session.catalog();
  for (const std::string& caveat : catalog.caveats) paragraph(caveat, colours().severity[Severity::Warning]);
  if (!session.build_errors.empty()) {
    text("It did not run again", colours().severity[Severity::Error], look().bold);
    paragraph(session.build_errors, colours().text, look().small);
    heading("Of the last run");
  }
  for (size_t i = 0; i < session.wrong_outputs().size(); ++i) draw_wrong_output(session, i);
  if (catalog.findings.empty() && session.wrong_outputs().empty()) {
    empty_note("No findings",
               "If a result is wrong, click it in the buffer panel to see which line wrote it, and from what.");
  }
  for (size_t i = 0; i < catalog.findings.size(); ++i) draw_finding(session, i);
}

}  // namespace ascemu::gui
