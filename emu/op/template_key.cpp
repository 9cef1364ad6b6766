#include "emu/op/template_key.h"

#include <algorithm>
#include <map>

#include "isa/include/tiling/template_argument.h"
#include "isa/kernel/launch.h"

namespace ascemu::op {
namespace {

using host::TemplateKind;
using host::TemplateParameter;

// The values that one ASCENDC_TPL_ARGS_SEL lists, by the parameter's name.
using Selection = std::map<std::string, std::vector<std::string>>;

Selection parse_selection(const std::string& text) {
  Selection selection;
  for (const std::string& braces : split(text, "{}")) {
    const std::vector<std::string> words = split(braces, ", ()");
    if (!words.empty()) selection[words[0]].assign(words.begin() + 1, words.end());
  }
  return selection;
}

std::optional<uint64_t> selected_value(const std::string& word) {
  if (word.starts_with("C_DT_")) return ge::TypeUtils::SerialStringToDataType(word.substr(2));
  if (word.starts_with("C_FORMAT_")) return ge::TypeUtils::SerialStringToFormat(word.substr(9));
  return parse_integer_literal(word);
}

// A list that we cannot read, or that names an input or an output, allows anything.
bool allows(const Selection& selection, const TemplateParameter& parameter, uint64_t value) {
  const auto listed = selection.find(parameter.name);
  if (listed == selection.end()) return true;
  std::vector<uint64_t> values;
  for (const std::string& word : listed->second) {
    const std::optional<uint64_t> number = selected_value(word);
    if (!number) return true;
    values.push_back(*number);
  }
  return std::ranges::count(parameter.kind == TemplateKind::Uint ? host::expand_uint_list(values) : values, value) != 0;
}

uint64_t kernel_type_from(uint64_t code) {
  // The template's codes skip two numbers.
  return code >= ASCENDC_TPL_MIX_AIV_1_0 ? code - ASCENDC_TPL_MIX_AIV_1_0 + KERNEL_TYPE_MIX_AIV_1_0 : code;
}

void apply_selection(Selection selection, KernelVariant& variant) {
  const auto first_value = [&](const char* name) {
    return selection[name].empty() ? std::nullopt : selected_value(selection[name][0]);
  };
  variant.selected = true;
  if (const auto type = first_value(":type")) variant.kernel_type = kernel_type_from(*type);
  variant.deterministic = first_value(":deterministic").value_or(0) != 0;
  variant.tiling_struct = fmt::to_string(fmt::join(selection[":struct"], ","));
}

}  // namespace

std::set<uint64_t> selected_keys(const host::TemplateArguments& declared) {
  constexpr size_t kMostKeys = 100000;
  std::vector<Selection> selections;
  for (const std::string& text : split(declared.selections, "@")) selections.push_back(parse_selection(text));
  std::erase(selections, Selection{});
  if (selections.empty()) selections.emplace_back();
  std::set<uint64_t> all;
  for (const Selection& selection : selections) {
    std::vector<uint64_t> keys = {0};
    uint32_t shift = 0;
    for (const TemplateParameter& parameter : declared.parameters) {
      std::vector<uint64_t> longer;
      for (size_t i = 0; i < parameter.values.size() && shift < 64; ++i) {
        const uint64_t field = parameter.kind == TemplateKind::Uint ? i : parameter.values[i];
        if (field >= ASCENDC_TPL_INPUT(0) || !allows(selection, parameter, parameter.values[i])) continue;
        for (const uint64_t key : keys) longer.push_back(key | field << shift);
      }
      if (longer.size() > kMostKeys) refuse("ASCENDC_TPL_SEL allows more than {} keys", kMostKeys);
      keys = std::move(longer);
      shift += parameter.bits;
    }
    all.insert(keys.begin(), keys.end());
  }
  return all;
}

KernelVariant decode_tiling_key(const host::TemplateArguments& declared, uint64_t key) {
  KernelVariant variant;
  std::vector<uint64_t> values;
  uint64_t rest = key;
  for (const TemplateParameter& parameter : declared.parameters) {
    uint64_t value = parameter.bits < 64 ? rest % (uint64_t{1} << parameter.bits) : rest;
    rest = parameter.bits < 64 ? rest >> parameter.bits : 0;
    const ElementType* type = find_element_type(static_cast<ge::DataType>(value));
    if ((parameter.kind == TemplateKind::Uint && value >= parameter.values.size()) ||
        (parameter.kind == TemplateKind::DataType && type == nullptr)) {
      refuse("the tiling key {} holds no value that is declared for the template parameter {}", key, parameter.name);
    }
    if (parameter.kind == TemplateKind::Uint) value = parameter.values[value];
    if (parameter.kind == TemplateKind::KernelType) variant.kernel_type = kernel_type_from(value);
    values.push_back(value);
    variant.arguments.push_back(parameter.kind == TemplateKind::DataType ? type->spelling : std::to_string(value));
  }
  if (rest != 0) refuse("the tiling key {} has more bits than ASCENDC_TPL_ARGS_DECL declares", key);

  const std::vector<std::string> selections = split(declared.selections, "@");
  variant.selected = selections.empty();
  for (const std::string& text : selections) {
    const Selection selection = parse_selection(text);
    bool matches = !selection.empty();
    for (size_t i = 0; i < values.size(); ++i)
      matches = matches && allows(selection, declared.parameters[i], values[i]);
    // Host code is told that determinism is off.
    if (matches && (!variant.selected || variant.deterministic)) apply_selection(selection, variant);
  }
  return variant;
}

}  // namespace ascemu::op
