#include "ui/gui/panels/statistics_panel.h"

#include <fmt/core.h>

#include "ui/gui/model/timeline_layout.h"

namespace ascemu::gui {

void StatisticsPanel::draw_advice() const {
  if (!advice_.empty()) heading("What holds it back");
  for (const Advice& advice : advice_) {
    const debug::SourceLine place = session_.catalog().sources.site(advice.site).line();
    const Row line = row(px(19));
    draw_sides(line.box, fmt::format("Up to {} to save", time_text(advice.gain, launch_->timing.mhz)), colours().good,
               place.number != 0 ? session_.short_name(place) : "", colours().accent);
    if (line.clicked && place.number != 0) session_.line = place;
    paragraph(advice.text, colours().text, look().small);
  }
}

void StatisticsPanel::draw_pipe_shares() const {
  heading("Pipes: busy, and stalled");
  for (const debug::RangeStatistics::OfPipe& share : statistics_.pipes) {
    const Row line = row(px(17));
    draw_text(line.box, fmt::format("{} {}", name_of(share.pipe.kind), name_of(share.pipe.pipe)), colours().text,
              look().small);
    draw_text(line.box, fmt::format("{:.0f}%", share.busy * 100), colours().text, look().small, 1);
    const ImRect meter(line.box.Min + ImVec2(px(64), px(5)), line.box.Max - ImVec2(px(38), px(4)));
    draw_meter(meter, share.busy + share.stalled, tint(colours().kinds[debug::Kind::Wait], 0.55F));
    fill({meter.Min, {ImLerp(meter.Min.x, meter.Max.x, ImSaturate(share.busy)), meter.Max.y}},
         colour_of(share.pipe.pipe), px(3));
    if (line.hovered) {
      show_tip(fmt::format("{} instructions\nBusy {:.1f}%, stalled {:.1f}%, as means over the cores",
                           count_text(share.instructions), share.busy * 100, share.stalled * 100));
    }
  }
}

void StatisticsPanel::draw_busiest_lines() const {
  constexpr size_t kMostLines = 40;
  heading("Lines: work, summed over the cores");
  for (const debug::RangeStatistics::OfLine& sum :
       std::span(statistics_.lines).first(std::min(statistics_.lines.size(), kMostLines))) {
    const Row line = row(px(19), sum.line == session_.line);
    const std::string place = session_.short_name(sum.line);
    draw_sides(line.box, fmt::format("{}  {}", sum.label, place), colours().text,
               time_text(sum.busy, launch_->timing.mhz), colours().dim, look().small);
    if (line.hovered) show_tip(fmt::format("{}\n{} instructions", place, count_text(sum.instructions)));
    if (line.clicked && sum.line.number != 0) session_.line = sum.line;
  }
}

void StatisticsPanel::draw() {
  const debug::Timeline& timeline = session_.debugger().timeline();
  const debug::Extent range = session_.range.value_or(timeline.whole());
  // The sums take time in proportion to the range, so they wait for a drag to end.
  if (launch_ != &timeline.launch() || (range != range_ && !ImGui::IsMouseDown(0))) {
    launch_ = &timeline.launch();
    range_ = range;
    advice_ = advice_for(launch_->timing);
    statistics_ = debug::statistics_of(session_.catalog(), timeline, range);
  }
  const LaunchTiming& timing = launch_->timing;
  text(time_text(session_.range ? range.end - range.begin : timing.cycles, timing.mhz), colours().text, look().bold);
  ImGui::SameLine();
  if (session_.range) {
    text("from " + time_text(range.begin, timing.mhz), colours().dim);
    align_right(text_width("Clear"));
    if (link("Clear")) session_.range.reset();
  } else {
    const PipeOfKind bottleneck = timing.bottleneck();
    text(fmt::format("estimated, bound by {} {}", name_of(bottleneck.kind), name_of(bottleneck.pipe)), colours().dim);
    tip("For a part of the launch, drag over the timeline with Shift held.");
  }
  if (!session_.range) draw_advice();
  draw_pipe_shares();
  draw_busiest_lines();
}

}  // namespace ascemu::gui
