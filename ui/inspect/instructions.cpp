#include <fmt/core.h>

#include <ostream>
#include <set>

#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/names.h"
#include "emu/analysis/debug/skipped_sets.h"
#include "emu/analysis/debug/stepping.h"
#include "emu/analysis/debug/wrong_outputs.h"
#include "emu/base/exit_status.h"
#include "emu/report/present.h"
#include "ui/inspect/answers.h"

namespace ascemu::inspect {
namespace {

// The answer is written as it is made, since a trace may have millions of instructions. `describe` gives a row's text
// and adds to its JSON, or gives nothing to leave it out.
int list_where(const Inquiry& inquiry, const char* title,
               const std::function<std::optional<std::string>(debug::Ordinal, Json&)>& describe) {
  const auto& [debugger, question, core, to] = inquiry;
  const debug::Catalog& catalog = inquiry.catalog();
  const debug::Launch& launch = debugger.launch();
  const debug::Search search(catalog, launch, question.match);
  const Pipe pipe = question.pipe.empty() ? Pipe::S : debug::parse_enumerator<Pipe>("--pipe", question.pipe);
  const debug::SourceLine line =
      question.line.empty() ? debug::SourceLine{} : debug::parse_line(catalog, launch, question.line);

  to << (question.json ? "["
                       : fmt::format("{:<12} {:<5} {:>10}  {:<22} {}\n", "at", "pipe", "start (us)", "line", title));
  int64_t listed = 0;
  for (debug::Ordinal at = debugger.cursor(); at < launch.end && listed < question.count.value_or(INT64_MAX) && to;
       ++at) {
    const debug::Instruction step = catalog.at(at, launch);
    if ((!question.core.empty() && step.core() != core) || (!question.pipe.empty() && step.time.pipe != pipe) ||
        (line.number != 0 && catalog.line_of(step) != line) || !search.matches(step.time)) {
      continue;
    }
    Json json = question.json ? instruction_json(catalog, at) : Json();
    const std::optional<std::string> text = describe(at, json);
    if (!text) continue;
    if (question.json) {
      to << (listed == 0 ? "\n  " : ",\n  ") << json_text(json, -1);
    } else {
      to << fmt::format("{:<12} {:<5} {:>10.3f}  {:<22} {}{}\n", step.name(), name_of(step.time.pipe),
                        launch.timing.us(static_cast<double>(step.time.start())),
                        catalog.sources.name(catalog.line_of(step)), *text,
                        step.entry.fate == debug::Fate::Executed ? "" : "  (never executed)");
    }
    ++listed;
  }
  if (question.json) to << "\n]\n";
  return kExitClean;
}

}  // namespace

int answer_summary(const Inquiry& inquiry) {
  const debug::Catalog& catalog = inquiry.catalog();
  const Trace& trace = inquiry.debugger.trace();
  Json json;
  json["chip"] = trace.chip().name;
  std::string text = fmt::format("Recorded on the {}\n", trace.chip().name);
  for (const debug::Launch& launch : catalog.launches) {
    constexpr const char* kEnds[] = {"completed", "faulted", "deadlocked", "interrupted"};
    Json& row = json["launches"].emplace_back();
    row["launch"] = launch.number;
    row["kernel"] = launch.info().kernel;
    row["blocks"] = launch.info().blocks;
    for (const debug::CoreCatalog& core : launch.cores) row["cores"][core.id.name()] = core.ordinals.size();
    row["estimated_us"] = launch.timing.estimated_us();
    row["end"] = kEnds[index_of(launch.timing.end)];
    text +=
        fmt::format("Launch {}: {}, {} blocks on {} cores, {} instructions, about {:.2f} us{}, {}\n", launch.number,
                    printable(launch.info().kernel), launch.info().blocks, launch.cores.size(),
                    launch.end - launch.first, launch.timing.estimated_us(),
                    launch.timing.has_threads ? " (uncalibrated for SIMT)" : "", kEnds[index_of(launch.timing.end)]);
  }
  json["findings"] = Json::array();
  for (const Finding& finding : catalog.findings) {
    json["findings"].push_back(Json::parse(finding_json(finding, trace.sites(), trace.sources())));
  }
  for (size_t i = 0; i < catalog.findings.size(); ++i) {
    const Finding& finding = catalog.findings[i];
    text += "\n" + finding_text(finding, trace.sites(), trace.sources(), false);
    for (size_t party = 0; party < finding.parties.size(); ++party) {
      const std::optional<debug::Ordinal> at = catalog.ordinal_of(finding, finding.parties[party]);
      if (!at) continue;
      json["findings"][i]["sites"][party]["at"] = catalog.at(*at).name();
      text += fmt::format("  instruction: {}\n", mention(catalog, *at));
    }
    for (const debug::SkippedSet& set : debug::skipped_sets(catalog, finding)) {
      json["findings"][i]["skipped_sets"].push_back(catalog.sources.name(set.line));
      text += fmt::format("  {}: {}\n", catalog.sources.name(set.line), set.label);
    }
  }
  for (const debug::WrongOutput& output : debug::wrong_outputs(inquiry.debugger)) {
    json["wrong_outputs"].push_back(output.text);
    text += fmt::format("\nWrong: {}\n", output.text);
  }
  json["variables"] = !catalog.variables.empty();
  if (catalog.variables.empty()) text += "The trace has no variables.\n";
  json["caveats"] = catalog.caveats;
  for (const std::string& caveat : catalog.caveats) text += caveat + "\n";
  inquiry.reply(json, text);
  return kExitClean;
}

int answer_list(const Inquiry& inquiry) {
  return list_where(inquiry, "instruction", [&](debug::Ordinal at, Json& json) -> std::optional<std::string> {
    inquiry.debugger.move_to(at);
    const Insn insn = inquiry.debugger.effect().instruction.insn();
    if (!inquiry.question.json) return disassemble(insn);
    for (const OperandText& operand : describe_operands(insn)) json["operands"][operand.name] = operand.value;
    return "";
  });
}

int answer_calls(const Inquiry& inquiry) {
  const debug::Catalog& catalog = inquiry.catalog();
  if (catalog.variables.empty()) throw std::invalid_argument(inquiry.debugger.variables().absence(0));
  // The instructions of one call need not run one after another, so each is known by the first that it issued.
  std::set<StepId> listed;
  return list_where(inquiry, "call", [&](debug::Ordinal at, Json& /*json*/) -> std::optional<std::string> {
    const debug::Instruction step = catalog.at(at);
    const auto state = catalog.variables.at(step.launch.number, step.entry.id());
    if (debug::is_inserted(catalog, at) || (state != nullptr && !listed.insert({step.entry.core, state->first}).second))
      return std::nullopt;
    return debug::call_text(catalog, at);
  });
}

}  // namespace ascemu::inspect
