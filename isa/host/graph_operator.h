#pragma once

#include "isa/host/graph_types.h"

// A node of a graph, as the hooks that choose an implementation see it. No graph is compiled here, so they are compiled
// and never called.

namespace ge {

class TensorDesc {
 public:
  DataType GetDataType() const { return DT_UNDEFINED; }
  Format GetFormat() const { return FORMAT_RESERVED; }
  Format GetOriginFormat() const { return FORMAT_RESERVED; }
  Shape GetShape() const { return {}; }
  Shape GetOriginShape() const { return {}; }
};

class Operator {
 public:
  Operator() = delete;
  TensorDesc GetInputDesc(uint32_t /*index*/) const { return {}; }
  TensorDesc GetInputDesc(const std::string& /*name*/) const { return {}; }
  TensorDesc GetOutputDesc(const std::string& /*name*/) const { return {}; }
  TensorDesc GetInputDescByName(const char* /*name*/) const { return {}; }
  TensorDesc GetOutputDesc(uint32_t /*index*/) const { return {}; }
  TensorDesc GetOutputDescByName(const char* /*name*/) const { return {}; }
  template <class Value>
  graphStatus GetAttr(const char* /*name*/, Value& /*value*/) const {
    return GRAPH_FAILED;
  }
};

}  // namespace ge

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);

struct OpCheckFuncHelper {
  OpCheckFuncHelper(const char* /*kind*/, const char* /*op_type*/, OP_CHECK_FUNC /*hook*/) {}
};

}  // namespace optiling
