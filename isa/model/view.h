#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace ascemu {

// The bytes of a strided tensor.
struct View {
  struct Axis {
    int64_t size = 0;
    // In bytes, and never negative.
    int64_t stride = 0;
  };

  void* start = nullptr;
  int64_t element_bytes = 1;
  // The outermost first.
  std::vector<Axis> axes;

  // From `start` to the end of the last element.
  int64_t span() const;
  // The same shape in C order, somewhere else.
  View packed_at(void* address) const;
};

// Some bytes of a view, counted from its start.
struct ViewBytes {
  int64_t begin = 0;
  int64_t end = 0;
};

// What work that the host does in the place of a kernel has done to a view of GM.
struct ViewUse {
  // Peek is a read whose result does not depend on the uninitialised bytes, if the view has any.
  enum class Kind : uint8_t { Peek, Read, Write };

  Kind kind = Kind::Read;
  View view;
};

// Calls visit(offset in `to`, offset in `from`, bytes) for each run of elements that are adjacent in both. The two have
// one shape and one size of element.
void for_each_run(const View& to, const View& from, const std::function<void(int64_t, int64_t, int64_t)>& visit);
void for_each_run(const View& view, const std::function<void(ViewBytes)>& visit);

}  // namespace ascemu
