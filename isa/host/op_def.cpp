#include "isa/host/op_def.h"

#include <iomanip>
#include <sstream>

namespace ops {
namespace {

template <class Named>
Named& find_or_add(std::deque<Named>& list, const char* name) {
  for (Named& each : list) {
    if (each.name == name) return each;
  }
  list.emplace_back().name = name;
  return list.back();
}

template <class Number>
std::string as_typed(Number number) {
  std::ostringstream text;
  text << std::boolalpha << std::setprecision(std::numeric_limits<float>::max_digits10) << number;
  return text.str();
}

template <class Element>
std::string as_typed(const std::vector<Element>& list) {
  std::string text;
  for (const Element& element : list) text += (text.empty() ? "" : ",") + as_typed(element);
  return "[" + text + "]";
}

}  // namespace

OpParamDef& OpParamDef::ParamType(Option option) {
  presence = option;
  return *this;
}

OpParamDef& OpParamDef::DataType(std::vector<ge::DataType> list) {
  types = std::move(list);
  return *this;
}

OpParamDef& OpParamDef::DataTypeList(std::vector<ge::DataType> list) {
  free_types = true;
  return DataType(std::move(list));
}

OpParamDef& OpParamDef::Format(std::vector<ge::Format> list) {
  formats = std::move(list);
  return *this;
}

OpParamDef& OpParamDef::FormatList(std::vector<ge::Format> list) {
  free_formats = true;
  return Format(std::move(list));
}

OpParamDef& OpParamDef::AutoContiguous() {
  auto_contiguous = true;
  return *this;
}

OpParamDef& OpParamDef::IgnoreContiguous() {
  takes_strides = true;
  return *this;
}

OpParamDef& OpParamDef::Scalar() {
  is_scalar = true;
  return *this;
}

OpParamDef& OpParamDef::ScalarList() {
  is_scalar_list = true;
  return *this;
}

OpParamDef& OpParamDef::To(ge::DataType type) {
  scalar_type = type;
  return *this;
}

OpParamDef& OpParamDef::To(const char* input) {
  scalar_like = input;
  return *this;
}

OpParamDef& OpParamDef::Version(uint32_t number) {
  version = number;
  return *this;
}

OpParamDef& OpParamDef::Follow(const char* input, FollowType what) {
  followed = input;
  follows = what;
  return *this;
}

OpParamDef& OpParamDef::ValueDepend(Option /*option*/, DependScope /*scope*/) {
  read_by_host = true;
  return *this;
}

OpParamDef& OpParamDef::InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
OpParamDef& OpParamDef::InitValue(const ScalarVar& value) { return InitValue(std::vector<ScalarVar>{value}); }

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) {
  initial_values = values;
  return *this;
}

OpParamDef& OpParamDef::OutputShapeDependOnCompute() {
  shape_from_kernel = true;
  return *this;
}

OpAttrDef& OpAttrDef::Version(uint32_t number) {
  version = number;
  return *this;
}

OpAttrDef& OpAttrDef::AttrType(Option option) {
  required = option == REQUIRED;
  return *this;
}

OpAttrDef& OpAttrDef::Bool(bool value) { return Bool().with_default(as_typed(value)); }
OpAttrDef& OpAttrDef::Float(float value) { return Float().with_default(as_typed(value)); }
OpAttrDef& OpAttrDef::Int(int64_t value) { return Int().with_default(as_typed(value)); }
OpAttrDef& OpAttrDef::String(const char* value) { return String().with_default(value != nullptr ? value : ""); }
OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& values) { return ListBool().with_default(as_typed(values)); }
OpAttrDef& OpAttrDef::ListFloat(const std::vector<float>& values) { return ListFloat().with_default(as_typed(values)); }
OpAttrDef& OpAttrDef::ListInt(const std::vector<int64_t>& values) { return ListInt().with_default(as_typed(values)); }

OpAttrDef& OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>>& lists) {
  return ListListInt().with_default(as_typed(lists));
}

OpAttrDef& OpAttrDef::of_kind(AttrKind new_kind) {
  kind = new_kind;
  return *this;
}

OpAttrDef& OpAttrDef::with_default(std::string text) {
  has_default = true;
  default_text = std::move(text);
  return *this;
}

ParameterLists::ParameterLists() = default;
ParameterLists::ParameterLists(const ParameterLists& other) = default;
ParameterLists& ParameterLists::operator=(const ParameterLists& other) = default;
ParameterLists::~ParameterLists() = default;

OpParamDef& ParameterLists::Input(const char* name) { return find_or_add(inputs, name); }
OpParamDef& ParameterLists::Output(const char* name) { return find_or_add(outputs, name); }

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
  if (std::string_view(key) == "opFile.value") kernel_file = value;
  if (std::string_view(key) == "opInterface.value") kernel_name = value;
  return *this;
}

OpAICoreDef& OpAICoreDef::SetTiling(gert::OpImpl::TilingKernelFunc function) {
  functions_.Tiling(function);
  return *this;
}

OpAICoreDef& OpAICoreDef::SetTilingParse(gert::OpImpl::TilingParseFunc function) {
  functions_.record().parse_tiling = function;
  return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* soc) { return AddConfig(soc, {}); }

OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, const OpAICoreConfig& config) {
  configs.emplace_back(config).soc = soc;
  return *this;
}

OpAICoreDef& OpAICoreDef::LaunchWithZeroEleOutputTensors(bool launch) {
  launches_when_empty = launch;
  return *this;
}

OpDef::OpDef(const char* type) : op_type(type), core(type) {}
OpDef::OpDef(const OpDef& other) = default;
OpDef::~OpDef() = default;

OpAttrDef& OpDef::Attr(const char* name) { return find_or_add(attributes, name); }

OpDef& OpDef::SetInferShape(gert::OpImpl::InferShapeKernelFunc function) {
  gert::OpImplRegisterV2(op_type.c_str()).InferShape(function);
  return *this;
}

OpDef& OpDef::SetInferDataType(gert::OpImpl::InferDataTypeKernelFunc function) {
  gert::OpImplRegisterV2(op_type.c_str()).InferDataType(function);
  return *this;
}

}  // namespace ops
