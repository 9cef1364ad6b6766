#include "emu/op/cases/compiled_cases.h"

#include "emu/op/cases/simple_cases.h"
#include "emu/op/template_key.h"
#include "emu/op/tiling_keys.h"

namespace ascemu::op {
namespace {

// A key that spells out types belongs to the combinations that have them.
bool has_types_of(const KernelVariant& variant, const Case& call) {
  std::set<const ElementType*> types;
  for (const CaseOperands* side : {&call.inputs, &call.outputs}) {
    for (const std::vector<CaseTensor>& operand : *side) types.insert(operand[0].type);
  }
  return std::ranges::all_of(variant.arguments, [&](const std::string& argument) {
    const ElementType* type = find_element_type(argument);
    return type == nullptr || types.contains(type);
  });
}

}  // namespace

std::vector<Case> compiled_cases(const LoadedOperator& loaded) {
  const host::TemplateArguments* declared = loaded.template_arguments();
  const TilingKeys found =
      declared != nullptr ? TilingKeys{selected_keys(*declared)} : keys_tested_in(loaded.entry().file);
  std::vector<Case> typed = typed_cases(loaded.definition());
  std::vector<Case> cases;
  for (Case& call : typed) {
    make_up_attributes(loaded.definition(), 0, call);
    for (CaseOperands* side : {&call.inputs, &call.outputs}) {
      for (std::vector<CaseTensor>& operand : *side) operand[0].shape = Dims{1};
    }
  }
  for (const uint64_t key : found.keys) {
    const KernelVariant variant = declared != nullptr ? decode_tiling_key(*declared, key) : KernelVariant{};
    const bool some_fit = std::ranges::any_of(typed, [&](const Case& call) { return has_types_of(variant, call); });
    for (const Case& call : typed) {
      if (some_fit && !has_types_of(variant, call)) continue;
      cases.push_back(call);
      cases.back().name += fmt::format("_key{}", key);
      cases.back().compiled_key = key;
    }
  }
  for (const std::string& text : found.unknown) {
    cases.emplace_back(Case{"key_" + text})
        .settle(Outcome::Skipped, "the kernel's text does not tell this key's value");
  }
  return cases;
}

}  // namespace ascemu::op
