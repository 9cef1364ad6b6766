#pragma once

#include <deque>

#include "isa/host/graph_operator.h"
#include "isa/host/op_impl.h"
#include "isa/model/enum.h"

// An operator's definition: its inputs, outputs and attributes, and the chips that it is for. Calls that only return
// their object serve the compilation of graphs.

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope : uint32_t { ALL, TILING };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
  template <class Number>
  ScalarVar(ScalarType /*type*/, Number number) : value(number) {}
  long double value;
};

class OpParamDef {
 public:
  OpParamDef& ParamType(Option option);
  OpParamDef& DataType(std::vector<ge::DataType> list);
  OpParamDef& DataTypeList(std::vector<ge::DataType> list);
  OpParamDef& Format(std::vector<ge::Format> list);
  OpParamDef& FormatList(std::vector<ge::Format> list);
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL);
  OpParamDef& ValueDepend(Option option, DependScope scope = DependScope::ALL);
  OpParamDef& InitValue(uint64_t value);
  OpParamDef& InitValue(const ScalarVar& value);
  OpParamDef& InitValue(const std::vector<ScalarVar>& values);
  OpParamDef& OutputShapeDependOnCompute();
  OpParamDef& AutoContiguous();
  OpParamDef& IgnoreContiguous();
  OpParamDef& Scalar();
  OpParamDef& ScalarList();
  OpParamDef& To(ge::DataType type);
  OpParamDef& To(const char* input);
  OpParamDef& Version(uint32_t number);

  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*list*/) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& /*list*/) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*list*/) { return *this; }
  OpParamDef& Comment(const char* /*text*/) { return *this; }

  std::string name;
  Option presence = REQUIRED;
  // One for each combination or, if free, any that go with every combination.
  std::vector<ge::DataType> types;
  std::vector<ge::Format> formats;
  bool free_types = false;
  bool free_formats = false;
  std::string followed;
  FollowType follows = FollowType::ALL;
  bool read_by_host = false;
  bool shape_from_kernel = false;
  // None, one for all, or one for each type.
  std::vector<ScalarVar> initial_values;

  // For the aclnn interface.
  bool auto_contiguous = false;
  bool takes_strides = false;
  bool is_scalar = false;
  bool is_scalar_list = false;
  // What a scalar is converted to: a type, or that of an input.
  ge::DataType scalar_type = ge::DT_UNDEFINED;
  std::string scalar_like;
  uint32_t version = 0;
};

ASCEMU_ENUM(AttrKind, Bool, Float, Int, String, ListBool, ListFloat, ListInt, ListListInt)

class OpAttrDef {
 public:
  OpAttrDef& AttrType(Option option);
  OpAttrDef& Bool() { return of_kind(AttrKind::Bool); }
  OpAttrDef& Float() { return of_kind(AttrKind::Float); }
  OpAttrDef& Int() { return of_kind(AttrKind::Int); }
  OpAttrDef& String() { return of_kind(AttrKind::String); }
  OpAttrDef& ListBool() { return of_kind(AttrKind::ListBool); }
  OpAttrDef& ListFloat() { return of_kind(AttrKind::ListFloat); }
  OpAttrDef& ListInt() { return of_kind(AttrKind::ListInt); }
  OpAttrDef& ListListInt() { return of_kind(AttrKind::ListListInt); }
  OpAttrDef& Bool(bool value);
  OpAttrDef& Float(float value);
  OpAttrDef& Int(int64_t value);
  OpAttrDef& String(const char* value);
  OpAttrDef& ListBool(const std::vector<bool>& values);
  OpAttrDef& ListFloat(const std::vector<float>& values);
  OpAttrDef& ListInt(const std::vector<int64_t>& values);
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& lists);
  OpAttrDef& Version(uint32_t number);

  OpAttrDef& Comment(const char* /*text*/) { return *this; }

  std::string name;
  AttrKind kind = AttrKind::Int;
  bool required = true;
  bool has_default = false;
  // As a user would type it.
  std::string default_text;
  // The first aclnn interface that has it.
  uint32_t version = 0;

 private:
  OpAttrDef& of_kind(AttrKind new_kind);
  OpAttrDef& with_default(std::string text);
};

