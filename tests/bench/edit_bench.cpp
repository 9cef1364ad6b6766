#include <fmt/format.h>

#include "tests/bench/bench.h"
#include "tests/bench/programs/timing.h"

namespace ascemu::bench {
namespace {

const Registration kEdit("edit", [] {
  const std::string kernels = test::source_folder() / "kernels";
  const std::string original = read_file(kernels + "/add.asc");
  const auto run_again = [&] {
    return seconds_of([&] { output_of_success({built_program("ascemu"), "run", "edited.asc", "-I" + kernels}); });
  };
  int edits = 0;
  const auto edit_and_run = [&] {
    workspace().write("edited.asc", fmt::format("{}int edit = {};\n", original, ++edits));
    return run_again();
  };
  workspace().write("hello.cpp", "#include <iostream>\nint main() { std::cout << \"hello\\n\"; }\n");
  const auto build_hello = [] {
    return seconds_of([] { output_of_success({ASCEMU_CLANG, "hello.cpp", "-o", "hello"}); });
  };
  // What is cached across edits is there before the first one.
  edit_and_run();
  compare("edit: from a change in the add kernel to its result",
          {{"Clang builds a one-line iostream program", build_hello}, {"ascemu run", edit_and_run, 1.3}});
  compare("edit: the same file again", {{"after a change", edit_and_run}, {"unchanged", run_again, 0.1}});
});

}  // namespace
}  // namespace ascemu::bench
