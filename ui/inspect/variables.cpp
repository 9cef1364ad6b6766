#include <fmt/core.h>

#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/expressions.h"
#include "emu/base/exit_status.h"
#include "ui/inspect/answers.h"

namespace ascemu::inspect {
namespace {

// Members go as deep as `levels` says.
Json describe_variable(const debug::Variables& variables, const debug::Variable& variable, int levels, size_t indent,
                       std::string& text) {
  Json json;
  json["name"] = variable.name;
  json["type"] = variables.type_name(*variable.type);
  json["text"] = variables.text(variable);
  if (const std::optional<Value> value = variables.value(variable)) json["value"] = value_json(*value);
  if (const std::optional<debug::Region> region = variables.region_of(variable)) {
    json["memory"] = name_of(region->place().memory.space);
    json["offset"] = region->place().bytes.begin;
    if (variable.type->is_tensor()) json["elements"] = region->matrix.elements();
  }
  const bool opens = levels > 0 && variables.has_parts(variable);
  const bool is_short = variable.type->form == TypeForm::Array && !variables.text(variable).ends_with("…}");
  text += fmt::format("{:{}}{}: {}{}\n", "", indent, variable.name, variables.type_name(*variable.type),
                      opens && !is_short ? "" : " = " + variables.text(variable));
  std::string unshown;
  for (const debug::Variable& part : opens ? variables.parts(variable) : std::vector<debug::Variable>()) {
    json["members"].push_back(describe_variable(variables, part, levels - 1, indent + 2, is_short ? unshown : text));
  }
  return json;
}

}  // namespace

int answer_vars(const Inquiry& inquiry) {
  constexpr int kLevels = 2;
  const debug::Catalog& catalog = inquiry.catalog();
  const debug::Variables variables = inquiry.debugger.variables();
  if (catalog.variables.empty()) throw std::invalid_argument(variables.absence(0));
  std::string text;
  if (!inquiry.question.subject.empty()) {
    const Json json =
        describe_variable(variables, debug::evaluate_anywhere(variables, inquiry.question.subject), kLevels, 0, text);
    inquiry.reply(json, text);
    return kExitClean;
  }

  Json json;
  json["instruction"] = instruction_json(catalog, inquiry.debugger.cursor());
  json["frames"] = Json::array();
  text = fmt::format("At {} ({})\n", debug::call_text(catalog, inquiry.debugger.cursor()),
                     full_name(catalog, inquiry.debugger.cursor()));
  const debug::SiteFacts& site = catalog.sources.site(inquiry.debugger.site());
  for (size_t i = 0; i < variables.frames(); ++i) {
    Json frame;
    frame["function"] = site.functions[i];
    frame["file"] = catalog.sources.files()[site.calls[i].file].name;
    frame["line"] = site.calls[i].number;
    frame["variables"] = Json::array();
    text += fmt::format("\n{} at {}\n", site.short_function(i), catalog.sources.name(site.calls[i]));
    if (const std::string absence = variables.absence(i); !absence.empty()) {
      frame["note"] = absence;
      text += fmt::format("  {}\n", absence);
    }
    // The outer frames mostly show the same object again.
    for (const debug::Variable& variable : variables.of_frame(i)) {
      frame["variables"].push_back(describe_variable(variables, variable,
                                                     inquiry.question.json ? kLevels
                                                     : i == 0              ? 1
                                                                           : 0,
                                                     2, text));
    }
    json["frames"].push_back(frame);
  }
  inquiry.reply(json, text);
  return kExitClean;
}

}  // namespace ascemu::inspect
