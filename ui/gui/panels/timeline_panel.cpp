#include "ui/gui/panels/timeline_panel.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/core_state.h"
#include "emu/report/present.h"

namespace ascemu::gui {
namespace {

// The mouse was let go without having been dragged.
bool was_plain_click() { return ImGui::IsItemDeactivated() && !ImGui::IsMouseDragPastThreshold(0, px(4)); }

}  // namespace

void TimelinePanel::zoom(Direction direction) {
  TimeWindow& window = geometry_.window;
  const auto cursor = static_cast<double>(session_.debugger().time());
  const double around = window.begin <= cursor && cursor <= window.end ? cursor : (window.begin + window.end) / 2;
  window.zoom(direction == Direction::Forward ? 0.5 : 2, around, timeline().whole());
}

void TimelinePanel::pan(Direction direction) {
  geometry_.window.pan((window().end - window().begin) / 5 * static_cast<int>(direction), timeline().whole());
}

float TimelinePanel::lanes_height() const {
  return geometry_.lane_height * timeline().lanes().size() + geometry_.core_gap * timeline().launch().cores.size();
}

void TimelinePanel::draw_header() {
  ImGui::SameLine(0, px(12));
  if (std::exchange(wants_search_, false)) ImGui::SetKeyboardFocusHere();
  const std::string before = search_;
  const bool entered = text_field("##search", "Search  (Ctrl+F)", px(170), search_);
  if (search_ != before) session_.set_search(search_);
  if (entered) session_.find(Direction::Forward);
  if (const debug::Search* search = session_.search()) {
    ImGui::SameLine();
    text(fmt::format("{} found", count_text(search->count())), colours().dim);
    tip("F3 goes to the next, and Shift+F3 to the last.");
  }
  align_right(button_width("Arrows") + button_width("Critical path") + button_width("Compact") + button_width("Fit") +
              px(18));
  if (button("Arrows", "From each set to the wait that it ends", layers_.arrows)) layers_.arrows = !layers_.arrows;
  ImGui::SameLine();
  if (button("Critical path", "Fade all but the chain of work that decides when the launch ends",
             layers_.critical_path))
    layers_.critical_path = !layers_.critical_path;
  ImGui::SameLine();
  if (button("Compact", "Thin lanes, so that more cores fit", compact_)) compact_ = !compact_;
  ImGui::SameLine();
  if (button("Fit", "Show the whole launch  (F)")) fit();
}

void TimelinePanel::lay_out(const ImRect& body) {
  const float left = body.Min.x + px(86);
  const float right = body.Max.x - px(14);
  geometry_.overview = {left, body.Min.y + px(5), right, body.Min.y + px(25)};
  geometry_.ruler = {left, geometry_.overview.Max.y, right, geometry_.overview.Max.y + px(24)};
  geometry_.plot = {left, geometry_.ruler.Max.y, right, body.Max.y - px(3)};
  geometry_.gutter = {body.Min.x, geometry_.plot.Min.y, left, geometry_.plot.Max.y};
  geometry_.window.width = std::max(geometry_.plot.GetWidth(), 1.0F);
  geometry_.core_gap = px(compact_ ? 3 : 6);
  const float room = geometry_.plot.GetHeight() - geometry_.core_gap * timeline().launch().cores.size();
  // Lanes get thinner, while their names can still be read, to let a cube core and its vector cores fit together.
  const uint32_t cores = timeline().launch().info().cube_ratio + timeline().launch().info().vector_ratio;
  const auto lanes =
      std::ranges::count_if(timeline().lanes(), [cores](const debug::Lane& it) { return it.core < cores; });
  const float fitting =
      ImFloor((geometry_.plot.GetHeight() - geometry_.core_gap * cores) / std::max<int64_t>(lanes, 1));
  geometry_.lane_height =
      ImClamp(ImFloor(room / timeline().lanes().size()), compact_ ? px(3) : ImClamp(fitting, px(12), px(19)), px(38));
}

void TimelinePanel::scroll_to(const ImRect& box) {
  const ImRect& plot = geometry_.plot;
  geometry_.scroll += std::max(box.Max.y - plot.Max.y, 0.0F) - std::max(plot.Min.y - box.Min.y, 0.0F);
}

void TimelinePanel::show_parties() {
  const Finding* finding = session_.finding();
  if (finding == nullptr || finding->launch != launch_->number) return;
  debug::Extent all = timeline().extent(session_.debugger().cursor());
  for (auto party = finding->parties.rbegin(); party != finding->parties.rend(); ++party) {
    const std::optional<Ordinal> at = session_.catalog().ordinal_of(*finding, *party);
    if (!at) continue;
    const debug::Extent own = timeline().extent(*at);
    all = {std::min(all.begin, own.begin), std::max(all.end, own.end)};
    scroll_to(geometry_.box_of(timeline(), session_.catalog().at(*at)));
  }
  constexpr Cycles kLeastMargin = 200;
  const Cycles margin = std::max(all.end - all.begin, kLeastMargin);
  geometry_.window.fit(
      {std::max(all.begin - margin, timeline().whole().begin), std::min(all.end + margin, timeline().whole().end)});
}

void TimelinePanel::follow_session() {
  const debug::Debugger& debugger = session_.debugger();
  if (std::exchange(launch_, &debugger.launch()) != &debugger.launch()) fit();
  if (std::exchange(findings_shown_, session_.findings_shown()) != session_.findings_shown()) show_parties();
  if (std::exchange(moves_, session_.moves()) != session_.moves()) {
    // As much of the core's group as fits, and its instruction in any case.
    const CoreSlot core = debugger.current().entry.core;
    const ImRect own = geometry_.box_of(timeline(), debugger.current());
    if (own.Min.y < geometry_.plot.Min.y || own.Max.y > geometry_.plot.Max.y) {
      const uint32_t group = std::max(launch_->info().cube_ratio + launch_->info().vector_ratio, 1);
      geometry_.scroll += geometry_.box_of(timeline(), *timeline().lane_of(core / group * group, Pipe::S)).Min.y -
                          geometry_.core_gap / 2 - geometry_.plot.Min.y;
      scroll_to(geometry_.box_of(timeline(), debugger.current()));
    }
    const debug::Extent extent = timeline().extent(debugger.cursor());
    if (extent.end < window().begin || extent.begin > window().end)
      geometry_.window.pan(debugger.time() - (window().begin + window().end) / 2, timeline().whole());
  }
  geometry_.scroll = ImClamp(geometry_.scroll, 0.0F, std::max(lanes_height() - geometry_.plot.GetHeight(), 0.0F));
}

void TimelinePanel::zoom_by_wheel() {
  const ImGuiIO& io = ImGui::GetIO();
  geometry_.window.pan(-io.MouseWheelH * px(40) * window().cycles_per_pixel(), timeline().whole());
  if (io.MouseWheel == 0) return;
  if (io.KeyShift || io.MousePos.x < geometry_.plot.Min.x) {
    geometry_.scroll -= io.MouseWheel * px(57);
  } else {
    geometry_.window.zoom(std::pow(0.75, io.MouseWheel), window().time_at(io.MousePos.x - geometry_.plot.Min.x),
                          timeline().whole());
  }
}

void TimelinePanel::drag_range() {
  const Cycles from = geometry_.time_at(ImGui::GetIO().MouseClickedPos[0].x);
  const Cycles to = geometry_.time_at(ImGui::GetMousePos().x);
  session_.range = {std::max<Cycles>(std::min(from, to), 0), std::max<Cycles>({from, to, 1})};
  session_.show(Tab::Statistics);
}

void TimelinePanel::take_overview_input() {
  const ImRect& strip = geometry_.overview;
  canvas("overview", strip);
  if (!ImGui::IsItemActive()) return;
  const debug::Extent whole = timeline().whole();
  const double time = whole.begin + static_cast<double>(whole.end - whole.begin) *
                                        (ImGui::GetMousePos().x - strip.Min.x) / strip.GetWidth();
  geometry_.window.pan(time - (window().begin + window().end) / 2, whole);
}

void TimelinePanel::take_ruler_input(std::optional<size_t> hovered_finding) {
  if (canvas("ruler", geometry_.ruler)) {
    zoom_by_wheel();
    if (hovered_finding) show_tip(printable(session_.catalog().findings[*hovered_finding].message));
  }
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0, px(4))) drag_range();
  if (!was_plain_click()) return;
  if (hovered_finding) return session_.show_finding(*hovered_finding);
  const Cycles time =
      std::clamp(geometry_.time_at(ImGui::GetMousePos().x), timeline().whole().begin, timeline().whole().end);
  if (const std::optional<Ordinal> at = timeline().latest(session_.debugger().current().entry.core, std::nullopt, time))
    session_.go_to(*at, time);
}

