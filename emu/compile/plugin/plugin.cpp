#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Support/CommandLine.h>

#include <fstream>

#include "emu/compile/plugin/passes.h"
#include "emu/compile/plugin/scalar_checks.h"
#include "emu/compile/plugin/simt.h"
#include "emu/compile/plugin/variables.h"

// The LLVM plugin that makes a host pass or a device pass out of an ordinary compilation.

namespace ascemu::plugin {
namespace {

llvm::cl::opt<std::string> pass_option("ascemu-pass", llvm::cl::desc("host, aic or aiv"));
llvm::cl::opt<std::string> unit_option("ascemu-unit", llvm::cl::desc("A name that only this source file has"));
llvm::cl::opt<uint64_t> arch_option("ascemu-arch", llvm::cl::desc("The value of __NPU_ARCH__ on the device"));
llvm::cl::opt<uint64_t> type_option("ascemu-type", llvm::cl::desc("The type of a kernel that states none"));
llvm::cl::opt<std::string> summary_option("ascemu-summary", llvm::cl::desc("Where to list the kernels"));
llvm::cl::opt<bool> variables_option("ascemu-variables", llvm::cl::desc("Let the recorder read the variables"));
llvm::cl::opt<bool> lines_option("ascemu-count-lines", llvm::cl::desc("Note which lines run"));

struct FunctionAsPass : llvm::PassInfoMixin<FunctionAsPass> {
  explicit FunctionAsPass(void (*body)(llvm::Module&)) : body(body) {}

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*analyses*/) const {
    body(module);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  void (*body)(llvm::Module&);
};

void keep_code_of_this_pass(llvm::Module& module) {
  Unit unit{module, unit_option, arch_option, marked_variables(module), take_marks(module)};
  if (type_option.getNumOccurrences() != 0) unit.default_type = type_option;
  if (is_host_pass()) {
    keep_host_code(unit);
  } else {
    const CoreKind kind = pass_option == "aic" ? CoreKind::AIC : CoreKind::AIV;
    mark_simt_code(unit);
    place_arrays(unit, kind);
    keep_device_code(unit, kind);
    export_device_code(unit, kind);
  }
  std::ofstream summary(summary_option);
  for (const std::string& line : unit.summary) summary << line << '\n';
}

void show_variables(llvm::Module& module) { expose_variables({module, unit_option + pass_option}); }

void add_passes(llvm::PassBuilder& builder, llvm::ModulePassManager& passes, llvm::OptimizationLevel level) {
  passes.addPass(FunctionAsPass(keep_code_of_this_pass));
  llvm::cantFail(builder.parsePassPipeline(passes, "globaldce"));
  if (is_host_pass()) return passes.addPass(FunctionAsPass(refuse_plain_kernel_calls));
  passes.addPass(FunctionAsPass(refuse_lacking_intrinsics));
  passes.addPass(FunctionAsPass(supply_loop_indices));
  passes.addPass(FunctionAsPass(adapt_to_cores));
  passes.addPass(FunctionAsPass(separate_simt_code));
  passes.addPass(FunctionAsPass(check_integers));
  passes.addPass(FunctionAsPass(check_unset_scalars));
  if (variables_option) passes.addPass(FunctionAsPass(show_variables));
  // Inlining and SROA show most pointers to be the stack's. Any other optimisation must wait until accesses are routed,
  // or it would delete polling loops and merge stores.
  if (level != llvm::OptimizationLevel::O0) {
    llvm::cantFail(builder.parsePassPipeline(passes, "function(sroa),cgscc(inline,function(sroa)),globaldce"));
    // The second round takes what the locals of the first referred to.
    for (int round = 0; variables_option && round < 2; ++round) {
      passes.addPass(FunctionAsPass(copy_variables_for_recorder));
      llvm::cantFail(builder.parsePassPipeline(passes, "function(sroa)"));
    }
  }
  if (variables_option) passes.addPass(FunctionAsPass(move_variables_home));
  passes.addPass(FunctionAsPass(prepare_threads));
  passes.addPass(FunctionAsPass(route_raw_accesses));
  passes.addPass(FunctionAsPass(add_guards));
  if (lines_option) passes.addPass(FunctionAsPass(count_lines));
}

}  // namespace

bool is_host_pass() { return pass_option == "host"; }

}  // namespace ascemu::plugin

extern "C" LLVM_EXTERNAL_VISIBILITY llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ascemu", "1", [](llvm::PassBuilder& builder) {
            builder.registerPipelineStartEPCallback(
                [&builder](llvm::ModulePassManager& passes, llvm::OptimizationLevel level) {
                  ascemu::plugin::add_passes(builder, passes, level);
                });
          }};
}
