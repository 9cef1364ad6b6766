#include "graph/operator_reg.h"
#include "log/log.h"
#include "most_terms.h"
#include "platform/platform_info.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "weighted_sum/op_kernel/key.h"

// Libraries of tiling code start so.
using namespace optiling;
struct OPBASE_API FMK_FUNC_HOST_VISIBILITY Exported{};

REG_OP(WeightedSum)
    .DYNAMIC_INPUT(terms, TensorType({DT_FLOAT}))
    .ATTR(unit, Int, 1024)
    .OP_END_FACTORY_REG(WeightedSum)

        namespace optiling {
  BEGIN_TILING_DATA_DEF(Terms)
  TILING_DATA_FIELD_DEF(uint8_t, count);
  TILING_DATA_FIELD_DEF_ARR(float, kMostTerms, weights);
  END_TILING_DATA_DEF;
  REGISTER_TILING_DATA_CLASS(TermsOp, Terms)

  BEGIN_TILING_DATA_DEF(WeightedSumTiling)
  TILING_DATA_FIELD_DEF(uint16_t, l0a_kib);
  TILING_DATA_FIELD_DEF_STRUCT(Terms, terms);
  END_TILING_DATA_DEF;
  REGISTER_TILING_DATA_CLASS(WeightedSum, WeightedSumTiling)

  ge::graphStatus tile_for_registers();

  static ge::graphStatus tile(gert::TilingContext * context) {
    OP_LOGI("a message that names no speaker");
    fe::PlatformInfo platform;
    fe::OptionalInfo optional;
    fe::PlatformInfoManager::Instance().GetPlatformInfoWithOutSocVersion(platform, optional);
    if (platform.str_info.short_soc_version != "Ascend910B" || context->InputIsView(0)) return tile_for_registers();
    string l0a_bytes;
    char key[16] = "l0_a";
    strcat_s(key, sizeof(key), Ops::Base::GetSafeStr("_size"));
    context->GetPlatformInfo()->GetPlatformRes("AICoreSpec", key, l0a_bytes);

    const size_t count = context->GetIrInputInstanceInfo(0)->GetInstanceNum();
    const auto* weights = context->GetAttrs()->GetListFloat(0);
    OP_CHECK_IF(weights->GetSize() != count, OP_LOGE(context, "%zu terms need as many weights", count),
                return ge::GRAPH_FAILED);
    WeightedSumTiling tiling;
    tiling.set_l0a_kib(std::stoi(l0a_bytes) / *context->GetAttrs()->GetInt(1));
    tiling.terms.set_count(count);
    std::copy_n(weights->GetData(), count, tiling.terms.get_weights());
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());

    ASCENDC_TPL_SEL_PARAM(context, context->GetOptionalInputDesc(1) != nullptr);
    context->GetWorkspaceSizes(1)[0] =
        platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize() + 32;
    return context->SetBlockDim(1);
  }

}  // namespace optiling

namespace ops {

class WeightedSum : public OpDef {
 public:
  explicit WeightedSum(const char* name) : OpDef(name) {
    Input("terms").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("sum").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("weights").AttrType(REQUIRED).ListFloat();
    Attr("unit").AttrType(OPTIONAL).Int(1024);
    SetInferShape([](gert::InferShapeContext* context) {
      *context->GetOutputShape(0) = *context->GetDynamicInputShape(0, 0);
      return ge::GRAPH_SUCCESS;
    });
    AICore().SetTiling(optiling::tile).AddConfig("ascend910b");
  }
};

OP_ADD(WeightedSum);

}  // namespace ops
