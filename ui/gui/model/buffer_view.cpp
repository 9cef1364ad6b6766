#include "ui/gui/model/buffer_view.h"

#include <algorithm>

#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/names.h"
#include "emu/base/file_kind.h"
#include "emu/trace/chunk_file.h"

namespace ascemu::gui {

debug::Matrix BufferView::matrix() const {
  debug::Matrix matrix = region_->matrix;
  if (matrix.columns == 0) matrix.columns = matrix.layout == debug::Layout::ND ? free_columns : 2 * kFractalRows;
  return matrix;
}

void BufferView::find_regions(debug::Memory memory) {
  memory_ = memory;
  regions_ = debugger_.regions().regions(memory, debugger_.cursor());
  if (memory.space != Space::GM) regions_.push_back(debug::whole_memory(debugger_.trace().chip().generation, memory));
  std::erase_if(regions_, [this](const debug::Region& it) { return !debugger_.holds(it.place()); });
  ++revision_;
}

void BufferView::open(debug::Memory memory) {
  find_regions(memory);
  region_.reset();
  if (!regions_.empty()) open(regions_.front());
}

void BufferView::open(const debug::Region& region) {
  if (!region_ || region_->place() != region.place()) comparison_.reset();
  region_ = region;
  if (region_->place().memory != memory_ || regions_.empty()) find_regions(region_->place().memory);
  const auto format = formats_.find(key());
  if (format != formats_.end() && format->second.place.size() == region_->place().size()) {
    const debug::Place place = region_->place();
    region_->matrix = format->second;
    region_->matrix.place = place;
    region_->type_known = true;
  }
  ++revision_;
}

void BufferView::reveal(const debug::Place& place) {
  find_regions(place.memory);
  const auto around =
      std::find_if(regions_.begin(), regions_.end(), [&](const debug::Region& it) { return it.place().meets(place); });
  if (around == regions_.end()) return open(place.memory);
  const std::optional<debug::Region> named = debugger_.regions().named_around(place, debugger_.cursor());
  open(named && named->is_variable ? *named : debug::Region(*around));
  to_reveal = std::max(place.bytes.begin, region_->place().bytes.begin);
}

void BufferView::reformat(DType type, debug::Layout layout, int64_t rows, int64_t columns) {
  debug::Matrix matrix{region_->place(), type, layout};
  const int64_t elements = std::max<int64_t>(matrix.elements(), 1);
  matrix.columns = std::clamp<int64_t>(columns, 0, elements);
  matrix.stated_rows = matrix.columns == 0 ? 0 : std::clamp<int64_t>(rows, 0, ceil_div(elements, matrix.columns));
  region_->matrix = formats_[key()] = matrix;
  region_->type_known = true;
  comparison_.reset();
  ++revision_;
}

void BufferView::cursor_moved() {
  const CoreId core = debugger_.current().core();
  const bool has_memory = debugger_.trace().chip().generation.cores[core.kind].spaces.contains(memory_.space);
  find_regions(has_memory ? debug::Memory::of(memory_.space, core) : memory_);
  const debug::Span old = region_ ? region_->place().bytes : debug::Span{};
  const auto same = std::find_if(regions_.begin(), regions_.end(),
                                 [&](const debug::Region& it) { return it.place() == debug::Place{memory_, old}; });
  // A tensor is followed while it is in scope. Its bytes then stay in view, under the name of what is around them.
  if (region_ && region_->is_variable) {
    const std::optional<debug::Region> tensor =
        debug::tensor_named(debugger_.catalog(), debugger_.cursor(), region_->name);
    if (tensor && debugger_.holds(tensor->place())) return open(*tensor);
  }
  if (same != regions_.end()) return open(*same);
  const auto around = std::find_if(regions_.begin(), regions_.end(),
                                   [&](const debug::Region& it) { return it.place().bytes.meets(old); });
  around != regions_.end() ? open(*around) : open(memory_);
}

void BufferView::compare_with(const std::filesystem::path& file) {
  debug::Expectation expected(file);
  debug::Matrix fitted = region_->matrix;
  expected.fit(fitted, region_->type_known);
  region_->matrix = fitted;
  compare_with(std::move(expected));
}

void BufferView::compare_with(debug::Expectation expected) {
  const debug::Matrix matrix = region_->matrix;
  reformat(matrix.type, matrix.layout, matrix.stated_rows, matrix.columns);
  expectations_.insert_or_assign(key(), std::move(expected));
}

void BufferView::save_to(const std::filesystem::path& file) const {
  check_replaceable("saving", file, FileKind::Npy);
  write_npy(file, debug::to_array(matrix(), bytes(), region_->matrix.columns != 0));
}

const debug::Expectation* BufferView::expectation() const {
  const auto found = region_ ? expectations_.find(key()) : expectations_.end();
  return found == expectations_.end() ? nullptr : &found->second;
}

const debug::Expectation::Summary& BufferView::comparison() {
  const debug::Write* last = debugger_.catalog().writes.last(region_->place(), debug::When::after(debugger_.cursor()));
  if (!comparison_ || last != compared_write_) comparison_ = expectation()->compare(matrix(), bytes());
  compared_write_ = last;
  return *comparison_;
}

void BufferView::set_tolerance(double tolerance) {
  expectations_.at(key()).tolerance = {std::max(tolerance, 0.0), std::max(tolerance, 0.0)};
  comparison_.reset();
  ++revision_;
}

void BufferView::stop_comparing() {
  expectations_.erase(key());
  ++revision_;
}

}  // namespace ascemu::gui
