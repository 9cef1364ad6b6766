#include "emu/api/aclnn/package.h"

#include "emu/api/aclnn/resident.h"
#include "emu/base/exit_status.h"
#include "emu/op/words.h"
#include "emu/system/system.h"
#include "ui/cli/program.h"

namespace ascemu::cli {
namespace {

constexpr const char* kPackageExamples = R"(
 Compiler flags:
      -D, -I, --cce-auto-sync=off and the others of `ascemu cc --help`

Examples:
  ascemu package sub square -o custom
  ascemu run caller.cpp -I custom/op_api/include custom/op_api/lib/libcust_opapi.so
)";

}  // namespace

int package_command(Arguments arguments) {
  cxxopts::Options options("ascemu package", "Give operator projects their aclnn headers and libcust_opapi.so.\n");
  options.custom_help("FOLDER... -o OUT [--soc NAME] [OPTIONS]");
  cxxopts::OptionAdder add = options.add_options();
  add("op", "Only this operator; may be repeated", cxxopts::value<std::vector<std::string>>(), "TYPE");
  add("generated-only", "Leave out the projects' own aclnn_*.cpp");
  ProgramCall call(options, arguments);
  if (call.wants_help()) {
    fmt::print("{}{}", options.help({""}), kPackageExamples);
    return kExitClean;
  }

  const compile::Invocation& invocation = call.invocation();
  aclnn::PackageRequest request{.flags = aclnn::lasting_flags(invocation),
                                .output = invocation.output,
                                .generated_only = call.parsed()["generated-only"].as<bool>(),
                                .chip_was_chosen = invocation.generation != nullptr};
  for (const compile::Input& input : invocation.inputs) request.folders.emplace_back(input.word);
  if (request.folders.empty() || request.output.empty()) {
    op::refuse("name the operators' folders, and with -o the package's; try `ascemu package --help`");
  }
  if (call.parsed().count("op") != 0) request.op_types = call.parsed()["op"].as<std::vector<std::string>>();
  return call.run_apart([&request](System& system) {
    const System::Scope scope(system);
    aclnn::make_package(request);
    return kExitClean;
  });
}

}  // namespace ascemu::cli
