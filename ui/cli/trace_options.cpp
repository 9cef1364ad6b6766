#include "ui/cli/trace_options.h"

namespace ascemu::cli {

cxxopts::ParseResult parse_trace_call(cxxopts::Options& options, Arguments arguments) {
  cxxopts::OptionAdder add = options.set_width(120).add_options();
  add("memory-limit", "Refuse a trace that needs more (default: half of this computer's)", cxxopts::value<uint32_t>(),
      "MIB");
  add("h,help", "Show this text");
  std::vector<const char*> words = {"ascemu"};
  for (const std::string& word : arguments) words.push_back(word.c_str());
  return options.parse(static_cast<int>(words.size()), words.data());
}

PlayOptions read_play_options(const cxxopts::ParseResult& parsed) {
  PlayOptions options;
  if (parsed.count("memory-limit") != 0) options.memory_limit = int64_t{parsed["memory-limit"].as<uint32_t>()} << 20;
  return options;
}

std::string read_output_path(const cxxopts::ParseResult& parsed, const std::string& option, FileKind kind) {
  if (parsed.count(option) == 0) return {};
  std::string path = parsed[option].as<std::string>();
  check_replaceable("--" + option, path, kind);
  return path;
}

Trace open_trace(const std::string& path) {
  try {
    return Trace(path);
  } catch (const TraceError& error) {
    throw TraceError(path + ": " + error.what());
  }
}

}  // namespace ascemu::cli
