#include "emu/base/exit_status.h"
#include "emu/op/run.h"
#include "ui/cli/kernel_options.h"

namespace ascemu::cli {
namespace {

constexpr const char* kLaunchExamples = R"(
A VALUE is a number for a scalar, and JSON or a file of bytes for a struct. For a pointer it is a TENSOR, JSON for the
struct behind it, workspace:BYTES or null. An output needs no --arg.

Examples:
  ascemu launch add.cpp --blocks 8 --arg x=x.npy --arg y=y.npy --expect z=golden.npy
  ascemu launch scale.cpp --kernel 'scale<half>' --arg x.npy --arg tiling=tiling.json --output y=y.npy:float16:4096
)";

}  // namespace

int launch_command(Arguments arguments) {
  cxxopts::Options options("ascemu launch", "Run one kernel that has no main.\n");
  options.custom_help("FILE --blocks N --arg [NAME=]VALUE... [OPTIONS]");
  cxxopts::OptionAdder add = options.add_options();
  add("blocks", "How many blocks to launch", cxxopts::value<int64_t>()->default_value("1"), "N");
  add("arg", "A parameter's value, by name or in order", cxxopts::value<std::string>(), "[NAME=]VALUE");
  add("tiling-key", "What TILING_KEY_IS compares with", cxxopts::value<uint64_t>(), "N");
  add("tiling-struct", "The struct behind a GM_ADDR that is given as JSON", cxxopts::value<std::string>(), "NAME");
  declare_kernel_options(options);
  ProgramCall call(options, arguments);
  if (call.wants_help()) {
    fmt::print("{}{}{}", options.help(), kTensorHelp, kLaunchExamples);
    return kExitClean;
  }

  const cxxopts::ParseResult& parsed = call.parsed();
  op::LaunchRequest request;
  request.file = take_subject(call);
  if (request.file.empty()) op::refuse("name the kernel's file; try `ascemu launch --help`");
  read_kernel_options(call, request);
  request.blocks = parsed["blocks"].as<int64_t>();
  if (request.blocks < 1 || request.blocks > kMaxBlocks) op::refuse("--blocks must be from 1 to {}", kMaxBlocks);
  request.arguments = named_values(parsed, "arg", /*name_is_optional=*/true);
  if (parsed.count("tiling-key") != 0) request.tiling_key = parsed["tiling-key"].as<uint64_t>();
  if (parsed.count("tiling-struct") != 0) request.tiling_struct = parsed["tiling-struct"].as<std::string>();
  return call.run_apart(
      [&request](System& system) { return op::run_kernel(system, request) ? kExitClean : kExitFailed; });
}

}  // namespace ascemu::cli
