#include "../op_kernel/tail_tiling.h"
#include "register/op_def_registry.h"

// It trusts the length of the bias, as many tilings do.
static ge::graphStatus tile(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  if (shape.GetDim(0) > 64 || shape.GetShapeSize() == 0) return ge::GRAPH_FAILED;
  *context->GetTilingData<TailTiling>() = {static_cast<uint32_t>(shape.GetDim(0)),
                                           static_cast<uint32_t>(shape.GetDim(1))};
  context->SetTilingKey(shape.GetDim(1) > kTile ? 2 : 1);
  return context->SetBlockDim(1);
}

namespace ops {

class Tail : public OpDef {
 public:
  explicit Tail(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("bias").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    SetInferShape([](gert::InferShapeContext* context) {
      *context->GetOutputShape(0) = *context->GetInputShape(0);
      return ge::GRAPH_SUCCESS;
    });
    AICore().SetTiling(tile).AddConfig("ascend910b");
  }
};

OP_ADD(Tail);

}  // namespace ops
