#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "emu/analysis/debug/arrays.h"
#include "emu/analysis/debug/debugger.h"

namespace ascemu::gui {

// What the buffer panel shows: one region, in a format, with perhaps an element selected and an array to compare with.
class BufferView {
 public:
  explicit BufferView(debug::Debugger& debugger) : debugger_(debugger) {}

  // Nothing if the memory has no regions at the cursor.
  const std::optional<debug::Region>& region() const { return region_; }
  debug::Memory memory() const { return memory_; }
  const std::vector<debug::Region>& regions() const { return regions_; }
  // The region's, with `free_columns` if it has none of its own.
  debug::Matrix matrix() const;
  const std::byte* bytes() const { return debugger_.bytes(region_->place()); }
  // Rises whenever what is shown may have changed.
  uint64_t revision() const { return revision_; }

  void open(debug::Memory memory);
  void open(const debug::Region& region);
  // Opens the region around a place, and asks for the place to be scrolled into view.
  void reveal(const debug::Place& place);
  // It is remembered for the region.
  void reformat(DType type, debug::Layout layout, int64_t rows, int64_t columns);
  // Looks the region up again, on the cursor's core if that has such a memory.
  void cursor_moved();

  // Both throw std::exception.
  void compare_with(const std::filesystem::path& file);
  void save_to(const std::filesystem::path& file) const;
  // The region has the array's type and shape already.
  void compare_with(debug::Expectation expected);
  // Null unless this region is being compared.
  const debug::Expectation* expectation() const;
  const debug::Expectation::Summary& comparison();
  void set_tolerance(double tolerance);
  void stop_comparing();

  // The row length that suits the panel's width.
  int64_t free_columns = 8;
  // A byte that the panel has yet to scroll to.
  std::optional<int64_t> to_reveal;

 private:
  using Key = std::tuple<CoreKind, Space, int64_t>;
  Key key() const { return {memory_.core.kind, memory_.space, region_->place().bytes.begin}; }
  void find_regions(debug::Memory memory);

  debug::Debugger& debugger_;
  debug::Memory memory_;
  std::vector<debug::Region> regions_;
  std::optional<debug::Region> region_;
  uint64_t revision_ = 1;
  std::map<Key, debug::Matrix> formats_;
  std::map<Key, debug::Expectation> expectations_;
  std::optional<debug::Expectation::Summary> comparison_;
  // The write that `comparison_` has seen last.
  const debug::Write* compared_write_ = nullptr;
};

}  // namespace ascemu::gui
