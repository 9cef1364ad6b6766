#include <fmt/core.h>

#include <ostream>

#include "emu/analysis/debug/names.h"
#include "emu/analysis/debug/stepping.h"
#include "emu/base/exit_status.h"
#include "emu/report/present.h"
#include "ui/inspect/answers.h"

namespace ascemu::inspect {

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
    text += fmt::format("Launch {}: {}, {} blocks on {} cores, {} instructions, about {:.2f} us, {}\n", launch.number,
                        printable(launch.info().kernel), launch.info().blocks, launch.cores.size(),
                        launch.end - launch.first, launch.timing.estimated_us(), kEnds[index_of(launch.timing.end)]);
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
  }
  json["caveats"] = catalog.caveats;
  for (const std::string& caveat : catalog.caveats) text += caveat + "\n";
  inquiry.reply(json, text);
  return kExitClean;
}

// The answer is written as it is made, since a trace may have millions of instructions.
int answer_list(const Inquiry& inquiry) {
  const auto& [debugger, question, core, to] = inquiry;
  const debug::Catalog& catalog = inquiry.catalog();
  const debug::Launch& launch = debugger.launch();
  const debug::Search search(catalog, launch, question.match);
  const Pipe pipe = question.pipe.empty() ? Pipe::S : debug::parse_enumerator<Pipe>("--pipe", question.pipe);
  const debug::SourceLine line =
      question.line.empty() ? debug::SourceLine{} : debug::parse_line(catalog, launch, question.line);

  to << (question.json ? "["
                       : fmt::format("{:<12} {:<5} {:>10}  {:<22} instruction\n", "at", "pipe", "start (us)", "line"));
  int64_t listed = 0;
  for (debug::Ordinal at = debugger.cursor(); at < launch.end && listed < question.count.value_or(INT64_MAX) && to;
       ++at) {
    const debug::Instruction step = catalog.at(at, launch);
    if ((!question.core.empty() && step.core() != core) || (!question.pipe.empty() && step.time.pipe != pipe) ||
        (line.number != 0 && catalog.line_of(step) != line) || !search.matches(step.time)) {
      continue;
    }
    debugger.move_to(at);
    const Insn insn = debugger.effect().instruction.insn();
    if (question.json) {
      Json json = instruction_json(catalog, at);
      for (const OperandText& operand : describe_operands(insn)) json["operands"][operand.name] = operand.value;
      to << (listed == 0 ? "\n  " : ",\n  ") << json_text(json, -1);
    } else {
      to << fmt::format("{:<12} {:<5} {:>10.3f}  {:<22} {}{}\n", step.name(), name_of(step.time.pipe),
                        launch.timing.us(static_cast<double>(step.time.start())),
                        catalog.sources.name(catalog.line_of(step)), disassemble(insn),
                        step.entry.fate == debug::Fate::Executed ? "" : "  (never executed)");
    }
    ++listed;
  }
  if (question.json) to << "\n]\n";
  return kExitClean;
}

}  // namespace ascemu::inspect
