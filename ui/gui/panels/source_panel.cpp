#include "ui/gui/panels/source_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "emu/analysis/debug/expressions.h"
#include "emu/report/present.h"
#include "ui/gui/model/timeline_layout.h"
#include "ui/gui/panels/panels.h"

namespace ascemu::gui {
namespace {

float source_line_height() { return px(18); }
float source_gutter_width() { return px(86); }

}  // namespace

void SourcePanel::sum_costs() {
  costed_ = &session_.debugger().launch();
  costs_.clear();
  all_work_ = 0;
  for (const SiteTiming& site : costed_->timing.sites) {
    LineCost& cost = costs_[session_.catalog().sources.site(site.site).line()];
    cost = {cost.count + site.count,
            cost.work + site.work,
            cost.waiting + site.waiting,
            cost.critical + site.critical,
            site.work > cost.most_work ? site.pipe : cost.pipe,
            std::max(cost.most_work, site.work)};
    all_work_ += site.work;
  }
}

std::optional<debug::SourceLine> SourcePanel::other_line() const {
  if (session_.finding() == nullptr) return std::nullopt;
  std::optional<debug::SourceLine> other;
  bool at_a_party = false;
  for (const Party& party : session_.finding()->parties) {
    const debug::SourceLine line = session_.catalog().sources.site(party.site).line();
    at_a_party = at_a_party || line == session_.line;
    if (!other && line != session_.line && line.number != 0 && party.core) other = line;
  }
  if (!session_.skipped_sets().empty()) other = session_.skipped_sets().front().line;
  return at_a_party ? other : std::nullopt;
}

float SourcePanel::draw_code(debug::SourceLine line, const ImRect& box) {
  const debug::SourceMap& sources = session_.catalog().sources;
  const auto [coloured, is_new] = syntax_.try_emplace(line.file);
  if (is_new) coloured->second = colour_source(sources.files()[line.file].lines);
  const std::string_view code = sources.text(line);
  const std::vector<SyntaxRun>& runs = coloured->second[line.number - 1];
  float x = box.Min.x - ImGui::GetScrollX();
  for (size_t i = 0; i < runs.size() && x < box.Max.x; ++i) {
    const std::string_view part =
        code.substr(runs[i].begin, i + 1 < runs.size() ? runs[i + 1].begin - runs[i].begin : code.npos);
    x = draw_text({x, box.Min.y, x + text_width(part, look().mono), box.Max.y}, part, colours().syntax[runs[i].syntax],
                  look().mono);
  }
  return x;
}

void SourcePanel::draw_gutter(debug::SourceLine line, const ImRect& box, bool hovered) {
  const bool is_current = line == session_.debugger().line();
  const bool has_breakpoint = session_.has(debug::LineBreak{line});
  if (has_breakpoint || hovered) {
    ImGui::GetWindowDrawList()->AddCircleFilled({box.Min.x + px(10), box.GetCenter().y}, px(4.5F),
                                                tint(colours().severity[Severity::Error], has_breakpoint ? 1 : 0.4F));
  }
  draw_text({box.Min.x + px(14), box.Min.y, box.Min.x + px(46), box.Max.y}, std::to_string(line.number),
            is_current ? colours().cursor : colours().faint, look().small, 1);
  const auto found = costs_.find(line);
  if (found == costs_.end()) return;
  const LineCost& cost = found->second;
  const double share = cost.work / std::max(all_work_, 1.0);
  const ImRect cell(box.Min.x + px(50), box.Min.y + px(2), box.Max.x - px(4), box.Max.y - px(2));
  if (share >= 0.005) fill(cell, tint(colour_of(cost.pipe), 0.14F + 0.5F * static_cast<float>(share)), px(3));
  draw_text(cell, share >= 0.005 ? fmt::format("{:.0f}%", share * 100) : "·",
            share >= 0.005 ? colours().text : colours().dim, look().small, 0.5F);
  if (!hovered) return;
  const uint32_t mhz = costed_->timing.mhz;
  show_tip(fmt::format(
      "{} instructions, {:.1f}% of all work\nWork {}, waiting {}, summed over the cores\n{} of the critical path",
      count_text(cost.count), share * 100, time_text(cost.work, mhz), time_text(cost.waiting, mhz),
      time_text(cost.critical, mhz)));
}

// Only within a function that is running: elsewhere the same name is another variable.
void SourcePanel::describe_name(debug::SourceLine line, float x) {
  const debug::Variables& variables = session_.variables();
  const std::optional<size_t> frame = variables.frame_around(line);
  const std::string_view code = session_.catalog().sources.text(line);
  if (!frame || code.empty() || x < 0) return;
  const char* under = nullptr;
  look().mono->CalcTextSizeA(look().mono->FontSize, x, 0, code.data(), code.data() + code.size(), &under);
  const std::string_view name = debug::name_around(code, under - code.data());
  const std::optional<debug::Variable> variable = debug::try_evaluate(variables, *frame, name);
  if (!variable) return;
  show_tip(variable_tip(variables, *variable, "Ctrl+click"));
  const std::optional<debug::Region> tensor = variables.region_of(*variable);
  if (tensor && ImGui::GetIO().KeyCtrl && ImGui::IsMouseClicked(0)) session_.open_tensor(*tensor);
}

void SourcePanel::draw_line(debug::SourceLine line, const ImRect& box) {
  const debug::SourceMap& sources = session_.catalog().sources;
  const Finding* finding = session_.finding();
  std::vector<size_t> parties;
  for (size_t i = 0; finding != nullptr && i < finding->parties.size(); ++i) {
    if (sources.site(finding->parties[i].site).line() == line) parties.push_back(i);
  }

  const bool is_current = line == session_.debugger().line();
  const bool is_caller = sources.site(session_.debugger().site()).passes(line);
  const auto skipped = std::ranges::find(session_.skipped_sets(), line, &debug::SkippedSet::line);
  const bool is_skipped = skipped != session_.skipped_sets().end();
  const ImU32 ground = !parties.empty()        ? tint(colours().severity[finding->severity], 0.16F)
                       : is_skipped            ? tint(colours().severity[Severity::Warning], 0.2F)
                       : is_caller             ? tint(colours().cursor, is_current ? 0.16F : 0.07F)
                       : line == session_.line ? colours().raised
                                               : colours().panel;
  if (ground != colours().panel) fill(box, ground);
  if (is_current) fill({box.Min, {box.Min.x + px(3), box.Max.y}}, colours().cursor);

  const ImRect gutter(box.Min, {box.Min.x + source_gutter_width(), box.Max.y});
  const bool hovered = ImGui::IsWindowHovered() && box.Contains(ImGui::GetMousePos());
  const bool in_gutter = hovered && gutter.Contains(ImGui::GetMousePos());
  draw_gutter(line, gutter, in_gutter);
  // The badges stay in view even if the line is too long for the panel.
  constexpr size_t kMostBadges = 4;
  parties.resize(std::min(parties.size(), kMostBadges));
  const ImRect code(gutter.Max.x, box.Min.y, box.Max.x - px(19) * parties.size() - (is_skipped ? px(58) : 0),
                    box.Max.y);
  ImGui::PushClipRect(code.Min, code.Max, true);
  float x = ImClamp(draw_code(line, code) + px(8), code.Min.x, code.Max.x);
  ImGui::PopClipRect();
  for (const size_t party : parties) {
    draw_badge({x + px(9), box.GetCenter().y}, party + 1, colours().severity[finding->severity]);
    x += px(19);
  }
  if (parties.size() == 1 && box.Max.x - x > px(60)) {
    draw_text(right_of(box, x + px(2)), printable(finding->parties[parties.front()].label),
              colours().severity[finding->severity], look().small);
  }

  if (is_skipped) draw_text(right_of(box, x + px(6)), "skipped", colours().severity[Severity::Warning], look().small);

  if (hovered && !in_gutter) describe_name(line, ImGui::GetMousePos().x - code.Min.x + ImGui::GetScrollX());
  if (!hovered || !ImGui::IsMouseClicked(0)) return;
  if (in_gutter) return session_.toggle(debug::LineBreak{line});
  session_.line = line;
  if (ImGui::IsMouseDoubleClicked(0)) session_.go_to_line();
}

void SourcePanel::draw_view(size_t view, const ImRect& box, debug::SourceLine first, debug::SourceLine last) {
  const std::vector<std::string>& lines = session_.catalog().sources.files()[first.file].lines;
  const float height = source_line_height();
  constexpr float kWidestLetters = 160;
  ImGui::SetCursorScreenPos(box.Min);
  ImGui::SetNextWindowContentSize(
      {source_gutter_width() + text_width("0", look().mono) * kWidestLetters, height * (lines.size() + 1)});
  ImGui::BeginChild(view == 0 ? "first" : "second", box.GetSize(), false, ImGuiWindowFlags_HorizontalScrollbar);
  const ImRect inner = ImGui::GetCurrentWindow()->InnerRect;
  const float scroll = ImGui::GetScrollY();
  const Focus focus{first, last, session_.moves(), box.GetHeight()};
  if (const Focus old = std::exchange(focus_[view], focus);
      old != focus && !(ImGui::IsWindowHovered() && ImGui::IsMouseDown(0))) {
    const float top = height * (first.number - 1);
    const float bottom = height * last.number;
    if (old.first.file != first.file || top < scroll + height || bottom > scroll + inner.GetHeight() - height) {
      ImGui::SetScrollY(ImFloor(((top + bottom) - inner.GetHeight()) / 2 / height) * height);
    }
  }
  if (lines.empty())
    draw_text({inner.Min, inner.GetTR() + ImVec2(0, px(40))}, "The trace lacks the text of this file.", colours().dim,
              nullptr, 0.5F);
  for (auto i = static_cast<uint32_t>(scroll / height); i < lines.size() && height * i < scroll + inner.GetHeight();
       ++i) {
    const float top = inner.Min.y + height * i - scroll;
    draw_line({first.file, i + 1}, {inner.Min.x, top, inner.Max.x, top + height});
  }
  ImGui::EndChild();
}

void SourcePanel::draw(const ImRect& box) {
  if (costed_ != &session_.debugger().launch()) sum_costs();
  const debug::SourceMap& sources = session_.catalog().sources;
  Pane pane(session_, Area::Source, box);
  if (sources.files().empty()) {
    pane.begin_body();
    return empty_note("No source", "The program was built without line tables.");
  }
  size_t file = session_.line.file;
  const auto file_name = [&](size_t i) { return std::filesystem::path(sources.files()[i].name).filename().string(); };
  ImGui::SameLine(0, px(12));
  if (choice("file", std::min(text_width(file_name(file)) + px(30), ImGui::GetContentRegionAvail().x),
             sources.files().size(), file, file_name)) {
    session_.line = {static_cast<uint32_t>(file), 1};
  }
  tip(sources.files()[file].name);
  if (session_.changed_files.contains(file)) {
    ImGui::SameLine();
    text("changed: Ctrl+R runs it again", colours().severity[Severity::Warning], look().small);
    tip("This is the text that ran. The file is no longer the same.");
  }
  align_right(button_width("Edit"));
  if (button("Edit", "Open the selected line in $VISUAL or $EDITOR  (Ctrl+E)")) session_.edit_line();
  const ImRect body = pane.begin_body(false);

  const debug::SourceLine own{session_.line.file, std::max(session_.line.number, 1U)};
  const debug::SourceLine other = other_line().value_or(own);
  const auto [first, last] = std::minmax(own, other);
  if (first.file == last.file && source_line_height() * (last.number - first.number + 4) <= body.GetHeight())
    return draw_view(0, body, first, last);
  // The parties to a finding are too far apart for one view.
  const float half = ImFloor(body.GetHeight() / 2);
  for (const size_t view : {0, 1}) {
    const debug::SourceLine line = view == 0 ? first : last;
    const ImRect caption(body.Min.x, body.Min.y + half * view, body.Max.x, body.Min.y + half * view + px(18));
    fill(caption, colours().raised);
    draw_text(right_of(caption, caption.Min.x + px(10)), sources.name(line), colours().dim, look().small);
    draw_view(view, {caption.GetBL(), {body.Max.x, caption.Min.y + half}}, line, line);
  }
}

}  // namespace ascemu::gui
