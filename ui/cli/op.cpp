#include "emu/base/exit_status.h"
#include "emu/op/run.h"
#include "ui/cli/kernel_options.h"

namespace ascemu::cli {
namespace {

constexpr const char* kOpExamples = R"(
Examples:
  ascemu op sub --describe
  ascemu op sub --input x1=a.npy --input x2=b.npy --output y=y.npy --expect y=golden.npy
  ascemu op square --soc 950PR --input x=random:bfloat16:100000
)";

}  // namespace

int op_command(Arguments arguments) {
  const auto text = [] { return cxxopts::value<std::string>(); };
  cxxopts::Options options("ascemu op",
                           "Run an op_host / op_kernel project: its shape inference, tiling and kernel.\n");
  options.custom_help("FOLDER --input NAME=TENSOR... [OPTIONS]");
  cxxopts::OptionAdder add = options.add_options();
  add("describe", "Only list the operator's inputs, outputs and attributes");
  add("op", "The operator's type, if the project defines several", text(), "TYPE");
  add("host-source", "Another C++ file that the host code needs; may be repeated", text(), "FILE");
  add("attr", "An attribute, such as axes=0,2", text(), "NAME=VALUE");
  add("input", "An input; repeat the name for a list of tensors", text(), "NAME=TENSOR");
  add("in-place", "Let an output share the memory of an input", text(), "OUTPUT=INPUT");
  declare_kernel_options(options);
  ProgramCall call(options, arguments);
  if (call.wants_help()) {
    fmt::print("{}{}{}", options.help(), kTensorHelp, kOpExamples);
    return kExitClean;
  }

  const cxxopts::ParseResult& parsed = call.parsed();
  op::OperatorRequest request;
  request.folder = take_subject(call);
  if (request.folder.empty()) op::refuse("name the operator's folder; try `ascemu op --help`");
  read_kernel_options(call, request);
  for (const compile::Input& input : request.flags.inputs) {
    if (input.is_source()) op::refuse("to add {} to the host code, put --host-source before it", input.word);
  }
  for (const cxxopts::KeyValue& argument : parsed.arguments()) {
    if (argument.key() == "host-source") request.host_sources.emplace_back(argument.value());
    if (argument.key() == "op") request.op_type = argument.value();
  }
  request.inputs = named_values(parsed, "input");
  request.attributes = named_values(parsed, "attr");
  request.in_place = named_values(parsed, "in-place");
  request.describe_only = parsed.count("describe") != 0;
  request.chip_was_chosen = request.flags.generation != nullptr;
  return call.run_apart(
      [&request](System& system) { return op::run_operator(system, request) ? kExitClean : kExitFailed; });
}

}  // namespace ascemu::cli
