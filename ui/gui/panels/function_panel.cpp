#include "ui/gui/panels/function_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "ui/gui/model/cells.h"
#include "ui/gui/panels/thread_panel.h"

namespace ascemu::gui {
namespace {

bool names(const std::vector<std::string>& registers, const std::string& name) {
  return std::find(registers.begin(), registers.end(), name) != registers.end();
}

Value lane_value(const BodyView::Register& shown, uint32_t lane) {
  return Value::read(shown.bytes.data(), shown.type, lane);
}

std::string register_type(const BodyView::Register& shown) {
  return shown.is_mask ? fmt::format("mask b{}", bits_of(shown.type)) : spelling_of(shown.type);
}

std::vector<ImU32> lane_colours(const BodyView::Register& shown, const BodyView::Register* mask) {
  std::vector<ImU32> inks(debug::lanes_of(shown.type), colours().raised);
  std::vector<std::pair<uint32_t, double>> numbers;
  double least = INFINITY;
  double most = -INFINITY;
  for (uint32_t lane = 0; lane < inks.size(); ++lane) {
    if (shown.is_mask && debug::lane_is_on(shown, shown.type, lane)) inks[lane] = colours().good;
    if (shown.is_mask || (mask != nullptr && !debug::lane_is_on(*mask, shown.type, lane))) continue;
    const double number = lane_value(shown, lane).number();
    inks[lane] = colours().not_finite;
    if (!std::isfinite(number)) continue;
    numbers.emplace_back(lane, number);
    least = std::min(least, number);
    most = std::max(most, number);
  }
  for (const auto& [lane, number] : numbers) inks[lane] = heat_colour(number, least, most);
  return inks;
}

}  // namespace

const FunctionPanel::Register* FunctionPanel::mask_over(const Register& shown) const {
  const BodyView::Instruction& current = function().current();
  const bool used = names(current.results, shown.name) || names(current.sources, shown.name);
  return used && !shown.is_mask ? function().register_named(current.mask) : nullptr;
}

void FunctionPanel::choose_register() {
  if (std::exchange(moves_, session_.moves()) == session_.moves()) return;
  const BodyView::Instruction& current = function().current();
  const std::vector<std::string>& operands = current.results.empty() ? current.sources : current.results;
  if (!operands.empty()) chosen_ = operands.front();
}

void FunctionPanel::draw_strip(const Register& shown) {
  const BodyView::Instruction& current = function().current();
  const Row line = row(px(16), shown.name == chosen_);
  const bool is_used = names(current.sources, shown.name) || current.mask == shown.name;
  draw_text(line.box, shown.name,
            names(current.results, shown.name) ? colours().cursor
            : is_used                          ? colours().accent
                                               : colours().dim,
            look().mono);
  const debug::SourceMap& sources = session_.catalog().sources;
  const SiteId writer = function().at(shown.written_by).site;
  const std::string variable = sources.subject_of(writer);
  const ImRect strip(line.box.Min + ImVec2(px(96), px(2)), line.box.Max - ImVec2(0, px(2)));
  draw_text({line.box.Min.x + px(30), line.box.Min.y, strip.Min.x - px(4), line.box.Max.y},
            variable.empty() ? register_type(shown) : variable, colours().dim, look().small);
  const std::vector<ImU32> inks = lane_colours(shown, mask_over(shown));
  const float width = strip.GetWidth() / static_cast<float>(inks.size());
  for (size_t lane = 0; lane < inks.size(); ++lane) {
    fill({ImFloor(strip.Min.x + width * lane), strip.Min.y,
          ImFloor(strip.Min.x + width * (lane + 1)) - (width >= 4 ? 1 : 0), strip.Max.y},
         inks[lane]);
  }
  if (line.clicked) chosen_ = shown.name;
  if (!line.hovered) return;
  const auto lane =
      static_cast<uint32_t>(ImClamp<float>((ImGui::GetMousePos().x - strip.Min.x) / width, 0, inks.size() - 1));
  show_tip(fmt::format("{}[{}] = {}\nWritten by {} at {}", shown.name, lane,
                       !shown.is_mask                               ? lane_value(shown, lane).text()
                       : debug::lane_is_on(shown, shown.type, lane) ? "on"
                                                                    : "off",
                       sources.site(writer).api, sources.name(sources.site(writer).line())));
}

void FunctionPanel::draw_lanes(const Register& shown) {
  const Register* mask = shown.is_mask ? &shown : mask_over(shown);
  const uint32_t lanes = debug::lanes_of(shown.type);
  uint32_t active = 0;
  for (uint32_t lane = 0; mask != nullptr && lane < lanes; ++lane)
    active += debug::lane_is_on(*mask, shown.type, lane) ? 1 : 0;
  heading(mask == nullptr ? fmt::format("{}: {} lanes of {}", shown.name, lanes, register_type(shown))
                          : fmt::format("{}: {}, {} of {} lanes on{}", shown.name, register_type(shown), active, lanes,
                                        shown.is_mask ? "" : " under " + mask->name));
  const float letter = text_width("0", look().mono);
  const size_t letters = shown.is_mask ? 2 : cell_letters(shown.type, hex_) - (hex_ || is_whole(shown.type) ? 0 : 2);
  const float room = ImGui::GetContentRegionAvail().x - px(26);
  const uint32_t columns = std::bit_floor(std::max<uint32_t>(room / (letter * letters + px(6)), 1));
  const ImVec2 size(ImFloor(room / columns), px(18));
  const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(px(26), 0);
  ImGui::Dummy({room, size.y * ceil_div(lanes, columns)});
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    const uint32_t line = lane / columns;
    const ImVec2 start = corner + size * ImVec2(lane % columns, line);
    const ImRect box(start, start + size - ImVec2(1, 1));
    if (lane % columns == 0)
      draw_text({start - ImVec2(px(26), 0), {start.x - px(5), box.Max.y}}, std::to_string(lane), colours().faint,
                look().small, 1);
    const bool on = mask == nullptr || debug::lane_is_on(*mask, shown.type, lane);
    if (mask != nullptr && on) fill(box, tint(colours().good, 0.2F));
    const std::string value =
        shown.is_mask ? (on ? "1" : "0")
                      : cell_text(lane_value(shown, lane), hex_, static_cast<size_t>((size.x - px(5)) / letter));
    draw_text({box.Min, box.Max - ImVec2(px(3), 0)}, value, on ? colours().text : colours().faint, look().mono, 1);
    if (!shown.is_mask && ImGui::IsWindowHovered() && box.Contains(ImGui::GetMousePos())) {
      show_tip(fmt::format("{}[{}] = {}\n0x{}", shown.name, lane, lane_value(shown, lane).text(),
                           lane_value(shown, lane).hex()));
    }
  }
}

