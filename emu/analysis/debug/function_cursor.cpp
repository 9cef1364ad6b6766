#include "emu/analysis/debug/function_cursor.h"

#include <algorithm>

namespace ascemu::debug {

FunctionCursor::FunctionCursor(const Insn& function, const LocalMemory& before)
    : before_(before),
      view_(function.kind->body->view(function, before_)),
      ub_(before.size(Space::UB)),
      previous_ub_(ub_.size()) {}

std::optional<size_t> FunctionCursor::find(int64_t from, Direction direction,
                                           const std::function<bool(SiteId)>& wanted) const {
  for (int64_t index = from; index >= 0 && index < static_cast<int64_t>(size()); index += static_cast<int>(direction)) {
    if (wanted(at(index).site)) return index;
  }
  return std::nullopt;
}

void FunctionCursor::move_to(size_t index) {
  view_->run_to(std::min(index, size() - 1));
  index_ = view_->position();
  view_->read_ub(0, previous_ub_);
  view_->run_to(index_ + 1);
  view_->read_ub(0, ub_);
  current_ = at(index_);
  threads_ = view_->threads(index_);
  registers_ = view_->registers();
  const auto order = [](const BodyView::Register& it) { return std::tuple(it.is_mask, it.name.size(), it.name); };
  std::sort(registers_.begin(), registers_.end(),
            [&](const auto& one, const auto& other) { return order(one) < order(other); });
}

void FunctionCursor::move_to_store(SiteId site, const Ref& place, std::span<const std::byte> values) {
  if (const std::optional<BodyView::Writer> writer = view_->last_writer(place)) return move_to(writer->instruction);
  std::vector<std::byte> held(values.size());
  size_t found = size() - 1;
  for (size_t index = 0; index < found && place.space == Space::UB; ++index) {
    if (at(index).site != site) continue;
    view_->run_to(index + 1);
    view_->read_ub(place.offset, held);
    if (std::equal(held.begin(), held.end(), values.begin())) found = index;
  }
  move_to(found);
}

const BodyView::Register* FunctionCursor::register_named(std::string_view name) const {
  const auto found =
      std::find_if(registers_.begin(), registers_.end(), [name](const auto& it) { return it.name == name; });
  return found == registers_.end() ? nullptr : &*found;
}

}  // namespace ascemu::debug
