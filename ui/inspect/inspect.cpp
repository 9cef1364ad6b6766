#include "ui/inspect/inspect.h"

#include <fmt/core.h>

#include <cmath>
#include <ostream>

#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/names.h"
#include "ui/inspect/answers.h"

namespace ascemu::inspect {
namespace {

enum class Subject : uint8_t { None, Optional, Address };

struct Verb {
  std::string_view name;
  Subject subject;
  // Of the options that not every question takes.
  std::string_view options;
  int (*answer)(const Inquiry&);
};

constexpr Verb kVerbs[] = {
    {"summary", Subject::None, "", answer_summary},
    {"calls", Subject::None, "--count --pipe --line --match", answer_calls},
    {"list", Subject::None, "--count --pipe --line --match", answer_list},
    {"vars", Subject::Optional, "", answer_vars},
    {"state", Subject::None, "", answer_state},
    {"buffers", Subject::None, "", answer_buffers},
    {"dump", Subject::Address, "--count --type --layout --shape --hex --save --compare --tolerance", answer_dump},
    {"who", Subject::Address, "--count --type", answer_who},
};

const Verb& verb_of(const Question& question) {
  for (const Verb& verb : kVerbs) {
    if (verb.name == question.verb) return verb;
  }
  throw std::invalid_argument(fmt::format(
      "'{}' is not a question; ask summary, calls, list, vars, state, buffers, dump or who", question.verb));
}

// A bare name such as z belongs to the last launch that has it as an argument.
const debug::Launch& default_launch(const debug::Catalog& catalog, const Question& question) {
  const std::string name = question.subject.substr(0, question.subject.find('['));
  for (auto launch = catalog.launches.rbegin(); launch != catalog.launches.rend(); ++launch) {
    for (const LaunchInfo::Argument& argument : launch->info().arguments) {
      if (argument.name == name) return *launch;
    }
  }
  return catalog.launches.back();
}

void move_to_core(debug::Debugger& debugger, CoreId core) {
  const debug::Launch& launch = debugger.launch();
  const std::optional<debug::Ordinal> latest = debug::latest_of_core(launch, *launch.slot_of(core), debugger.cursor());
  if (!latest) throw std::invalid_argument(core.name() + " runs no instruction in this launch");
  debugger.move_to(*latest);
}

}  // namespace

void check(const Question& question) {
  const Verb& verb = verb_of(question);
  const bool needs_address = verb.subject == Subject::Address;
  if (verb.subject != Subject::Optional && needs_address == question.subject.empty()) {
    throw std::invalid_argument(
        needs_address ? fmt::format("{} needs a buffer or an address, such as z[17] or UB+0x400", verb.name)
                      : fmt::format("{} takes no '{}'", verb.name, question.subject));
  }
  const std::pair<std::string_view, bool> given[] = {{"--count", question.count.has_value()},
                                                     {"--pipe", !question.pipe.empty()},
                                                     {"--line", !question.line.empty()},
                                                     {"--match", !question.match.empty()},
                                                     {"--type", !question.type.empty()},
                                                     {"--layout", !question.layout.empty()},
                                                     {"--shape", !question.shape.empty()},
                                                     {"--hex", question.hex},
                                                     {"--save", !question.save.empty()},
                                                     {"--compare", !question.compare.empty()},
                                                     {"--tolerance", question.tolerance.has_value()}};
  for (const auto& [option, is_given] : given) {
    if (is_given && verb.options.find(option) == std::string_view::npos) {
      throw std::invalid_argument(fmt::format("{} does not go with {}", option, verb.name));
    }
  }
  if (question.count.value_or(1) < 1) throw std::invalid_argument("--count must be at least 1");
  if (!(question.tolerance.value_or(0) >= 0)) throw std::invalid_argument("--tolerance must not be negative");
  if (!question.type.empty() && !debug::parse_type(question.type)) {
    std::string known;
    for (const DType type : kAll<DType>) known += fmt::format("{}{}", known.empty() ? "" : ", ", spelling_of(type));
    throw std::invalid_argument(fmt::format("--type must be one of {}, not {}", known, question.type));
  }
}

int answer(debug::Debugger& debugger, const Question& question, std::ostream& to) {
  check(question);
  const debug::Catalog& catalog = debugger.catalog();
  const debug::Launch& launch =
      question.launch ? debug::parse_launch(catalog, *question.launch) : default_launch(catalog, question);
  const std::string at = !question.at.empty()                                  ? question.at
                         : question.verb == "list" || question.verb == "calls" ? "start"
                                                                               : "end";
  debug::move_to_named(debugger, launch, at);
  CoreId core = !question.core.empty() ? launch.cores[debug::parse_core(launch, question.core)].id
                : at == "end"          ? launch.cores.front().id
                                       : debugger.current().core();
  const debug::Ordinal asked = debugger.cursor();
  if (verb_of(question).subject == Subject::Address && question.at.empty())
    debug::move_to_scope_of(debugger, core, question.subject);
  if (debugger.cursor() != asked) {
    core = debugger.current().core();
    if (!question.json) to << fmt::format("Last in scope after {}\n", mention(catalog, debugger.cursor()));
  }
  if (question.verb == "vars" && core != debugger.current().core()) move_to_core(debugger, core);
  return verb_of(question).answer({debugger, question, core, to});
}

void Inquiry::reply(const Json& json, const std::string& text) const {
  to << (question.json ? json_text(json, 2) + "\n" : text);
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json value_json(Value value) {
  const double number = value.number();
  if (!std::isfinite(number) || kComplexTypes.contains(value.type)) return value.text();
  return !is_whole(value.type) ? Json(number) : number < 0 ? Json(std::stoll(value.text())) : Json(value.bits);
}

Json instruction_json(const debug::Catalog& catalog, debug::Ordinal ordinal) {
  const debug::Instruction step = catalog.at(ordinal);
  const debug::SourceLine line = catalog.line_of(step);
  Json json;
  json["at"] = step.name();
  json["launch"] = step.launch.number;
  json["pipe"] = name_of(step.time.pipe);
  json["mnemonic"] = step.mnemonic();
  json["api"] = catalog.sources.site(step.time.site).api;
  json["call"] = debug::call_text(catalog, ordinal);
  json["file"] = line.number == 0 ? "" : catalog.sources.files()[line.file].name;
  json["line"] = line.number;
  json["start_us"] = step.launch.timing.us(static_cast<double>(step.time.start()));
  json["end_us"] = step.launch.timing.us(static_cast<double>(step.time.end()));
  json["executed"] = step.entry.fate == debug::Fate::Executed;
  return json;
}

std::string full_name(const debug::Catalog& catalog, debug::Ordinal ordinal) {
  const debug::Instruction step = catalog.at(ordinal);
  return step.name() + (catalog.launches.size() > 1 ? fmt::format(" of launch {}", step.launch.number) : "");
}

std::string mention(const debug::Catalog& catalog, debug::Ordinal ordinal) {
  const debug::Instruction step = catalog.at(ordinal);
  return fmt::format("{} at {} ({})", catalog.label_of(step), catalog.sources.name(catalog.line_of(step)),
                     full_name(catalog, ordinal));
}

}  // namespace ascemu::inspect
