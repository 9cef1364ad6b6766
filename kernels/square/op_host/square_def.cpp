#include "op_host/infershape_elewise_util.h"
#include "register/op_def_registry.h"

namespace ops {

// y = x * x.
class Square : public OpDef {
 public:
  explicit Square(const char* name) : OpDef(name) {
    Input("x")
        .ParamType(REQUIRED)
        .DataType({ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_INT32, ge::DT_INT64})
        .FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).Follow("x");
    SetInferShape(Ops::Base::InferShape4Elewise);
    AICore().AddConfig("ascend950");
  }
};

OP_ADD(Square);

}  // namespace ops
