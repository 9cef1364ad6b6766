#include "tests/bench/bench.h"
#include "tests/bench/programs/operations.h"

namespace ascemu::bench {
namespace {

const Registration kOperations("operations", [] {
  const std::string program = compile_kernel_program("operations");
  const auto measure = [&](Operation operation, const std::string& title, std::optional<double> target) {
    const std::string number = std::to_string(static_cast<int>(operation));
    compare("operations: " + title + ", 1,000 times over 4,096 floats on one core",
            {{"plain C++", [&] { return reported_seconds({built_program("bench_plain_operations"), number}); }},
             {"checked", emulated({program, number}, true), target}});
  };
  measure(Operation::WanderingAdds, "Add of 256 bytes at a time, on changing addresses", 15);
  measure(Operation::ScalarLoop, "GetValue and SetValue", 10);
  measure(Operation::Softmax, "softmax", {});
  measure(Operation::Cast, "Cast to half", {});
  measure(Operation::Gather, "Gather", {});
  measure(Operation::Sort, "Sort32", {});
});

}  // namespace
}  // namespace ascemu::bench
