#include "isa/kernel/memory/shape_info.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "isa/model/insn/diagnose.h"

namespace ascemu::shim {
namespace {

struct InternedShapes {
  std::mutex mutex;
  std::vector<AscendC::ShapeInfo> shapes{1};
  std::map<std::vector<uint32_t>, uint32_t> numbers;
};

InternedShapes& interned_shapes() {
  static InternedShapes table;
  return table;
}

}  // namespace

uint32_t intern_shape(const AscendC::ShapeInfo& shape) {
  std::vector<uint32_t> key{shape.shapeDim, shape.originalShapeDim, static_cast<uint32_t>(shape.dataFormat)};
  key.insert(key.end(), std::begin(shape.shape), std::end(shape.shape));
  key.insert(key.end(), std::begin(shape.originalShape), std::end(shape.originalShape));
  InternedShapes& table = interned_shapes();
  const std::lock_guard lock(table.mutex);
  const auto [entry, added] = table.numbers.try_emplace(std::move(key), table.shapes.size());
  if (added) table.shapes.push_back(shape);
  return entry->second;
}

AscendC::ShapeInfo interned_shape(uint32_t number) {
  InternedShapes& table = interned_shapes();
  const std::lock_guard lock(table.mutex);
  return table.shapes.at(number);
}

void copy_dimensions(uint32_t* to, const uint32_t* from, uint32_t rank) {
  if (rank > kMaxShapeRank) {
    fail(FindingKind::BadOperand, "merge some dimensions", "a ShapeInfo holds %u dimensions, not %u", kMaxShapeRank,
         rank);
  }
  std::copy_n(from, rank, to);
}

}  // namespace ascemu::shim
