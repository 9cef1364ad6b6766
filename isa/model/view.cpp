#include "isa/model/view.h"

#include <algorithm>

namespace ascemu {

int64_t View::span() const {
  int64_t bytes = element_bytes;
  for (const Axis& axis : axes) {
    if (axis.size == 0) return 0;
    bytes += (axis.size - 1) * axis.stride;
  }
  return bytes;
}

View View::packed_at(void* address) const {
  View packed{address, element_bytes, axes};
  int64_t stride = element_bytes;
  for (auto axis = packed.axes.rbegin(); axis != packed.axes.rend(); ++axis) {
    axis->stride = stride;
    stride *= axis->size;
  }
  return packed;
}

void for_each_run(const View& to, const View& from, const std::function<void(int64_t, int64_t, int64_t)>& visit) {
  struct Loop {
    int64_t count, to_step, from_step, done = 0;
  };
  if (to.span() == 0) return;
  std::vector<Loop> loops;
  for (size_t i = 0; i < to.axes.size(); ++i) {
    const Loop loop{to.axes[i].size, to.axes[i].stride, from.axes[i].stride};
    if (loop.count != 1 && (loop.to_step != 0 || loop.from_step != 0)) loops.push_back(loop);
  }
  std::sort(loops.begin(), loops.end(), [](const Loop& a, const Loop& b) { return a.to_step < b.to_step; });
  int64_t bytes = to.element_bytes;
  auto first = loops.begin();
  for (; first != loops.end() && first->to_step == bytes && first->from_step == bytes; ++first) bytes *= first->count;

  for (int64_t target = 0, source = 0;;) {
    visit(target, source, bytes);
    auto loop = first;
    for (; loop != loops.end() && ++loop->done == loop->count; ++loop) {
      loop->done = 0;
      target -= (loop->count - 1) * loop->to_step;
      source -= (loop->count - 1) * loop->from_step;
    }
    if (loop == loops.end()) return;
    target += loop->to_step;
    source += loop->from_step;
  }
}

void for_each_run(const View& view, const std::function<void(ViewBytes)>& visit) {
  for_each_run(view, view, [&](int64_t begin, int64_t /*same*/, int64_t bytes) { visit({begin, begin + bytes}); });
}

}  // namespace ascemu