void TimelinePanel::describe(Ordinal ordinal) const {
  const debug::Catalog& catalog = session_.catalog();
  const debug::Instruction step = catalog.at(ordinal);
  const debug::SourceLine line = catalog.line_of(step);
  std::string_view code = catalog.sources.text(line);
  code.remove_prefix(std::min(code.find_first_not_of(' '), code.size()));
  ImGui::BeginTooltip();
  text(debug::call_text(catalog, ordinal), colours().text, look().bold);
  ImGui::SameLine();
  text(fmt::format("{} on {}, {}", step.name(), name_of(step.time.pipe),
                   time_text(step.time.duration, launch_->timing.mhz)),
       colours().dim);
  if (step.time.role == StepTime::Role::Wait) text("Waits for " + debug::awaited_by(catalog, step));
  if (step.entry.kind == debug::Kind::Set) text("Raises " + step.launch.flags[step.entry.flag]);
  text(catalog.sources.name(line), colours().accent);
  constexpr size_t kMostLetters = 100;
  if (!code.empty()) text(code.substr(0, kMostLetters), colours().text, look().mono);
  ImGui::EndTooltip();
}

void TimelinePanel::take_lane_input(std::optional<Ordinal> hovered) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool in_plot = io.MousePos.x >= geometry_.plot.Min.x;
  if (canvas("lanes", {geometry_.gutter.Min, geometry_.plot.Max})) {
    zoom_by_wheel();
    if (hovered && in_plot && !ImGui::IsItemActive()) describe(*hovered);
  }
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0, px(4))) {
    if (io.KeyShift) return drag_range();
    geometry_.window.pan(-io.MouseDelta.x * window().cycles_per_pixel(), timeline().whole());
    geometry_.scroll -= io.MouseDelta.y;
  }
  const debug::Lane* lane = was_plain_click() ? geometry_.lane_at(timeline(), io.MousePos.y) : nullptr;
  if (lane == nullptr) return;
  if (!in_plot) return session_.go_to_core(lane->core);
  if (!hovered) hovered = timeline().latest(lane->core, lane->pipe, geometry_.time_at(io.MousePos.x));
  if (hovered) session_.go_to(*hovered);
}

void TimelinePanel::draw(const ImRect& box) {
  Pane pane(session_, Area::Timeline, box);
  draw_header();
  const ImRect body = pane.begin_body(false);
  lay_out(body);
  follow_session();
  TimelinePainter painter(session_, geometry_, layers_);
  painter.paint();
  auto scroll = static_cast<int64_t>(geometry_.scroll);
  scrollbar("scroll", {geometry_.plot.GetTR() + ImVec2(px(2), 0), {body.Max.x - px(1), geometry_.plot.Max.y}},
            ImGuiAxis_Y, scroll, geometry_.plot.GetHeight(), lanes_height());
  geometry_.scroll = static_cast<float>(scroll);
  take_overview_input();
  take_ruler_input(painter.hovered_finding);
  take_lane_input(painter.hovered_instruction);
}

}  // namespace ascemu::gui
