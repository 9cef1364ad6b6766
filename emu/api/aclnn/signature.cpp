#include "emu/api/aclnn/signature.h"

#include <algorithm>

#include "emu/op/numbers.h"

namespace ascemu::aclnn {
namespace {

constexpr EnumArray<Form, const char*> kTypesInC{{"const aclTensor*", "const aclTensorList*", "const aclScalar*",
                                                  "const aclScalarList*", "bool", "double", "int64_t", "char*",
                                                  "const aclBoolArray*", "const aclFloatArray*", "const aclIntArray*"}};

std::string camel_case(const std::string& name) {
  std::string joined;
  for (std::string word : op::split(name, "_")) {
    if (!joined.empty()) word[0] = static_cast<char>(std::toupper(word[0]));
    joined += word;
  }
  return joined;
}

Form form_of_input(const ops::OpParamDef& input, bool takes_tensors) {
  if (input.is_scalar) return Form::Scalar;
  if (input.is_scalar_list) return Form::ScalarList;
  if (input.presence == ops::DYNAMIC) return Form::TensorList;
  if (!input.read_by_host || takes_tensors || input.types.empty()) return Form::Tensor;
  const auto all_are = [&](auto test) { return std::ranges::all_of(input.types, test); };
  if (all_are([](ge::DataType type) { return type == ge::DT_FLOAT; })) return Form::FloatArray;
  if (all_are([](ge::DataType type) { return type == ge::DT_BOOL; })) return Form::BoolArray;
  const auto is_whole = [](ge::DataType type) {
    return find_element_type(type) != nullptr && op::is_integer(find_element_type(type)->npy);
  };
  return all_are(is_whole) ? Form::IntArray : Form::Tensor;
}

Form form_of_attribute(const ops::OpAttrDef& attribute) {
  constexpr Form kForms[] = {Form::Bool,      Form::Double,     Form::Int,     Form::Text,
                             Form::BoolArray, Form::FloatArray, Form::IntArray};
  if (attribute.kind == ops::AttrKind::ListListInt)
    op::refuse("attribute {} is a list of lists, which aclnn cannot pass", attribute.name);
  return kForms[index_of(attribute.kind)];
}

bool has_one_named(const std::deque<ops::OpParamDef>& side, const std::string& name) {
  return std::ranges::count(side, name, &ops::OpParamDef::name) != 0;
}

}  // namespace

std::vector<Parameter> parameters_of(const ops::OpDef& definition, uint32_t version, bool takes_tensors) {
  std::vector<Parameter> all;
  for (const ops::OpParamDef& input : definition.inputs) {
    if (input.version > version) continue;
    const Form form = form_of_input(input, takes_tensors);
    const bool is_updated = has_one_named(definition.outputs, input.name);
    const std::string_view type = kTypesInC[form];
    const char* ending = is_updated ? "Ref" : input.presence == ops::OPTIONAL ? "Optional" : "";
    all.push_back({form, std::string(is_updated ? type.substr(type.find(' ') + 1) : type),
                   camel_case(input.name) + ending, &input});
  }
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    if (attribute.version > version) continue;
    const Form form = form_of_attribute(attribute);
    const char* ending = !attribute.required && form >= Form::Text ? "Optional" : "";
    all.push_back({form, kTypesInC[form], camel_case(attribute.name) + ending, nullptr, &attribute});
  }
  for (const ops::OpParamDef& output : definition.outputs) {
    if (output.version > version || has_one_named(definition.inputs, output.name)) continue;
    const Form form = output.presence == ops::DYNAMIC ? Form::TensorList : Form::Tensor;
    const std::string name = definition.outputs.size() == 1 ? "out" : camel_case(output.name) + "Out";
    all.push_back({form, kTypesInC[form], output.presence == ops::OPTIONAL ? name + "Optional" : name, &output});
  }
  return all;
}

uint32_t last_version_of(const ops::OpDef& definition) {
  uint32_t last = 0;
  for (const auto* side : {&definition.inputs, &definition.outputs}) {
    for (const ops::OpParamDef& parameter : *side) last = std::max(last, parameter.version);
  }
  for (const ops::OpAttrDef& attribute : definition.attributes) last = std::max(last, attribute.version);
  return last;
}

std::string declaration_text(const std::vector<Parameter>& parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) text += fmt::format("{} {}, ", parameter.c_type, parameter.c_name);
  return text;
}

}  // namespace ascemu::aclnn
