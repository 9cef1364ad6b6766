#include "../op_kernel/sub_tiling.h"

#include "log/log.h"
#include "register/op_impl_registry.h"
#include "util/math_util.h"
#include "util/platform_util.h"

namespace optiling {
namespace {

// Less work than this is not worth another core.
constexpr uint64_t kGrainBytes = 512;
// Three queues, each of two tiles.
constexpr uint32_t kQueuedTiles = 6;

int64_t size_from_end(const gert::Shape& shape, size_t from_end) {
  return from_end < shape.GetDimNum() ? shape[shape.GetDimNum() - 1 - from_end] : 1;
}

std::vector<SubTiling::Axis> merged_axes(const gert::Shape& x1, const gert::Shape& x2, const gert::Shape& y) {
  std::vector<SubTiling::Axis> axes;
  uint64_t x1_stride = 1;
  uint64_t x2_stride = 1;
  for (size_t from_end = 0; from_end < y.GetDimNum(); ++from_end) {
    const uint64_t size = size_from_end(y, from_end);
    if (size == 1) continue;
    const bool x1_advances = size_from_end(x1, from_end) != 1;
    const bool x2_advances = size_from_end(x2, from_end) != 1;
    if (!axes.empty() && (axes[0].x1_stride != 0) == x1_advances && (axes[0].x2_stride != 0) == x2_advances) {
      axes[0].size *= size;
    } else {
      axes.insert(axes.begin(), {size, x1_advances ? x1_stride : 0, x2_advances ? x2_stride : 0});
    }
    if (x1_advances) x1_stride *= size;
    if (x2_advances) x2_stride *= size;
  }
  if (axes.empty()) axes.push_back({1, 1, 1});
  return axes;
}

ge::graphStatus tile_sub(gert::TilingContext* context) {
  const gert::Shape& y = context->GetOutputShape(0)->GetStorageShape();
  const std::vector<SubTiling::Axis> axes =
      merged_axes(context->GetInputShape(0)->GetStorageShape(), context->GetInputShape(1)->GetStorageShape(), y);
  OP_CHECK_IF(axes.size() > kSubMostAxes,
              OP_LOGE(context, "x1 and x2 broadcast in %zu stretches, and Sub takes %u", axes.size(), kSubMostAxes),
              return ge::GRAPH_FAILED);
  SubTiling& tiling = *context->GetTilingData<SubTiling>();
  tiling.rank = axes.size();
  std::copy(axes.begin(), axes.end(), tiling.axes);

  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  const uint32_t element_bytes = ge::GetSizeByDataType(type);
  tiling.elements = y.GetShapeSize();
  tiling.grain = kGrainBytes / element_bytes;
  const uint64_t grains = Ops::Base::CeilDiv<uint64_t>(tiling.elements, tiling.grain);
  const uint64_t cores = std::min<uint64_t>(grains, Ops::Base::GetAivCoreNum(context));
  tiling.core_elements = grains / cores * tiling.grain;
  tiling.longer_cores = grains % cores;

  // bfloat16 is computed in two more tiles, of float.
  const uint32_t ub_bytes_per_element = kQueuedTiles * element_bytes + (type == ge::DT_BF16 ? 2 * sizeof(float) : 0);
  tiling.tile_elements = Ops::Base::FloorAlign(Ops::Base::GetUbSize(context) / ub_bytes_per_element, tiling.grain);

  const SubTiling::Axis& row = axes.back();
  ASCENDC_TPL_SEL_PARAM(context, row.x1_stride == 0   ? SUB_X1_STAYS
                                 : row.x2_stride == 0 ? SUB_X2_STAYS
                                                      : SUB_BOTH_ADVANCE);
  return context->SetBlockDim(cores);
}

}  // namespace

IMPL_OP_OPTILING(Sub).Tiling(tile_sub);

}  // namespace optiling
