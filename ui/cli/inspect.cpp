#include "ui/inspect/inspect.h"

#include <fmt/core.h>

#include <iostream>

#include "emu/base/exit_status.h"
#include "ui/cli/trace_options.h"

namespace ascemu::cli {
namespace {

constexpr const char* kInspectEpilogue = R"(
Questions:
  summary        the launches and the findings (the default)
  calls          the kernel's API calls, with the values of their arguments
  vars [NAME]    the variables of each function, or one of them, or an expression
  list           the instructions, in the order in which they ran
  state          the pipes, flags, queues and registers of a core
  buffers        the names, places and types of the buffers
  dump ADDRESS   the values in a buffer
  who ADDRESS    who wrote an element, and from what

An ADDRESS is the name of a buffer or a tensor, an element such as z[17] or z[3,5], or a place such as UB+0x400.

Examples:
  ascemu inspect add.atrace list --core aiv0 --pipe V
  ascemu inspect add.atrace vars --at add.asc:37
  ascemu inspect add.atrace state --at aiv0:40
  ascemu inspect add.atrace dump z --compare golden.npy
  ascemu inspect add.atrace who 'z[17]' --json
)";

inspect::Question read_question(const cxxopts::ParseResult& parsed) {
  const std::vector<std::string>& words = parsed.unmatched();
  if (words.empty() || words.size() > 3) {
    throw std::invalid_argument("inspect takes a trace and a question; `ascemu inspect --help` lists them");
  }
  const auto text = [&](const char* name) { return parsed.count(name) != 0 ? parsed[name].as<std::string>() : ""; };
  inspect::Question question{.at = text("at"),
                             .core = text("core"),
                             .json = parsed["json"].as<bool>(),
                             .pipe = text("pipe"),
                             .line = text("line"),
                             .match = text("match"),
                             .type = text("type"),
                             .layout = text("layout"),
                             .shape = text("shape"),
                             .hex = parsed["hex"].as<bool>(),
                             .save = read_output_path(parsed, "save", FileKind::Npy),
                             .compare = text("compare")};
  if (words.size() > 1) question.verb = words[1];
  if (words.size() > 2) question.subject = words[2];
  if (parsed.count("launch") != 0) question.launch = parsed["launch"].as<uint32_t>();
  if (parsed.count("count") != 0) question.count = parsed["count"].as<uint32_t>();
  if (parsed.count("tolerance") != 0) question.tolerance = parsed["tolerance"].as<double>();
  inspect::check(question);
  return question;
}

}  // namespace

int inspect_command(Arguments arguments) {
  cxxopts::Options options("ascemu inspect",
                           "Ask the debugger's questions about a trace, from a terminal or a script.\n");
  options.custom_help("TRACE [QUESTION [ADDRESS]] [OPTIONS]");
  const auto text = [] { return cxxopts::value<std::string>(); };
  cxxopts::OptionAdder add = options.add_options();
  add("launch", "The launch, counted from 0 (default: the last)", cxxopts::value<uint32_t>(), "N");
  add("at", "After this instruction: aiv0:12, FILE:LINE, start or end (default: end)", text(), "WHERE");
  add("core", "The core (default: that of --at, or the first)", text(), "NAME");
  add("count", "How many instructions, elements or sources to show", cxxopts::value<uint32_t>(), "N");
  add("json", "Answer in JSON");
  add("pipe", "list, calls: only this pipe", text(), "NAME");
  add("line", "list, calls: only this line", text(), "FILE:LINE");
  add("match", "list, calls: only those whose name or source line has this text", text(), "TEXT");
  add("type", "The element type, such as half or int32_t", text(), "TYPE");
  add("shape", "dump: as a matrix", text(), "ROWSxCOLUMNS");
  add("layout", "dump: undo this layout: ND, Nz, Zz or Zn", text(), "NAME");
  add("hex", "Show bits, not numbers");
  add("save", "dump: write the values to a file", text(), "FILE.npy");
  add("compare", "dump: compare with a file; the status is 1 if they differ", text(), "FILE.npy");
  add("tolerance", "For --compare (default: by type)", cxxopts::value<double>(), "X");
  const cxxopts::ParseResult parsed = parse_trace_call(options, arguments);
  if (parsed.count("help") != 0) {
    fmt::print("{}{}", options.help(), kInspectEpilogue);
    return kExitClean;
  }
  const inspect::Question question = read_question(parsed);
  const std::string& path = parsed.unmatched().front();
  try {
    debug::Debugger debugger(path, read_play_options(parsed));
    const int status = inspect::answer(debugger, question, std::cout);
    if (!std::cout.flush()) throw std::system_error(errno, std::generic_category(), "cannot write the output");
    return status;
  } catch (const TraceError& error) {
    throw TraceError(path + ": " + error.what());
  }
}

}  // namespace ascemu::cli
