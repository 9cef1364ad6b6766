#include "ui/gui/panels/thread_panel.h"

#include <fmt/core.h>

#include "emu/analysis/debug/thread_table.h"

namespace ascemu::gui {
namespace {

using ThreadColumns = std::array<std::string, 5>;

ThreadColumns columns_of(const debug::ThreadRow& thread) {
  return {thread.name.substr(thread.name.find(' ') + 1), std::to_string(thread.warp), thread.element,
          debug::values_text(thread.found), debug::values_text(thread.left)};
}

// The names take what they need, and the values share the rest.
class ThreadLayout {
 public:
  ThreadLayout(std::initializer_list<ThreadColumns> samples, float width, bool stores) {
    const float gap = text_width("00", look().mono);
    for (size_t i = 0; i < kNames; ++i) {
      float widest = 0;
      for (const ThreadColumns& sample : samples) widest = std::max(widest, text_width(sample[i], look().mono));
      edges_[i + 1] = edges_[i] + widest + gap;
    }
    // The elements of other threads may have longer indices.
    edges_[kNames] += gap;
    edges_.back() = std::max(width, edges_[kNames]);
    edges_[kNames + 1] = stores ? (edges_[kNames] + edges_.back()) / 2 : edges_.back();
  }

  void draw(const ImRect& box, const ThreadColumns& cells, ImU32 ink, ImU32 last_ink) const {
    for (size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].empty()) continue;
      draw_text({box.Min.x + edges_[i], box.Min.y, box.Min.x + edges_[i + 1] - px(4), box.Max.y}, cells[i],
                i + 1 == cells.size() ? last_ink : ink, look().mono);
    }
  }

 private:
  static constexpr size_t kNames = 3;

  std::array<float, std::tuple_size_v<ThreadColumns> + 1> edges_{};
};

}  // namespace

void draw_threads(Session& session) {
  const debug::FunctionCursor& function = *session.debugger().inside();
  text(function.current().text, colours().text, look().mono);
  const ThreadColumns first = columns_of(debug::thread_row(session.debugger(), 0));
  const ThreadColumns last = columns_of(debug::thread_row(session.debugger(), function.threads().size() - 1));
  const bool stores = std::ranges::any_of(function.threads(), [](const auto& it) { return !it.left.empty(); });
  const ThreadColumns titles = function.threads().front().bytes == 0 ? ThreadColumns{"threadIdx", "Warp"}
                               : stores ? ThreadColumns{"threadIdx", "Warp", "Element", "Before", "After"}
                                        : ThreadColumns{"threadIdx", "Warp", "Element", "Value"};
  const ThreadLayout layout({titles, first, last}, ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ScrollbarSize,
                            stores);
  layout.draw(row(px(17)).box, titles, colours().dim, colours().dim);
  std::optional<debug::Place> clicked;
  ImGui::BeginChild("threads");
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(function.threads().size())); clipper.Step();) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const debug::ThreadRow thread = debug::thread_row(session.debugger(), i);
      const ThreadColumns cells = columns_of(thread);
      const auto& [name, warp, element, before, after] = cells;
      const Row line = row(px(17));
      layout.draw(line.box, cells, colours().text, after == before ? colours().text : colours().cursor);
      if (before.empty()) continue;
      // A short vector may not fit its column.
      if (line.hovered) show_tip(fmt::format("{} = {}{}{}", element, before, stores ? ", and then " : "", after));
      if (line.clicked) clicked = thread.place;
    }
  }
  ImGui::EndChild();
  if (clicked) session.reveal(*clicked);
}

}  // namespace ascemu::gui
