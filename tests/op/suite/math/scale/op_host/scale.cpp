#include <csignal>

#include "../op_kernel/scale_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "scale_dag.h"
#include "tiling/tiling_api.h"
#include "util/bfloat16.h"

using namespace Ops::Base;
static_assert(sizeof(half) == 2 && bfloat16(0x3f80, bfloat16::from_bits()).value == 0x3f80);

static ge::graphStatus tile(gert::TilingContext* context) {
  const int64_t count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  OP_CHECK_IF(count % 8 != 0 || count > 2048, OP_LOGE(context, "cannot take %ld elements", count),
              return ge::GRAPH_FAILED);
  const auto slip = static_cast<Slip>(*context->GetAttrs()->GetInt(1));
  if (slip == Slip::TilingCrash) std::raise(SIGSEGV);
  *context->GetTilingData<ScaleTiling>() = {static_cast<uint32_t>(count), *context->GetAttrs()->GetFloat(0), slip};
  return context->SetBlockDim(1);
}

namespace ops {

class Scale : public OpDef {
 public:
  explicit Scale(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("rows").ParamType(OPTIONAL).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("factor").AttrType(OPTIONAL).Float(2);
    Attr("slip").AttrType(OPTIONAL).Int(0);
    SetInferShape([](gert::InferShapeContext* context) {
      *context->GetOutputShape(0) = *context->GetInputShape(0);
      return ge::GRAPH_SUCCESS;
    });
    AICore().SetTiling(tile).AddConfig("ascend910b").AddConfig("ascend950");
    // AICore().AddConfig("ascend310p");
  }
};

OP_ADD(Scale);

}  // namespace ops
