#include "ascendc/host_api/tiling/template_argument.h"
#include "atvoss/hundreds.h"
#include "base/alog_pub.h"
#include "log/log.h"
#include "register/tilingdata_base.h"
#include "tens.h"
#include "tiling/tiling_api.h"
#include "toolchain/slog.h"

#ifdef IN_UNIT_TEST
#error "this is for the repository's own tests"
#endif

using namespace AscendC;

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(fast, 1)));
ASCENDC_TPL_ARGS_DECL(Probe, ASCENDC_TPL_BOOL_DECL(fast, 0, 1));

BEGIN_TILING_DATA_DEF(ProbeTiling)
TILING_DATA_FIELD_DEF(int32_t, value);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Probe, ProbeTiling)

static_assert(BLOCK_CUBE == 16 && sizeof(half) == sizeof(double));

static void save(optiling::TilingDef& tiling, gert::TilingData& raw) {
  tiling.SaveToBuffer(raw.GetData(), raw.GetCapacity());
  raw.SetDataSize(tiling.GetDataSize());
}

static ge::graphStatus tile(gert::TilingContext* context) {
  if (CheckLogLevel(OP, DLOG_DEBUG) == 1 || access("/", F_OK) != 0) std::cerr << "debugging\n";
  OpLogSub(OP, DLOG_WARN, "Probe", "from %s", MODULE);
  if (!gert::TensorPlacementUtils::IsOnHost(context->GetInputTensor(0)->GetPlacement())) return ge::GRAPH_FAILED;
  ProbeTiling tiling;
  tiling.set_value(hundreds(1) + Tens().of(2) + 3);
  save(tiling, *context->GetRawTilingData());
  context->SetTilingKey(GET_TPL_TILING_KEY(1));
  return context->SetBlockDim(1);
}
IMPL_OP_OPTILING(Probe).Tiling(tile);
