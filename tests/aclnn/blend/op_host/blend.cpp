#include <cstring>
#include <numeric>

#include "../op_kernel/blend_tiling.h"
#include "register/op_def_registry.h"

namespace {

ge::graphStatus tile(gert::TilingContext* context) {
  BlendTiling& tiling = *context->GetTilingData<BlendTiling>();
  tiling.elements = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  if (tiling.elements > 64) return ge::GRAPH_FAILED;
  tiling.terms = context->GetIrInputInstanceInfo(1)->GetInstanceNum();
  tiling.has_bias = context->GetOptionalInputShape(4) != nullptr;

  const gert::Tensor& steps = *context->GetRequiredInputTensor(3);
  const gert::RuntimeAttrs& attributes = *context->GetAttrs();
  const auto& extras = *attributes.GetListInt(1);
  const auto sum = [](const int64_t* first, size_t count) { return std::accumulate(first, first + count, int64_t{0}); };
  tiling.addend = *attributes.GetFloat(0) + sum(steps.GetData<int64_t>(), steps.GetShapeSize()) +
                  sum(extras.GetData(), extras.GetSize()) + std::strlen(attributes.GetStr(2));
  context->GetWorkspaceSizes(1)[0] = 32 << 20;
  return context->SetBlockDim(1);
}

// An operator with every form of argument.
//   total += scale × (sum of terms) + bias + shift + (sum of steps and extras) + (length of word)
//   count += the number of terms
class Blend : public ops::OpDef {
 public:
  explicit Blend(const char* name) : OpDef(name) {
    Input("total").DataType({ge::DT_FLOAT}).AutoContiguous();
    Input("terms").ParamType(ops::DYNAMIC).DataType({ge::DT_FLOAT});
    Input("scale").DataType({ge::DT_FLOAT}).Scalar().To("total");
    Input("steps").DataType({ge::DT_INT64}).ValueDepend(ops::REQUIRED);
    Input("bias").ParamType(ops::OPTIONAL).DataType({ge::DT_FLOAT}).Version(1);
    Output("total").DataType({ge::DT_FLOAT});
    Output("term_count").DataType({ge::DT_INT32}).InitValue({ops::ScalarType::INT32, 100});
    Attr("shift").Float();
    Attr("extras").AttrType(ops::OPTIONAL).ListInt({1000});
    Attr("word").AttrType(ops::OPTIONAL).String("");
    AICore().SetTiling(tile).AddConfig("ascend910b");
  }
};

OP_ADD(Blend);

}  // namespace
