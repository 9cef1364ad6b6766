#include "ui/gui/file_dialog.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "ui/gui/widgets.h"

namespace ascemu::gui {

void FileDialog::ask(Request request) {
  request_ = std::move(request);
  open_ = true;
  name_ = request_.new_name;
  std::error_code ignored;
  enter(folder_.empty() ? std::filesystem::current_path(ignored) : folder_);
}

void FileDialog::enter(const std::filesystem::path& folder) {
  std::error_code error;
  folder_ = (folder / "").lexically_normal();
  items_ = {{"..", true}};
  to_replace_.clear();
  for (std::filesystem::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    const Item item{entry->path().filename(), entry->is_directory(ignored)};
    if (item.name.starts_with('.') || !(item.is_folder || item.name.ends_with(request_.extension))) continue;
    look().need_glyphs(item.name);
    items_.push_back(item);
  }
  std::sort(items_.begin() + 1, items_.end(), [](const Item& one, const Item& other) {
    return std::tie(other.is_folder, one.name) < std::tie(one.is_folder, other.name);
  });
  look().need_glyphs(folder_.string());
  warning_ = error ? error.message() : "";
}

void FileDialog::choose(const std::string& name) {
  std::error_code ignored;
  const std::filesystem::path path = folder_ / name;
  const bool writes = !request_.new_name.empty();
  if (std::filesystem::is_directory(path, ignored)) {
    enter(path);
    name_ = request_.new_name;
  } else if (!writes && !std::filesystem::exists(path, ignored)) {
    warning_ = "There is no such file.";
  } else if (writes && std::filesystem::exists(path, ignored) && path != to_replace_) {
    to_replace_ = path;
    warning_ = "That file exists. Save again to replace it.";
  } else {
    open_ = false;
    request_.accept(path);
  }
}

void FileDialog::draw() {
  if (!begin_dialog(request_.title.empty() ? "File" : request_.title.c_str(), open_, 560)) return;
  text(folder_.string(), colours().dim);
  std::optional<Item> clicked;
  ImGui::BeginChild("files", {0, px(260)}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
  for (const Item& item : items_) {
    const Row line = row(px(21), item.name == name_);
    draw_text(line.box, item.name + (item.is_folder ? "/" : ""), item.is_folder ? colours().dim : colours().text);
    if (line.clicked) clicked = item;
  }
  ImGui::EndChild();
  const char* verb = request_.new_name.empty() ? "Open" : "Save";
  if (clicked) name_ = clicked->name;
  bool chosen = clicked && (clicked->is_folder || request_.new_name.empty());

  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-button_width(verb) - button_width("Cancel") - px(12));
  chosen |= ImGui::InputTextWithHint("##name", "A name or a path", &name_, ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::SameLine();
  chosen |= button(verb, "", true);
  ImGui::SameLine();
  if (ImGui::Button("Cancel")) open_ = false;
  if (!warning_.empty()) paragraph(warning_, colours().severity[Severity::Warning]);
  if (chosen) choose(std::string(name_));
  end_dialog(open_);
}

}  // namespace ascemu::gui
