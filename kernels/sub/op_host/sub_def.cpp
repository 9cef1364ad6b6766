#include "op_host/infershape_broadcast_util.h"
#include "register/op_def_registry.h"

namespace ops {

// y = x1 - x2, with NumPy's broadcasting.
class Sub : public OpDef {
 public:
  explicit Sub(const char* name) : OpDef(name) {
    Input("x1")
        .ParamType(REQUIRED)
        .DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT32, ge::DT_INT16})
        .FormatList({ge::FORMAT_ND});
    Input("x2").ParamType(REQUIRED).Follow("x1");
    Output("y").ParamType(REQUIRED).Follow("x1", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
    SetInferShape(Ops::Base::InferShape4Broadcast);
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(Sub);

}  // namespace ops
