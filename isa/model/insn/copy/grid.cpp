#include "isa/model/insn/copy/grid.h"

#include <algorithm>
#include <iterator>

#include "isa/model/chip/copy_table.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

// An access has three dimensions, so the two smallest are spelt out.
void add_grid(Footprint& footprint, Use use, const char* name, const Ref& at, int64_t bytes,
              Dim (&dims)[GridCopy::kRank]) {
  std::stable_sort(std::begin(dims), std::end(dims), [](const Dim& a, const Dim& b) { return a.stride < b.stride; });
  for (Dim& dim : dims) {
    const bool lengthens = dim.stride == bytes;
    if (lengthens) bytes *= dim.count;
    if (lengthens || dim.stride == 0) dim = {};
  }
  std::stable_sort(std::begin(dims), std::end(dims), [](const Dim& a, const Dim& b) { return a.count > b.count; });
  for (uint32_t i = 0; i < dims[4].count; ++i) {
    for (uint32_t j = 0; j < dims[3].count; ++j) {
      footprint.add(use, name, at + (i * dims[4].stride + j * dims[3].stride), bytes, {dims[0], dims[1], dims[2]});
    }
  }
}

}  // namespace

bool GridCopy::empty() const {
  return std::any_of(std::begin(axes), std::end(axes), [](const GridAxis& axis) { return axis.size == 0; });
}

void GridCopy::check(Rules& rules) const {
  if (!kCopyTables[rules.generation().arch].flexible_copies) {
    Rules::fail(FindingKind::Unsupported, format_text("%s has no multi-dimensional copy", rules.generation().name));
  }
  if (empty()) return;
  rules.range("the element size", element_bytes, 1, sizeof pad_value);
  rules.operand("dst", dst, {Space::UB}, 1);
  rules.operand("src", src, {Space::GM});
  constexpr int64_t kMostElements = (1 << 20) - 1;
  int64_t elements = 1;
  for (const GridAxis& axis : axes) {
    rules.range("loopSize", axis.size, 1, kMostElements);
    if (axis.padded_size() == 1) continue;
    rules.range("loopDstStride", axis.dst_stride, 0, kMostElements);
    rules.range("loopSrcStride", static_cast<int64_t>(axis.src_stride), 0, (int64_t{1} << 40) / axis.size);
    elements *= axis.padded_size();
    rules.range("the number of elements", elements, 1, kMostElements);
  }
}

void GridCopy::touch(Footprint& footprint) const {
  if (empty()) return footprint.add(Use::Skipped, "dst", dst, element_bytes);
  Dim from[kRank], to[kRank];
  for (uint32_t i = 0; i < kRank; ++i) {
    if (axes[i].size > 1) from[i] = {axes[i].size, static_cast<int64_t>(axes[i].src_stride) * element_bytes};
    to[i] = {axes[i].padded_size(), int64_t{axes[i].dst_stride} * element_bytes};
  }
  add_grid(footprint, Use::Read, "src", src, element_bytes, from);
  add_grid(footprint, Use::Write, "dst", dst, element_bytes, to);
}

void GridCopy::flow(Flow& flow) const {
  for_each_run([&flow](const Ref& to, const Ref* from, int64_t bytes) {
    if (from != nullptr) flow.copy(to, *from, bytes);
  });
}

}  // namespace ascemu
