#pragma once

#include <functional>
#include <span>
#include <string>

#include "emu/base/ids.h"
#include "emu/trace/kind_map.h"

namespace ascemu {

// Bytes as they were when a launch began.
struct DataRange {
  Space space = Space::GM;
  // For on-chip memories.
  CoreId core;
  int64_t offset = 0;
  std::span<const std::byte> bytes;
};

class DataEncoder {
 public:
  static constexpr size_t kFullBytes = size_t{1} << 20;

  void add(const DataRange& range);
  bool empty() const { return contents_.empty(); }
  bool full() const { return contents_.size() >= kFullBytes; }
  std::string take_chunk();

 private:
  void close_range();

  std::string ranges_;
  std::string contents_;
  // The last range stays open, as the next often continues it.
  DataRange open_;
  int64_t open_bytes_ = 0;
  int64_t last_end_ = 0;
};

// Throws TraceError. The ranges are as the file claims them.
void decode_data(std::string_view chunk, const EnumMap& spaces, const std::function<void(const DataRange&)>& visit);

}  // namespace ascemu
