#include "emu/op/definition.h"

#include "emu/op/attributes.h"
#include "emu/op/combinations.h"
#include "emu/op/project.h"
#include "emu/system/system.h"
#include "isa/host/registered.h"

namespace ascemu::op {
namespace {

ops::OpDef make_definition(const OperatorRequest& request) {
  const auto& definitions = host::registered().definitions;
  if (definitions.empty()) refuse("the host code in {} defines no operator with OP_ADD", request.folder.string());
  const bool is_plain = request.op_type.empty() && definitions.size() == 1;
  const auto chosen = is_plain ? definitions.begin() : definitions.find(request.op_type);
  if (chosen != definitions.end()) return chosen->second(chosen->first.c_str());
  std::vector<std::string> types;
  types.reserve(definitions.size());
  for (const auto& [type, make] : definitions) types.push_back(type);
  refuse("{} defines {}; choose one of them with --op", request.folder.string(), fmt::join(types, ", "));
}

// A project for a chip that we lack is still worth running on a like one.
void check_unlisted_chip(const ops::OpDef& definition, bool chip_was_chosen) {
  std::vector<std::string> socs;
  std::ranges::transform(definition.core.configs, std::back_inserter(socs), &ops::OpAICoreConfig::soc);
  const std::string fact = fmt::format("{} is defined for {}, not for {}", definition.op_type, fmt::join(socs, " and "),
                                       System::current().chip().name);
  for (const std::string& soc : socs) {
    const Chip* chip = find_chip(soc.c_str());
    if (chip != nullptr && !chip_was_chosen) refuse("{}; run it with --soc {}", fact, chip->name);
  }
  fmt::print(stderr, "ascemu: warning: {}\n", fact);
}

void override_parameters(std::deque<ops::OpParamDef>& general, const std::deque<ops::OpParamDef>& for_chip) {
  for (const ops::OpParamDef& parameter : for_chip) {
    const auto same = std::ranges::find(general, parameter.name, &ops::OpParamDef::name);
    if (same == general.end()) {
      general.push_back(parameter);
      continue;
    }
    const bool read_by_host = same->read_by_host;
    *same = parameter;
    same->read_by_host |= read_by_host;
  }
}

ops::AttrKind kind_by_spelling(const std::string& value) {
  if (value == "true" || value == "false") return ops::AttrKind::Bool;
  if (value.empty() || value.find_first_not_of("0123456789.e+-,[] ") != value.npos) return ops::AttrKind::String;
  const bool is_list = value.find_first_of(",[") != value.npos;
  if (value.find_first_of(".e") != value.npos) return is_list ? ops::AttrKind::ListFloat : ops::AttrKind::Float;
  return is_list ? ops::AttrKind::ListInt : ops::AttrKind::Int;
}

}  // namespace

void declare_given_attributes(ops::OpDef& definition, const std::vector<Named>& given) {
  if (!definition.attributes.empty() || given.empty()) return;
  for (const Named& attribute : given) definition.Attr(attribute.name.c_str()).kind = kind_by_spelling(attribute.value);
  fmt::print(stderr, "ascemu: note: {} declares no attributes, so its host code gets those given, in their order\n",
             definition.op_type);
}

ops::OpDef definition_for_chip(const OperatorRequest& request) {
  ops::OpDef definition = make_definition(request);
  for (const auto& [type, config] : host::registered().configs) {
    if (type == definition.op_type) definition.core.AddConfig(config.first.c_str(), config.second());
  }
  std::vector<ops::OpAICoreConfig>& configs = definition.core.configs;
  // An A2 and an A3 are of one generation, and each will do with the other's config if it has none of its own.
  const Chip& chip = System::current().chip();
  auto own = std::ranges::find_if(configs, [&chip](const ops::OpAICoreConfig& config) {
    const Chip* named = find_chip(config.soc.c_str());
    return named != nullptr && std::string_view(named->family) == chip.family;
  });
  if (own == configs.end()) {
    own = std::ranges::find_if(
        configs, [&chip](const ops::OpAICoreConfig& config) { return names_generation(config.soc, chip.generation); });
  }
  if (own == configs.end() && !configs.empty()) check_unlisted_chip(definition, request.chip_was_chosen);
  const ops::OpAICoreConfig config = own != configs.end() ? *own : configs.empty() ? ops::OpAICoreConfig() : configs[0];
  override_parameters(definition.inputs, config.inputs);
  override_parameters(definition.outputs, config.outputs);
  configs = {config};
  return definition;
}

std::string describe(const ops::OpDef& definition) {
  const Combinations combinations(definition);
  std::string text = definition.op_type + "\n";
  size_t index = 0;
  for (const auto* side : {&definition.inputs, &definition.outputs}) {
    for (const ops::OpParamDef& parameter : *side) {
      const char* presence = parameter.presence == ops::OPTIONAL  ? " (optional)"
                             : parameter.presence == ops::DYNAMIC ? " (a list)"
                                                                  : "";
      text += fmt::format("  {} {}{}: {}\n", side == &definition.inputs ? "--input" : "--output", parameter.name,
                          presence, fmt::join(combinations.type_names(index++), ", "));
    }
  }
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    text += fmt::format("  --attr {}: {}{}\n", attribute.name, describe(attribute.kind),
                        attribute.has_default ? "; by default " + attribute.default_text : "");
  }
  return text;
}

}  // namespace ascemu::op
