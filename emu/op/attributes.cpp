#include "emu/op/attributes.h"

namespace ascemu::op {
namespace {

using ops::AttrKind;

NpyType number_type_of(AttrKind kind) {
  if (kind == AttrKind::Bool || kind == AttrKind::ListBool) return {'b', 1};
  return kind == AttrKind::Float || kind == AttrKind::ListFloat ? NpyType{'f', 4} : NpyType{'i', 8};
}

}  // namespace

const char* describe(AttrKind kind) {
  constexpr EnumArray<AttrKind, const char*> kWords{{"true or false", "a number", "an integer", "text",
                                                     "a list of true or false", "a list of numbers",
                                                     "a list of integers", "a list of lists of integers"}};
  return kWords[kind];
}

Attributes::Attributes(const ops::OpDef& definition, const std::vector<Named>& given, bool from_options) {
  const char* option = from_options ? "--attr" : "attribute";
  std::vector<std::string> names;
  std::ranges::transform(definition.attributes, std::back_inserter(names), &ops::OpAttrDef::name);
  check_names(given, option, names);
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    const std::vector<std::string> texts = values_named(given, attribute.name);
    if (texts.empty() && attribute.required && !attribute.has_default) {
      refuse("{} needs {} {}{}, which is {}", definition.op_type, option, attribute.name, from_options ? "=VALUE" : "",
             describe(attribute.kind));
    }
    const bool is_zero = !attribute.has_default && attribute.kind < AttrKind::String;
    const std::string text = !texts.empty() ? texts.back() : is_zero ? "0" : attribute.default_text;
    values_.push_back(keep(attribute.kind, text));
    if (values_.back() == nullptr)
      refuse("{} {} must be {}, not '{}'", option, attribute.name, describe(attribute.kind), text);
  }
}

const void* Attributes::keep(AttrKind kind, const std::string& text) {
  const NpyType type = number_type_of(kind);
  if (kind == AttrKind::String) return texts_.emplace_back(text).c_str();
  if (kind < AttrKind::String) {
    const std::optional<Number> number = parse_number(text);
    return number ? keep_numbers(type, {*number}) : nullptr;
  }
  if (kind != AttrKind::ListListInt) {
    const auto list = keep_list(type, text);
    return list ? lists_.emplace_back(1, *list).data() : nullptr;
  }
  if (text.empty()) return keep(kind, "[]");
  if (!text.starts_with('[') || !text.ends_with(']')) return nullptr;
  std::vector<gert::ContinuousVector>& rows = lists_.emplace_back();
  for (const std::string& row : split(text.substr(1, text.size() - 2), "]")) {
    const auto list = keep_list(type, row);
    if (!list || row.find('[') == row.npos) return nullptr;
    rows.push_back(*list);
  }
  return lists_.emplace_back(1, gert::ContinuousVector(rows.data(), rows.size())).data();
}

// Host code also reads a number as a wider or a narrower type, so each gets a zeroed word at least.
const void* Attributes::keep_numbers(NpyType type, const std::vector<Number>& numbers) {
  auto* bytes = reinterpret_cast<char*>(numbers_.emplace_back(numbers.size() + 1).data());
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (!store_number(type, numbers[i], bytes + i * type.bytes)) return nullptr;
  }
  return bytes;
}

std::optional<gert::ContinuousVector> Attributes::keep_list(NpyType type, std::string_view text) {
  const std::optional<std::vector<Number>> numbers = parse_numbers(text);
  const void* data = numbers ? keep_numbers(type, *numbers) : nullptr;
  return data != nullptr ? std::optional(gert::ContinuousVector(data, numbers->size())) : std::nullopt;
}

}  // namespace ascemu::op
