#include <fmt/core.h>

#include "ui/gui/panels/panels.h"

namespace ascemu::gui {
namespace {

// A row that opens and closes. `path` names it from one stop to the next.
bool is_open(Session& session, const std::string& path, bool at_first, const Row& line) {
  if (line.clicked && session.turned_rows.erase(path) == 0) session.turned_rows.insert(path);
  return session.turned_rows.contains(path) != at_first;
}

float draw_arrow_of(const ImRect& box, float indent, std::optional<bool> open) {
  if (open) draw_text(right_of(box, box.Min.x + indent), *open ? "▾" : "▸", colours().dim);
  return box.Min.x + indent + px(13);
}

void draw_variable(Session& session, const debug::Variable& variable, const std::string& owner, int depth) {
  const debug::Variables& variables = session.variables();
  const std::string path = owner + "/" + variable.name;
  const Row line = row(px(17));
  const bool is_shown = ImGui::IsItemVisible();
  std::optional<bool> open;
  if (variables.has_parts(variable)) open = is_open(session, path, depth == 0 && variable.name == "this", line);
  if (is_shown) {
    const std::optional<debug::Region> region = variables.region_of(variable);
    const std::string type = variables.type_name(*variable.type);
    // A class of the API's, such as a queue, has nothing to show but its type.
    const bool has_value = variable.type->cells != 0 && open != true;
    const std::string value = has_value ? variables.text(variable) : type;
    const ImRect rest = right_of(line.box, draw_arrow_of(line.box, px(12) * depth, open));
    const float split =
        std::max(rest.Min.x + std::min(text_width(variable.name, look().small) + px(10), rest.GetWidth() * 0.6F),
                 line.box.Min.x + line.box.GetWidth() * 0.38F);
    draw_text({rest.Min, {split - px(4), rest.Max.y}}, variable.name, colours().dim, look().small);
    draw_text(right_of(rest, split), value,
              region                                 ? colours().accent
              : has_value && !value.starts_with('(') ? colours().text
                                                     : colours().faint,
              look().small);
    if (line.hovered) show_tip(variable_tip(variables, variable, "Click"));
    if (line.clicked && region) session.open_tensor(*region);
  }
  if (open != true) return;
  for (const debug::Variable& part : variables.parts(variable)) draw_variable(session, part, path, depth + 1);
}

void draw_frame_variables(Session& session, size_t frame) {
  const debug::Variables& variables = session.variables();
  const debug::SiteFacts& site = session.catalog().sources.site(session.debugger().site());
  const std::string function = site.short_function(frame);
  const Row title = row(px(20), site.calls[frame] == session.line);
  const bool open = is_open(session, function + (frame == 0 ? "" : " above"), frame == 0, title);
  const float end =
      draw_text(right_of(title.box, draw_arrow_of(title.box, 0, open)), function, colours().text, look().bold);
  draw_sides(right_of(title.box, end), "", 0, session.short_name(site.calls[frame]), colours().accent, look().small);
  if (title.hovered) show_tip(site.functions[frame]);
  if (title.clicked && open) session.line = site.calls[frame];
  if (!open) return;
  if (const std::string absence = variables.absence(frame); !absence.empty())
    return paragraph(absence, colours().dim, look().small);
  // The locals come first, since an operator's members fill the panel.
  std::vector<debug::Variable> all = variables.of_frame(frame);
  std::stable_partition(all.begin(), all.end(), [](const debug::Variable& it) { return it.name != "this"; });
  for (const debug::Variable& variable : all) draw_variable(session, variable, function, 0);
}

}  // namespace

std::string variable_tip(const debug::Variables& variables, const debug::Variable& variable, std::string_view gesture) {
  const std::string help =
      fmt::format("{} = {}\n{}", variable.name, variables.text(variable), variables.type_name(*variable.type));
  return variables.region_of(variable) ? fmt::format("{}. {} to see its values.", help, gesture) : help;
}

void draw_variables(Session& session) {
  const debug::Variables& variables = session.variables();
  if (session.catalog().variables.empty() || variables.frames() == 0)
    return empty_note("No variables", variables.absence(0));
  for (size_t frame = 0; frame < variables.frames(); ++frame) draw_frame_variables(session, frame);
  const std::vector<debug::Variable> constants = variables.constants(0);
  if (constants.empty()) return;
  const Row title = row(px(20));
  const bool open = is_open(session, "/constants", false, title);
  draw_text(right_of(title.box, draw_arrow_of(title.box, 0, open)), "Constants", colours().dim);
  if (!open) return;
  for (const debug::Variable& constant : constants) draw_variable(session, constant, "/constants", 0);
}

}  // namespace ascemu::gui
