#include "legacy_common_manager.h"
#include "op_host/op_cache_def_tiling.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

using namespace optiling;

BEGIN_TILING_DATA_DEF(CubePlan)
TILING_DATA_FIELD_DEF(int32_t, cores);
TILING_DATA_FIELD_DEF(int32_t, base_m);
TILING_DATA_FIELD_DEF(int32_t, has_fixpipe);
TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Cube, CubePlan)

static ge::graphStatus tile(gert::TilingContext* context) {
  CubePlan plan;
  plan.SetDataPtr(context->GetRawTilingData()->GetData());
  context->GetRawTilingData()->SetDataSize(plan.GetDataSize());

  using Search = bool(const string&, const BatchmatmulCompileParas&, BatchmatmulRunParas&, CacheTilingData&, void*);
  void* search = dlsym(Ops::NN::LegacyCommonMgr::GetInstance().handle_, "LegacyGenTbeMatmulTiling");
  BatchmatmulRunParas problem{*context->GetAttrs()->GetInt(0), 64, 64, 1, ge::DT_INT8};
  CacheTilingData found;
  if (!reinterpret_cast<Search*>(search)("Cube", {}, problem, found, context)) return ge::GRAPH_FAILED;
  plan.set_cores(found.m_dim * found.n_dim);
  plan.set_base_m(found.m_l0 * 16);
  string types;
  context->GetPlatformInfo()->GetPlatformRes("AICoreintrinsicDtypeMap", "Intrinsic_fix_pipe_l0c2out", types);
  plan.set_has_fixpipe(!types.empty());
  plan.set_scale(*context->GetAttrs()->GetFloat(1));
  return context->SetBlockDim(1);
}

struct Cube : ops::OpDef {
  explicit Cube(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Input("bias").ParamType(ops::OPTIONAL).DataType({ge::DT_INT16}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    AICore().SetTiling(tile).AddConfig("ascend910b");
  }
};
OP_ADD(Cube);
