#include <map>

#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"
#include "util/math_util.h"
#include "util/platform_util.h"

namespace optiling {

// The kernel gets a plain struct with these fields.
BEGIN_TILING_DATA_DEF(SquareTiling)
TILING_DATA_FIELD_DEF(uint64_t, elements);
// The last core stops at the end.
TILING_DATA_FIELD_DEF(uint64_t, core_elements);
TILING_DATA_FIELD_DEF(uint32_t, tile_elements);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Square, SquareTiling)

namespace {

// Less work than this is not worth another core. It is a whole number of registers.
constexpr uint64_t kGrainBytes = 4096;
// Two queues, each of two tiles.
constexpr uint64_t kQueuedTiles = 4;

const std::map<ge::DataType, uint64_t> kTilingKeys = {
    {ge::DT_FLOAT16, 1}, {ge::DT_BF16, 2}, {ge::DT_FLOAT, 3}, {ge::DT_INT32, 4}, {ge::DT_INT64, 5}};

ge::graphStatus tile_square(gert::TilingContext* context) {
  using namespace Ops::Base;
  const ge::DataType type = context->GetInputDesc(0)->GetDataType();
  const uint64_t element_bytes = ge::GetSizeByDataType(type);
  const uint64_t grain = kGrainBytes / element_bytes;
  const uint64_t elements = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const uint64_t core_elements = CeilAlign(CeilDiv<uint64_t>(elements, GetAivCoreNum(context)), grain);

  SquareTiling tiling;
  tiling.set_elements(elements);
  tiling.set_core_elements(core_elements);
  tiling.set_tile_elements(FloorAlign(GetUbSize(context) / kQueuedTiles / element_bytes, grain));
  gert::TilingData& bytes = *context->GetRawTilingData();
  tiling.SaveToBuffer(bytes.GetData(), bytes.GetCapacity());
  bytes.SetDataSize(tiling.GetDataSize());

  context->SetTilingKey(kTilingKeys.at(type));
  return context->SetBlockDim(CeilDiv(elements, core_elements));
}

}  // namespace

IMPL_OP_OPTILING(Square).Tiling(tile_square);

}  // namespace optiling
