#pragma once

#include <nlohmann/json.hpp>

#include "ui/inspect/inspect.h"

namespace ascemu::inspect {

using Json = nlohmann::ordered_json;

// A question whose launch, instruction and core have been found. The cursor is at that instruction.
struct Inquiry {
  debug::Debugger& debugger;
  const Question& question;
  CoreId core;
  std::ostream& to;

  const debug::Catalog& catalog() const { return debugger.catalog(); }
  // Writes the one that was asked for.
  void reply(const Json& json, const std::string& text) const;
};

// Each returns the exit status.
int answer_summary(const Inquiry& inquiry);
int answer_list(const Inquiry& inquiry);
int answer_calls(const Inquiry& inquiry);
int answer_vars(const Inquiry& inquiry);
int answer_state(const Inquiry& inquiry);
int answer_buffers(const Inquiry& inquiry);
int answer_dump(const Inquiry& inquiry);
int answer_who(const Inquiry& inquiry);

std::string json_text(const Json& json, int indent);
// A number, or "NaN", "Inf" or "-Inf".
Json value_json(Value value);
Json instruction_json(const debug::Catalog& catalog, debug::Ordinal ordinal);
// "aiv0:12", or "aiv0:12 of launch 1" if there are several.
std::string full_name(const debug::Catalog& catalog, debug::Ordinal ordinal);
// "Add at add.asc:37 (aiv0:12)".
std::string mention(const debug::Catalog& catalog, debug::Ordinal ordinal);

}  // namespace ascemu::inspect
