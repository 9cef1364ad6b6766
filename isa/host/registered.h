#pragma once

#include <map>
#include <optional>

#include "isa/host/op_def.h"
#include "isa/host/template_arguments.h"

namespace ascemu::host {

// All that the loaded host code has registered. Maps are by the operator's type.
struct Registered {
  std::map<std::string, ops::OpDef (*)(const char*)> definitions;
  std::multimap<std::string, std::pair<std::string, ops::OpAICoreConfig (*)()>> configs;
  std::map<std::string, gert::OpImpl> functions;
  std::map<std::string, Reflection> tiling_structs;
  std::map<std::string, const TemplateArguments*> template_arguments;

  // What the tiling function last used.
  std::optional<Reflection> filled_struct;
  const TemplateArguments* encoded_with = nullptr;
};

Registered& registered();

}  // namespace ascemu::host