// References to parameters stay valid as more are declared.
class ParameterLists {
 public:
  ParameterLists();
  ParameterLists(const ParameterLists& other);
  ParameterLists& operator=(const ParameterLists& other);
  ~ParameterLists();

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);

  std::deque<OpParamDef> inputs;
  std::deque<OpParamDef> outputs;
};

// Its parameters replace those of the same name on its chip.
class OpAICoreConfig : public ParameterLists {
 public:
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*soc*/) {}

  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);
  OpAICoreConfig& DynamicCompileStaticFlag(bool /*on*/) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool /*on*/) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool /*on*/) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool /*on*/) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool /*on*/) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool /*on*/) { return *this; }

  std::string soc;
  std::string kernel_file;
  std::string kernel_name;
};

class OpAICoreDef {
 public:
  explicit OpAICoreDef(const char* type) : functions_(type) {}

  OpAICoreDef& SetTiling(gert::OpImpl::TilingKernelFunc function);
  OpAICoreDef& SetTilingParse(gert::OpImpl::TilingParseFunc function);
  OpAICoreDef& AddConfig(const char* soc);
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config);
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launch);

  using GraphHook = optiling::OP_CHECK_FUNC;
  GraphHook GetCheckSupport() const { return nullptr; }
  OpAICoreDef& SetCheckSupport(GraphHook /*hook*/) { return *this; }
  OpAICoreDef& SetOpSelectFormat(GraphHook /*hook*/) { return *this; }
  OpAICoreDef& SetOpSupportInfo(GraphHook /*hook*/) { return *this; }
  OpAICoreDef& SetOpSpecInfo(GraphHook /*hook*/) { return *this; }

  std::vector<OpAICoreConfig> configs;
  bool launches_when_empty = false;

 private:
  gert::OpImplRegisterV2 functions_;
};

class OpDef : public ParameterLists {
 public:
  explicit OpDef(const char* type);
  OpDef(const OpDef& other);
  virtual ~OpDef();

  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore() { return core; }
  OpDef& SetInferShape(gert::OpImpl::InferShapeKernelFunc function);
  OpDef& SetInferDataType(gert::OpImpl::InferDataTypeKernelFunc function);

  OpDef& SetInferShapeRange(gert::OpImpl::InferShapeRangeKernelFunc /*function*/) { return *this; }
  OpDef& FormatMatchMode(FormatCheckOption /*option*/) { return *this; }
  OpDef& EnableFallBack() { return *this; }
  OpDef& Comment(CommentSection /*section*/, const char* /*text*/) { return *this; }
  __attribute__((unavailable("ascemu does not model communication between cards (MC2)"))) void MC2();
  __attribute__((unavailable("ascemu does not model the AI CPU"))) void AICPU();

  std::string op_type;
  std::deque<OpAttrDef> attributes;
  OpAICoreDef core;
};

}  // namespace ops

namespace ascemu::host {

// The definition is made later, once the variables of its file have been initialised.
bool register_definition(const char* type, ops::OpDef (*make)(const char* type));
bool register_config(const char* type, const char* soc, ops::OpAICoreConfig (*make)());

}  // namespace ascemu::host

#define OP_ADD(Type, ...) \
  ASCEMU_AT_LOAD =        \
      ::ascemu::host::register_definition(#Type, [](const char* name) -> ::ops::OpDef { return Type(name); })
#define REGISTER_OP_AICORE_CONFIG(Type, soc, ...) \
  ASCEMU_AT_LOAD = ::ascemu::host::register_config(#Type, #soc, __VA_ARGS__)
