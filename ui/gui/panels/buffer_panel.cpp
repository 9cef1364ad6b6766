#include "ui/gui/panels/buffer_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "emu/analysis/debug/names.h"

namespace ascemu::gui {
namespace {

// GM, and the memories of the cursor's core and of the others in its group.
std::vector<debug::Memory> memories_near(const debug::Debugger& debugger) {
  const debug::Launch& launch = debugger.launch();
  const size_t group = std::max(launch.info().cube_ratio + launch.info().vector_ratio, 1);
  const size_t first = debugger.current().entry.core / group * group;
  std::vector<debug::Memory> memories(1);
  for (size_t slot = first; slot < std::min(first + group, launch.cores.size()); ++slot) {
    const CoreId core = launch.cores[slot].id;
    for (const Space space : kAll<Space>) {
      if (space != Space::GM && debug::is_programmable(space) &&
          debugger.trace().chip().generation.cores[core.kind].spaces.contains(space))
        memories.push_back({space, core});
    }
  }
  return memories;
}

std::string memory_name(debug::Memory memory) {
  return memory.space == Space::GM ? "GM" : fmt::format("{} {}", name_of(memory.space), memory.core.name());
}

}  // namespace

void BufferPanel::draw_header() {
  const float width = ImClamp(ImGui::GetContentRegionAvail().x - px(306), px(50), px(170));
  align_right(width + button_width("Follow") + px(6));
  if (text_field("##address", "Go to z[17]", width, address_) && session_.open_address(address_)) address_.clear();
  tip("A buffer or a tensor, an element such as z[17] or z[3,5], or an address such as UB+0x400");
  ImGui::SameLine();
  if (button("Follow", "Show whatever each step writes", session_.follow)) session_.follow = !session_.follow;
}

void BufferPanel::draw_place_choosers() {
  BufferView& view = session_.buffer;
  std::vector<debug::Memory> memories = memories_near(session_.debugger());
  size_t memory = std::find(memories.begin(), memories.end(), view.memory()) - memories.begin();
  if (memory == memories.size()) memories.push_back(view.memory());
  if (choice("memory", text_width(memory_name(view.memory())) + px(28), memories.size(), memory,
             [&](size_t i) { return memory_name(memories[i]); })) {
    view.open(memories[memory]);
    session_.follow = false;
  }
  if (!view.region()) return;
  std::vector<debug::Region> regions = view.regions();
  for (const debug::Region& tensor : session_.variables().tensors()) {
    const auto is_same = [&tensor](const debug::Region& it) {
      return it.name == tensor.name && it.place() == tensor.place();
    };
    if (tensor.place().memory == view.memory() && std::ranges::none_of(regions, is_same) &&
        session_.debugger().holds(tensor.place()))
      regions.push_back(tensor);
  }
  size_t region = std::find_if(regions.begin(), regions.end(),
                               [&](const debug::Region& it) {
                                 return it.place() == view.region()->place() && it.name == view.region()->name;
                               }) -
                  regions.begin();
  ImGui::SameLine();
  if (choice("region", ImClamp(ImGui::GetContentRegionAvail().x - px(232), px(80), px(200)), regions.size(), region,
             [&](size_t i) { return i < regions.size() ? regions[i].name : view.region()->name; })) {
    view.open(regions[region]);
    session_.follow = false;
  }
}

void BufferPanel::draw_format_choosers() {
  BufferView& view = session_.buffer;
  const debug::Matrix matrix = view.region()->matrix;
  size_t type = index_of(matrix.type);
  flow(px(86));
  if (choice("type", px(86), kEnumSize<DType>, type, [](size_t i) { return spelling_of(static_cast<DType>(i)); })) {
    const bool same_size = bits_of(static_cast<DType>(type)) == bits_of(matrix.type);
    view.reformat(static_cast<DType>(type), matrix.layout, same_size ? matrix.stated_rows : 0,
                  same_size ? matrix.columns : 0);
  }
  size_t layout = index_of(matrix.layout);
  flow(px(48));
  if (choice("layout", px(48), kEnumSize<debug::Layout>, layout,
             [](size_t i) { return name_of(static_cast<debug::Layout>(i)); })) {
    view.reformat(matrix.type, static_cast<debug::Layout>(layout), matrix.stated_rows, matrix.columns);
  }
  tip("How the matrix lies in memory. It is shown with that undone.");
  flow(px(80));
  if (ImGui::GetActiveID() != ImGui::GetID("##shape"))
    shape_ = matrix.columns == 0 ? "" : fmt::format("{}x{}", matrix.rows(), matrix.columns);
  if (text_field("##shape", "Shape", px(80), shape_)) {
    session_.attempt([&] {
      debug::Matrix shaped{matrix.place, matrix.type, matrix.layout, 0};
      if (!shape_.empty()) debug::parse_shape(shape_, shaped);
      view.reformat(shaped.type, shaped.layout, shaped.stated_rows, shaped.columns);
    });
  }
  tip("Rows and columns, such as 64x128, or only the columns");
}

// Each region gets room for its name, and the rest goes by size.
void BufferPanel::draw_map(const ImRect& strip) {
  BufferView& view = session_.buffer;
  std::vector<debug::Region> regions = view.regions();
  const bool on_chip = view.memory().space != Space::GM;
  const int64_t capacity = on_chip && !regions.empty() ? regions.back().place().size() : 0;
  if (capacity != 0) regions.pop_back();
  int64_t used = 0;
  for (const debug::Region& region : regions) used += region.place().size();
  ImRect parts = strip;
  if (on_chip) {
    const std::string usage = fmt::format("{:.3g} of {} KiB", used / 1024.0, ceil_div(capacity, 1024));
    draw_text(strip, usage, colours().dim, look().small, 1);
    parts.Max.x -= text_width(usage, look().small) + px(6);
  }
  const bool hovered = canvas("map", parts);
  const float least = std::min(px(64), parts.GetWidth() / std::max<size_t>(regions.size(), 1));
  const float spare = parts.GetWidth() - least * regions.size();
  float x = parts.Min.x;
  for (const debug::Region& region : regions) {
    const float left = std::exchange(x, x + least + spare * region.place().size() / used);
    const ImRect box(ImFloor(left), parts.Min.y, std::max(ImFloor(x) - px(2), ImFloor(left) + 1), parts.Max.y);
    const bool is_shown = region.place().meets(
        {view.memory(), {view.region()->place().bytes.begin, view.region()->place().bytes.begin + 1}});
    const bool is_hovered = hovered && box.Contains(ImGui::GetMousePos());
    fill(box, is_shown ? tint(colours().accent, 0.3F) : is_hovered ? colours().hovered : colours().raised, px(3));
    draw_text(box, region.name, is_shown ? colours().text : colours().dim, look().small, 0.5F);
    if (!is_hovered) continue;
    const debug::SourceMap& sources = session_.catalog().sources;
    show_tip(fmt::format("{}\n{} bytes at {}\n{}", region.name, count_text(region.place().size()),
                         debug::address_text(view.memory().space, region.place().bytes.begin),
                         sources.name(sources.site(region.site).line())));
    if (!ImGui::IsMouseClicked(0)) continue;
    view.open(region);
    session_.follow = false;
  }
}

void BufferPanel::draw_comparison() {
  BufferView& view = session_.buffer;
  const debug::Expectation::Summary summary = view.comparison();
  if (button("✕", "Stop comparing")) return view.stop_comparing();
  ImGui::SameLine();
  if (ImGui::GetActiveID() != ImGui::GetID("##tolerance"))
    tolerance_ = fmt::format("{:g}", view.expectation()->limits_for(view.matrix().type).relative);
  if (text_field("##tolerance", "", px(62), tolerance_)) view.set_tolerance(std::strtod(tolerance_.c_str(), nullptr));
  tip("The tolerance, relative to the expected value or to 1");
  ImGui::SameLine();
  if (button("Next", "Select the next difference")) session_.select_next_difference();
  ImGui::SameLine();
  look().need_glyphs(view.expectation()->name());
  text(fmt::format("{} of {} differ from {}", count_text(summary.different), count_text(summary.compared),
                   view.expectation()->name()),
       summary.different == 0 ? colours().good : colours().severity[Severity::Error]);
}

void BufferPanel::draw_legend(CellMarks marks) const {
  constexpr EnumArray<CellMark, const char*> kMeanings{
      {"rewritten", "changed", "not recorded", "uninitialised", "NaN or Inf", "differs"}};
  const int64_t elements = session_.buffer.matrix().elements();
  text(fmt::format("{} element{}", count_text(elements), elements == 1 ? "" : "s"), colours().faint, look().small);
  for (const CellMark mark : kAll<CellMark>) {
    if (!marks.contains(mark)) continue;
    ImGui::SameLine();
    chip(kMeanings[mark], colour_of(mark));
  }
  if (const std::optional<debug::Place> disputed = session_.finding_place();
      disputed && disputed->meets(session_.buffer.region()->place()) && style != CellStyle::Heat) {
    ImGui::SameLine();
    text("underlined: the finding's bytes", colours().severity[session_.finding()->severity], look().small);
  }
}

void BufferPanel::draw_actions(FileDialog& files) {
  enum_segments(style);
  align_right(button_width("Watch") + button_width("Compare…") + button_width("Save…") + px(12));
  const debug::Watch watch = *session_.watch();
  if (button("Watch", "Stop at each write to " + watch.name, session_.has(watch))) session_.toggle(watch);
  ImGui::SameLine();
  if (button("Compare…", "With a .npy file, which you can also drop on the window")) {
    files.ask({"Compare with", ".npy", "", [this](const std::string& path) { session_.compare_with(path); }});
  }
  ImGui::SameLine();
  if (button("Save…", "To a .npy file")) {
    files.ask({"Save as", ".npy", session_.buffer.region()->name + ".npy",
               [this](const std::string& path) { session_.save_to(path); }});
  }
}

void BufferPanel::draw(Pane& pane, FileDialog& files) {
  draw_header();
  const ImRect body = pane.begin_body(true, kFixedPane);
  draw_place_choosers();
  if (!session_.buffer.region()) return empty_note("Nothing here", "This memory has no allocation at the cursor.");
  draw_format_choosers();
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float right = start.x + ImGui::GetContentRegionAvail().x;
  draw_map({start, {right, start.y + px(18)}});
  if (session_.buffer.expectation() != nullptr) draw_comparison();

  const float actions = body.Max.y - px(7) - ImGui::GetFrameHeight();
  const float legend = actions - px(20);
  const ImRect cells(ImGui::GetCursorScreenPos(), {right, legend - px(2)});
  CellMarks marks;
  if (cells.GetHeight() > px(34))
    marks = style == CellStyle::Heat ? cells_.draw_heat_map(cells) : cells_.draw_values(cells, style == CellStyle::Hex);
  ImGui::SetCursorScreenPos({start.x, legend});
  draw_legend(marks);
  ImGui::SetCursorScreenPos({start.x, actions});
  draw_actions(files);
}

}  // namespace ascemu::gui
