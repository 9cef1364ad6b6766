#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emu/analysis/debug/catalog.h"

namespace ascemu::debug {

// A named part of a memory, with the best guess at what it holds.
struct Region {
  std::string name;
  // Its columns are 0 if nothing tells how long a row is.
  Matrix matrix;
  bool type_known = false;
  // Where it was allocated, defined or first written.
  SiteId site = 0;
  // Null unless it is a buffer of a queue, a TBuf or an allocator.
  const BufferLife* buffer = nullptr;
  // It is a tensor variable, and may lie anywhere within the others.
  bool is_variable = false;

  const Place& place() const { return matrix.place; }
};

// Names GM allocations after the kernel's arguments, buffers after their queues, and the rest of what a launch writes
// after the tensors in the lines that write it.
class RegionFinder {
 public:
  explicit RegionFinder(const Catalog& catalog) : catalog_(catalog) {}

  // Those that exist after an instruction, by address.
  std::vector<Region> regions(Memory memory, Ordinal at) const;
  std::optional<Region> region_at(Memory memory, int64_t offset, Ordinal at) const;
  // On the chip, the tensor that the code there knows a place by; failing that, the region around it.
  std::optional<Region> named_around(const Place& place, Ordinal at) const;
  // "z[17]" or "sums[3, 5]" for the element at an address; "UB+0x400" outside any region.
  std::string element_name(const Place& place, DType type, Ordinal at) const;

 private:
  const WrittenSpans& written(const Launch& launch, Memory memory) const;
  const std::string& name_of_written(const Written& span, const Place& place) const;
  void add_buffers(const Launch& launch, Memory memory, Ordinal at, std::vector<Region>& regions) const;
  void add_loose_writes(const Launch& launch, Memory memory, std::vector<Region>& regions) const;

  const Catalog& catalog_;
};

// "UB+0x400".
std::string address_text(Space space, int64_t offset);

}  // namespace ascemu::debug
