#include "register/op_def_registry.h"

struct Probe : ops::OpDef {
  explicit Probe(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    AICore().AddConfig("ascend910b").AddConfig("ascend950");
  }
};
OP_ADD(Probe);
