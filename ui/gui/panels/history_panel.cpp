#include <fmt/core.h>

#include <cmath>

#include "ui/gui/panels/panels.h"

namespace ascemu::gui {
namespace {

ImU32 colour_of_value(const debug::Origin& origin) {
  if (origin.unrecorded) return colours().faint;
  return origin.undefined                       ? colours().undefined
         : std::isfinite(origin.value.number()) ? colours().text
                                                : colours().not_finite;
}

// The call, and its line.
void draw_writer(const Session& session, const ImRect& box, const debug::Origin& origin) {
  const debug::Catalog& catalog = session.catalog();
  const std::optional<Ordinal> by = origin.writer != nullptr ? origin.writer->instruction() : std::nullopt;
  const debug::SourceLine line = by ? catalog.sources.site(origin.writer->pattern->site).line() : debug::SourceLine{};
  draw_sides(box, origin.author, by ? colour_of(catalog.at(*by).time.pipe) : colours().dim,
             line.number != 0 ? session.short_name(line) : "", colours().accent, look().small);
}

// Returns whether it was clicked.
bool draw_origin(Session& session, const debug::Origin& origin, const std::string& title, float indent) {
  const debug::Write* writer = origin.writer;
  const Row line = row(px(34), writer != nullptr && writer->instruction() == session.debugger().cursor());
  const float left = line.box.Min.x + indent;
  const float middle = line.box.Min.y + px(19);
  draw_sides({left, line.box.Min.y + px(1), line.box.Max.x, middle}, title, colours().text,
             origin.undefined ? "uninitialised" : origin.value_text(), colour_of_value(origin));
  draw_writer(session, {left, middle, line.box.Max.x, line.box.Max.y - px(2)}, origin);
  if (line.hovered)
    show_tip(origin.operand.empty() ? origin.author : fmt::format("{}\nRead as {}", origin.author, origin.operand));
  return line.clicked;
}

// `depth` counts only the places where the tree forks, so that a long chain stays readable.
void draw_origin_tree(Session& session, debug::OriginTree& tree, int depth, bool is_source) {
  constexpr size_t kMoreSources = 8;
  const debug::Origin& origin = tree.origin;
  const float indent = std::min(px(12) * depth, ImGui::GetContentRegionAvail().x / 3);
  const ImVec2 top = ImGui::GetCursorScreenPos();
  if (origin.load) {
    const Row scalar = row(px(19));
    const debug::Instruction load = session.catalog().at(*origin.load);
    draw_sides(right_of(scalar.box, scalar.box.Min.x + indent + px(16)),
               fmt::format("{} = {}, from", origin.operand, origin.argument), colours().text,
               session.short_name(session.catalog().line_of(load)), colours().accent, look().small);
    if (scalar.clicked) session.go_keeping_history(*origin.load);
  }
  const std::string others = origin.elements > 1    ? fmt::format(" and {} more", origin.elements - 1)
                             : origin.elements == 0 ? " and more"
                                                    : "";
  if (draw_origin(session, origin, origin.name + others, indent + px(16))) session.go_to_origin(origin);
  draw_text({top + ImVec2(indent, px(1)), top + ImVec2(indent + px(16), px(19))}, is_source ? "←" : "●",
            colours().faint);
  if (!tree.followed) {
    ImGui::SetCursorScreenPos(ImGui::GetCursorScreenPos() + ImVec2(indent + px(16), 0));
    if (link("Follow further back", look().small)) debug::grow(session.debugger(), tree, kMoreSources);
  }
  for (debug::OriginTree& source : tree.sources) {
    // A rule parts the chains of two operands.
    const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(indent + px(12), 0);
    if (&source != &tree.sources.front())
      fill({start, {top.x + ImGui::GetContentRegionAvail().x, start.y + px(1)}}, colours().line);
    draw_origin_tree(session, source, depth + (tree.sources.size() > 1 ? 1 : 0), true);
  }
}

}  // namespace

void draw_history(Session& session) {
  History* history = session.history();
  if (history == nullptr) {
    return empty_note("No element is selected",
                      "Click a value in the buffer panel to see which line wrote it, and from what.");
  }
  heading("Where it came from");
  draw_origin_tree(session, history->origins, 0, false);
  heading("Writes to it, oldest first");
  for (const debug::Origin& write : history->writes) {
    const std::optional<Ordinal> by = write.writer != nullptr ? write.writer->instruction() : std::nullopt;
    const std::string title =
        !by ? "no instruction"
            : session.catalog().at(*by).name() + (*by > session.debugger().cursor() ? ", later" : "");
    if (draw_origin(session, write, title, 0)) session.go_to_origin(write);
  }
}

}  // namespace ascemu::gui
