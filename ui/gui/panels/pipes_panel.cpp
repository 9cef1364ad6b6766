#include <fmt/core.h>

#include "emu/analysis/debug/core_state.h"
#include "ui/gui/panels/panels.h"

namespace ascemu::gui {
namespace {

using Activity = debug::PipeState::Activity;

std::string label_and_line(const debug::Catalog& catalog, Ordinal ordinal) {
  const debug::Instruction step = catalog.at(ordinal);
  return fmt::format("{}  {}", catalog.label_of(step), catalog.sources.name(catalog.line_of(step)));
}

void draw_pipe(Session& session, const debug::PipeState& pipe) {
  const debug::Catalog& catalog = session.catalog();
  const Row line = row(px(20), pipe.head == session.debugger().cursor());
  draw_text(line.box, name_of(pipe.pipe), colour_of(pipe.pipe), look().bold);
  const ImRect rest = right_of(line.box, line.box.Min.x + px(48));
  if (!pipe.head) {
    draw_text(rest, "idle", colours().faint);
  } else {
    const debug::Instruction head = catalog.at(*pipe.head);
    const bool waits = pipe.activity == Activity::Waiting;
    const ImU32 waiting =
        colours().severity[head.entry.fate == debug::Fate::Pending ? Severity::Error : Severity::Warning];
    const debug::SourceLine place = catalog.line_of(head);
    draw_sides(rest, waits ? "waits" : catalog.label_of(head), waits ? waiting : colours().text,
               session.short_name(place), colours().accent);
    if (line.clicked) session.go_to(*pipe.head, session.debugger().time());
    if (waits) {
      ImGui::SetCursorScreenPos({rest.Min.x, line.box.Max.y});
      paragraph("for " + debug::awaited_by(catalog, head), waiting, look().small);
    }
  }
  if (pipe.queued == 0) return;
  const Row queue = row(px(15));
  std::string next;
  std::string all;
  for (const Ordinal queued : pipe.queue) {
    next += (next.empty() ? "" : ", ") + catalog.label_of(catalog.at(queued));
    all += label_and_line(catalog, queued) + "\n";
  }
  draw_text(right_of(queue.box, rest.Min.x), fmt::format("{} queued: {}", count_text(pipe.queued), next), colours().dim,
            look().small);
  if (queue.hovered) show_tip(all + (pipe.queued > pipe.queue.size() ? "…" : ""));
  if (queue.clicked) session.go_to(pipe.queue.front());
}

void draw_flag_cell(const ImRect& cell, Pipe from, Pipe to, std::vector<debug::FlagState> flags) {
  std::erase_if(flags, [&](const debug::FlagState& it) { return it.flag.from != from || it.flag.to != to; });
  if (flags.empty()) return fill(cell, colours().raised, px(3));
  const float width = cell.GetWidth() / static_cast<float>(flags.size());
  float left = cell.Min.x;
  for (const debug::FlagState& state : flags) {
    const ImRect box(ImFloor(left), cell.Min.y, ImFloor(left + width), cell.Max.y);
    fill(box, tint(state.raised != 0 ? colours().good : colours().severity[Severity::Warning], 0.35F), px(3));
    draw_text(box, std::to_string(state.flag.id), colours().text, look().small, 0.5F);
    if (ImGui::IsMouseHoveringRect(box.Min, box.Max)) {
      show_tip(flag_name(state.flag) + (state.raised > 1    ? fmt::format(" is raised {} times", state.raised)
                                        : state.raised == 1 ? " is raised"
                                                            : " is awaited"));
    }
    left += width;
  }
}

void draw_flag_matrix(Session& session, CoreSlot core, std::span<const debug::PipeState> pipes) {
  heading("Event ids, set by a row for a column");
  const std::vector<debug::FlagState> flags = debug::flag_states(session.debugger(), core);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const auto count = static_cast<float>(pipes.size() + 1);
  const ImVec2 size(ImFloor(std::min(ImGui::GetContentRegionAvail().x / count, px(60))), px(17));
  ImGui::Dummy(size * count);
  const auto cell = [&](size_t line, size_t column) {
    const ImVec2 start = corner + size * ImVec2(column, line);
    return ImRect(start, start + size - ImVec2(px(2), px(2)));
  };
  for (size_t from = 0; from < pipes.size(); ++from) {
    draw_text(cell(from + 1, 0), name_of(pipes[from].pipe), colours().dim, look().small);
    draw_text(cell(0, from + 1), name_of(pipes[from].pipe), colours().dim, look().small, 0.5F);
    for (size_t to = 0; to < pipes.size(); ++to) {
      if (from != to) draw_flag_cell(cell(from + 1, to + 1), pipes[from].pipe, pipes[to].pipe, flags);
    }
  }
  chip("raised", colours().good);
  ImGui::SameLine();
  chip("awaited", colours().severity[Severity::Warning]);
}

void draw_cross_core_counters(Session& session) {
  if (!session.debugger().launch().info().mixed) return;
  heading("Cross-core counters");
  const Core& core = session.debugger().core(session.debugger().current().core());
  bool any = false;
  for (uint32_t id = 0; id < kCrossCoreCounters; ++id) {
    const CrossCounter& counter = core.cross_counter(id);
    if (counter.raised.empty() && counter.waits == 0) continue;
    draw_sides(row(px(18)).box, "flag " + cross_flag_name(id), colours().text,
               fmt::format("{} raised, {} consumed", counter.raised.size(), counter.waits),
               counter.raised.empty() ? colours().dim : colours().good);
    any = true;
  }
  if (!any) text("None has been raised yet", colours().faint);
}

void draw_queue_buffers(Session& session, CoreSlot core) {
  const EnumArray<QueueOp, ImU32> by_state{
      {colours().accent, colours().good, colours().severity[Severity::Warning], colours().faint, colours().faint}};
  const std::vector<debug::QueueBuffer> buffers = debug::queue_buffers(session.debugger(), core);
  if (!buffers.empty()) heading("Queue buffers");
  for (const auto& [region, after] : buffers) {
    const Row line = row(px(18));
    draw_sides(line.box, region.name, colours().text, debug::state_name(after), by_state[after]);
    if (line.clicked) session.reveal(region.place());
  }
}

}  // namespace

void draw_pipes(Session& session) {
  const CoreSlot core = session.debugger().current().entry.core;
  const std::vector<debug::PipeState> pipes = debug::pipe_states(session.debugger(), core);
  for (const debug::PipeState& pipe : pipes) draw_pipe(session, pipe);
  if (pipes.size() > 1) draw_flag_matrix(session, core, pipes);
  draw_cross_core_counters(session);
  draw_queue_buffers(session, core);
}

}  // namespace ascemu::gui
