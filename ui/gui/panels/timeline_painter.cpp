#include "ui/gui/panels/timeline_painter.h"

#include <algorithm>
#include <numeric>

namespace ascemu::gui {
namespace {

void draw_arrow(ImVec2 from, ImVec2 to, ImU32 colour, float thickness) {
  const float length = ImSqrt(ImLengthSqr(to - from));
  if (length < px(4)) return;
  const ImVec2 along = (to - from) / length * px(3 + 2 * thickness);
  const ImVec2 across = ImVec2(along.y, -along.x) / 2;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddLine(from, to - along, colour, px(thickness));
  list.AddTriangleFilled(to, to - along + across, to - along - across, colour);
}

void draw_upright(float x, float top, float bottom, ImU32 colour) {
  fill({ImFloor(x), top, ImFloor(x) + px(1), bottom}, colour);
}

}  // namespace

ImRect TimelineGeometry::box_of(const debug::Timeline& timeline, const debug::Lane& lane) const {
  const float top = plot.Min.y + core_gap / 2 + lane_height * static_cast<float>(&lane - timeline.lanes().data()) +
                    core_gap * lane.core - scroll;
  return {plot.Min.x, ImFloor(top), plot.Max.x, ImFloor(top + lane_height)};
}

ImRect TimelineGeometry::box_of(const debug::Timeline& timeline, const debug::Instruction& step) const {
  const debug::Extent extent = timeline.extent(step.ordinal);
  const ImRect lane = box_of(
      timeline, *timeline.lane_of(step.entry.core, step.entry.kind == debug::Kind::Marker ? Pipe::S : step.time.pipe));
  const float left = ImFloor(x_of(extent.begin));
  return {left, lane.Min.y, std::max(ImFloor(x_of(extent.end)), left + px(3)), lane.Max.y};
}

const debug::Lane* TimelineGeometry::lane_at(const debug::Timeline& timeline, float y) const {
  for (const debug::Lane& lane : timeline.lanes()) {
    if (const ImRect box = box_of(timeline, lane); box.Min.y <= y && y < box.Max.y) return &lane;
  }
  return nullptr;
}

void TimelinePainter::paint_overview() {
  const ImRect& strip = geometry_.overview;
  const debug::Extent whole = timeline_.whole();
  const auto x_of = [&](double time) {
    return ImFloor(ImLerp(strip.Min.x, strip.Max.x, ImSaturate((time - whole.begin) / (whole.end - whole.begin))));
  };
  fill(strip, colours().gap);
  const auto& slices = timeline_.overview();
  float tallest = FLT_MIN;
  for (const auto& slice : slices) tallest = std::max(tallest, std::accumulate(slice.begin(), slice.end(), 0.0F));
  for (size_t i = 0; i < slices.size(); ++i) {
    const float left = x_of(whole.begin + timeline_.overview_slice() * i);
    const float right = x_of(whole.begin + timeline_.overview_slice() * (i + 1));
    float bottom = strip.Max.y;
    for (const debug::Kind kind : kAll<debug::Kind>) {
      const float top = bottom - slices[i][kind] / tallest * (strip.GetHeight() - px(2));
      if (ImFloor(top) < ImFloor(bottom) && left < right)
        fill({left, ImFloor(top), right, ImFloor(bottom)}, colours().kinds[kind]);
      bottom = top;
    }
  }
  const float left = x_of(geometry_.window.begin);
  const float right = std::max(x_of(geometry_.window.end), left + px(3));
  fill({strip.Min, {left, strip.Max.y}}, with_alpha(colours().panel, 0.65F));
  fill({{right, strip.Min.y}, ImMax(strip.Max, {right, 0})}, with_alpha(colours().panel, 0.65F));
  outline({left, strip.Min.y, right, strip.Max.y}, colours().dim, px(1));
  draw_upright(x_of(session_.debugger().time()), strip.Min.y, strip.Max.y, colours().cursor);
  draw_text({geometry_.gutter.Min.x + px(10), strip.Min.y, strip.Min.x, strip.Max.y}, "All cores", colours().faint,
            look().small);
}

void TimelinePainter::paint_ruler() {
  const ImRect& ruler = geometry_.ruler;
  for (const RulerMark& mark : lay_out_ruler(geometry_.window, timeline_.launch().timing.mhz, px(90))) {
    const float x = ruler.Min.x + mark.x;
    draw_upright(x, ruler.Min.y + px(4), geometry_.plot.Max.y, tint(colours().line, 0.7F));
    const ImRect label(x + px(4), ruler.Min.y + px(2), x + px(4) + text_width(mark.label, look().small),
                       ruler.Min.y + px(17));
    if (ruler.Contains(label)) draw_text(label, mark.label, colours().dim, look().small);
  }
  if (!session_.range) return;
  const ImRect range(geometry_.x_of(session_.range->begin), ruler.Min.y, geometry_.x_of(session_.range->end),
                     geometry_.plot.Max.y);
  fill(range, with_alpha(colours().accent, 0.16F));
  for (const float x : {range.Min.x, range.Max.x}) draw_upright(x, range.Min.y, range.Max.y, colours().accent);
}

void TimelinePainter::paint_name(const debug::Lane& lane, const ImRect& box) {
  const ImRect name(geometry_.gutter.Min.x + px(10), box.Min.y, box.Min.x - px(6), box.Max.y);
  if (box.GetHeight() >= px(12)) draw_text(name, name_of(lane.pipe), colour_of(lane.pipe), look().small, 1);
  // Each core has a scalar lane, which comes first. Once that has scrolled away, the top lane has the name.
  const float view_top = geometry_.plot.Min.y;
  const bool is_top_lane = view_top <= box.Min.y && box.Min.y < view_top + box.GetHeight();
  if (lane.pipe != Pipe::S && !is_top_lane) return;
  const bool is_current = lane.core == session_.debugger().current().entry.core;
  const float top = box.Min.y - ImFloor(geometry_.core_gap / 2);
  if (lane.pipe == Pipe::S && lane.core != 0)
    fill({geometry_.gutter.Min.x, top, box.Max.x, top + px(1)}, colours().line);
  if (box.Min.y < view_top - px(3)) return;
  draw_text({name.Min, {name.Max.x, name.Min.y + std::max(box.GetHeight(), px(12))}},
            timeline_.launch().cores[lane.core].id.name(), is_current ? colours().cursor : colours().text,
            box.GetHeight() >= px(12) ? look().bold : look().small);
}

void TimelinePainter::paint_box(const Box& box, const ImRect& lane) {
  const float left = ImFloor(lane.Min.x + box.left);
  const float right = std::max(ImFloor(lane.Min.x + box.right), left + 1);
  const float margin = lane.GetHeight() >= px(17) ? px(2) : lane.GetHeight() >= px(12) ? px(1) : 0;
  ImRect shape(left, lane.Min.y + margin, right - (box.instruction && right - left > px(3) ? 1 : 0),
               lane.Max.y - margin);
  const debug::Search* search = session_.search();
  const std::optional<debug::Instruction> step =
      box.instruction ? std::optional(session_.catalog().at(*box.instruction, timeline_.launch())) : std::nullopt;
  const bool matches = search != nullptr && step && search->matches(step->time);
  const bool faded = search != nullptr ? step && !matches : layers_.critical_path && !box.critical;
  const float strength = faded ? 0.22F : box.ahead && !matches && !layers_.critical_path ? 0.5F : 1;
  if (step && step->time.cause()) released_.emplace_back(step->ordinal, box.shape == Box::Shape::Stall);
  const ImVec2 mouse = ImGui::GetMousePos();
  if (step && ImRect(left - px(2), lane.Min.y, right + px(2), lane.Max.y).Contains(mouse) &&
      (!hovered_instruction || mouse.x >= left))
    hovered_instruction = step->ordinal;

  if (box.shape == Box::Shape::Tick) {
    if (margin != 0)
      draw_upright(left, lane.Min.y + margin, lane.Max.y - margin,
                   tint(matches ? colours().accent : colours().dim, strength));
    return;
  }
  std::string_view label;
  ImU32 ink = strength == 1 ? colours().ink : faded ? colours().faint : colours().text;
  if (box.shape == Box::Shape::Stall) {
    const bool stuck = step && step->entry.fate == debug::Fate::Pending;
    const ImU32 colour = stuck     ? colours().severity[Severity::Error]
                         : matches ? colours().accent
                                   : colours().kinds[debug::Kind::Wait];
    fill(shape, with_alpha(colour, faded ? 0.06F : 0.16F));
    fill({shape.Min.x, shape.Max.y - px(1), shape.Max.x, shape.Max.y}, tint(colour, strength * 0.8F));
    if (step) label = step->entry.kind == debug::Kind::Wait ? step->launch.flags[step->entry.flag] : step->mnemonic();
    ink = stuck ? colour : faded ? colours().faint : colours().dim;
  } else {
    shape.Min.y += ImFloor(shape.GetHeight() * (4 - std::min<int>(box.quarters, 4)) / 5);
    fill(shape, tint(colours().kinds[box.kind], strength));
    if (step) label = session_.catalog().label_of(*step);
  }
  shape.ClipWith(lane);
  // A letter or two would only be clutter.
  if (shape.GetWidth() > px(6) + std::min(text_width(label, look().small), px(44)) && margin != 0)
    draw_text({shape.Min.x + px(4), shape.Min.y, shape.Max.x - px(2), shape.Max.y}, label, ink, look().small);
}

void TimelinePainter::paint_arrows() {
  // More than this many would hide the lanes.
  const bool few = std::count_if(released_.begin(), released_.end(), [](const auto& it) { return it.second; }) <
                   geometry_.plot.GetWidth() / px(6);
  const Ordinal cursor = session_.debugger().cursor();
  released_.emplace_back(cursor, false);
  for (const auto& [ordinal, stalled] : released_) {
    const debug::Instruction wait = session_.catalog().at(ordinal, timeline_.launch());
    const std::optional<Ordinal> cause = wait.cause();
    const bool lit =
        ordinal == cursor || cause == cursor || ordinal == hovered_instruction || cause == hovered_instruction;
    if (!cause || (!lit && !(stalled && few && layers_.arrows && geometry_.lane_height >= px(12)))) continue;
    const debug::Instruction set = session_.catalog().at(*cause, timeline_.launch());
    const ImVec2 from(geometry_.x_of(timeline_.extent(*cause).end), geometry_.box_of(timeline_, set).GetCenter().y);
    const debug::Extent own = timeline_.extent(ordinal);
    const ImVec2 to(geometry_.x_of(wait.time.role == StepTime::Role::Work ? own.begin : own.end),
                    geometry_.box_of(timeline_, wait).GetCenter().y);
    draw_arrow(from, to, lit ? colours().text : with_alpha(colours().dim, 0.75F), lit ? 1.5F : 1);
  }
}

void TimelinePainter::paint_finding_markers() {
  const debug::Catalog& catalog = session_.catalog();
  for (size_t i = catalog.findings.size(); i-- > 0;) {
    const Finding& finding = catalog.findings[i];
    if (finding.launch != timeline_.launch().number || finding.parties.empty()) continue;
    const std::optional<Ordinal> at = catalog.ordinal_of(finding, finding.parties.front());
    if (!at) continue;
    const ImVec2 point(ImFloor(geometry_.x_of(timeline_.extent(*at).begin)) + 0.5F, geometry_.ruler.Max.y);
    const ImVec2 corner(px(6), px(8));
    ImGui::GetWindowDrawList()->AddTriangleFilled(point, point - corner, point + ImVec2(corner.x, -corner.y),
                                                  colours().severity[finding.severity]);
    if (ImRect(point - corner * 1.3F, point + ImVec2(corner.x * 1.3F, 0)).Contains(ImGui::GetMousePos()))
      hovered_finding = i;
  }
}

void TimelinePainter::paint_parties() {
  const Finding* finding = session_.finding();
  if (finding == nullptr || finding->launch != timeline_.launch().number) return;
  const ImU32 colour = colours().severity[finding->severity];
  for (const debug::SkippedSet& set : session_.skipped_sets()) {
    if (set.last)
      outline(geometry_.box_of(timeline_, session_.catalog().at(*set.last)), colours().severity[Severity::Warning],
              px(2));
  }
  std::vector<std::pair<ImVec2, size_t>> badges;
  for (size_t i = 0; i < finding->parties.size(); ++i) {
    const std::optional<Ordinal> at = session_.catalog().ordinal_of(*finding, finding->parties[i]);
    if (!at) continue;
    const ImRect box = geometry_.box_of(timeline_, session_.catalog().at(*at));
    if (*at != session_.debugger().cursor()) outline(box, colour, px(2));
    if (!box.Overlaps(geometry_.plot)) continue;
    // On the top edge of what is in view of the box. Parties that are too near are set side by side.
    const float x = (std::max(box.Min.x, geometry_.plot.Min.x) + std::min(box.Max.x, geometry_.plot.Max.x)) / 2;
    ImVec2 centre(std::min(x, geometry_.plot.Max.x - px(8)), std::max(box.Min.y, geometry_.plot.Min.y + px(7)));
    const auto hides = [&centre](const auto& it) {
      return it.first.y == centre.y && std::abs(it.first.x - centre.x) < px(15);
    };
    while (std::ranges::any_of(badges, hides)) centre.x += x < geometry_.plot.GetCenter().x ? px(4) : -px(4);
    badges.emplace_back(centre, i + 1);
  }
  for (const auto& [centre, number] : badges) draw_badge(centre, number, colour);
}

// The line parts what memory has seen from what it has not, so it bends where the run's order is not the estimate's.
void TimelinePainter::paint_cursor() {
  const debug::Debugger& debugger = session_.debugger();
  const ImU32 colour = with_alpha(colours().cursor, 0.8F);
  std::optional<ImVec2> above;
  for (const debug::Lane& lane : timeline_.lanes()) {
    const ImRect box = geometry_.box_of(timeline_, lane);
    if (!box.Overlaps(geometry_.plot)) continue;
    const float x = ImFloor(geometry_.x_of(timeline_.frontier(lane, debugger.cursor(), debugger.time())));
    const float top = above ? above->y : box.Min.y;
    if (above)
      fill({std::min(x, above->x), top, std::max(x, above->x) + px(1), top + px(1)},
           with_alpha(colours().cursor, 0.35F));
    draw_upright(x, top, box.Max.y, colour);
    above = {x, box.Max.y};
  }
  outline(geometry_.box_of(timeline_, debugger.current()), colours().cursor, px(2));
}

void TimelinePainter::paint() {
  const ImRect& plot = geometry_.plot;
  paint_overview();
  ImGui::PushClipRect(geometry_.ruler.Min, plot.Max, true);
  paint_ruler();
  paint_finding_markers();
  ImGui::PopClipRect();

  std::vector<Box> boxes;
  ImGui::PushClipRect(geometry_.gutter.Min, plot.Max, true);
  for (const debug::Lane& lane : timeline_.lanes()) {
    if (const ImRect box = geometry_.box_of(timeline_, lane); box.Overlaps(plot)) paint_name(lane, box);
  }
  ImGui::PushClipRect(plot.Min, plot.Max, true);
  for (const debug::Lane& lane : timeline_.lanes()) {
    const ImRect lane_box = geometry_.box_of(timeline_, lane);
    if (!lane_box.Overlaps(plot)) continue;
    boxes.clear();
    lay_out_lane(timeline_, lane, geometry_.window, session_.debugger().cursor(), boxes);
    for (const Box& box : boxes) paint_box(box, lane_box);
  }
  paint_arrows();
  paint_cursor();
  paint_parties();
  ImGui::PopClipRect();
  ImGui::PopClipRect();
}

}  // namespace ascemu::gui