void FunctionPanel::draw() {
  if (!function().threads().empty()) return draw_threads(session_);
  choose_register();
  ImGui::AlignTextToFramePadding();
  text(function().current().text, function().faults() ? colours().severity[Severity::Error] : colours().text,
       look().mono);
  align_right(button_width("Hex"));
  if (button("Hex", "Show bits, not numbers", hex_)) hex_ = !hex_;
  // The numbers stay in view however many registers there are.
  const float height = std::min(px(17) * function().registers().size() + px(1), ImGui::GetWindowHeight() * 0.42F);
  ImGui::BeginChild("strips", {0, height});
  for (const Register& shown : function().registers()) draw_strip(shown);
  ImGui::EndChild();
  if (const Register* shown = function().register_named(chosen_)) draw_lanes(*shown);
}

void draw_function_listing(Session& session) {
  constexpr size_t kListed = 9;
  const debug::FunctionCursor* function = session.debugger().inside();
  if (function == nullptr) {
    if (button("Step into it", "F11", true)) session.enter(0);
    return;
  }
  heading(fmt::format("{} {} of {}", function->threads().empty() ? "Register instruction" : "Access",
                      count_text(function->index() + 1), count_text(function->size())));
  const size_t end = std::min(std::max(function->index() + kListed / 2 + 1, kListed), function->size());
  std::optional<size_t> clicked;
  for (size_t index = end - std::min(end, kListed); index < end; ++index) {
    const Row line = row(px(17), index == function->index());
    const std::string code = function->at(index).text;
    draw_text(line.box, code, index <= function->index() ? colours().text : colours().dim, look().mono);
    if (line.hovered) show_tip(code);
    if (line.clicked) clicked = index;
  }
  if (clicked) session.enter(*clicked);
}

}  // namespace ascemu::gui
