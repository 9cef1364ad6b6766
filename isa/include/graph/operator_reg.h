#pragma once

#include "isa/host/op_host.h"

// An operator's prototype for the graph engine, which host code includes. The OpDef says all that ascemu needs, so the
// chain of calls goes into a template that nothing instantiates.

#define REG_OP(name)                             \
  template <class Chain>                         \
  void ascemu_prototype_of_##name(Chain chain) { \
    chain
#define OP_END_FACTORY_REG(name) \
  next();                        \
  }

#define INPUT(...) next()
#define OPTIONAL_INPUT(...) next()
#define DYNAMIC_INPUT(...) next()
#define OUTPUT(...) next()
#define DYNAMIC_OUTPUT(...) next()
#define ATTR(...) next()
#define REQUIRED_ATTR(...) next()
#define DATATYPE(...) next()
