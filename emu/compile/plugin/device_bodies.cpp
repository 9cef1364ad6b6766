// The vendor's host pass does not look inside device functions, so kernels freely use names there that only a device
// pass declares. This front-end plugin makes Clang skip those bodies too.

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include "emu/compile/plugin/passes.h"

namespace ascemu::plugin {
namespace {

bool has_mark(const clang::FunctionDecl& function, llvm::StringRef mark) {
  return llvm::any_of(function.specific_attrs<clang::AnnotateAttr>(),
                      [mark](const clang::AnnotateAttr* note) { return note->getAnnotation() == mark; });
}

bool is_device_only(const clang::FunctionDecl& function) {
  return has_mark(function, "ascemu.device") && !has_mark(function, "ascemu.host");
}

// Clang never skips a body that gives a function its return type. The host pass reads such a template in silence: its
// true errors come from the device passes.
void silence_deduced_bodies(clang::CompilerInstance& compiler) {
  compiler.getPreprocessor().setTokenWatcher(
      [&compiler, last = static_cast<const clang::DeclContext*>(nullptr)](const clang::Token& /*token*/) mutable {
        if (!compiler.hasSema() || compiler.getSema().CurContext == last) return;
        last = compiler.getSema().CurContext;
        const clang::FunctionDecl* function = compiler.getSema().getCurFunctionDecl();
        compiler.getDiagnostics().setSuppressAllDiagnostics(
            function != nullptr && function->isTemplated() && is_device_only(*function) &&
            function->getReturnType()->getContainedDeducedType() != nullptr);
      });
}

// Only the host runs initialisers, so it needs even the variables that only device code reads.
void keep_initialised_variables(clang::Decl* declaration) {
  if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
    llvm::for_each(llvm::cast<clang::DeclContext>(declaration)->decls(), keep_initialised_variables);
  } else if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) {
    if (variable->hasInit() && !variable->isTemplated() && !variable->hasConstantInitialization()) {
      variable->addAttr(clang::UsedAttr::CreateImplicit(variable->getASTContext()));
    }
  }
}

// The host constructs the arguments of a launch, and global variables. Those are not made from a user's templates with
// a list of values, as the blocks of a matmul library are.
bool host_may_need(const clang::FunctionDecl& function) {
  if (!llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(function)) return false;
  return !function.isTemplated() || function.getMinRequiredArguments() < 2 ||
         function.getASTContext().getSourceManager().isInSystemHeader(function.getLocation());
}

class BodySkipper final : public clang::ASTConsumer {
 public:
  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    clang::FunctionDecl* function = declaration->getAsFunction();
    if (function == nullptr || host_may_need(*function)) return false;
    const bool kernel = has_mark(*function, "ascemu.kernel");
    if (!kernel && !is_device_only(*function)) return false;
    if (kernel || !function->isInlined()) emptied_.push_back(function);
    return true;
  }

  // The later passes look for the definitions of kernels and of exported functions.
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    if (is_host_pass()) llvm::for_each(group, keep_initialised_variables);
    for (clang::FunctionDecl* function : emptied_) {
      const clang::SourceLocation place = function->getLocation();
      function->setHasSkippedBody(false);
      function->setBody(clang::CompoundStmt::Create(function->getASTContext(), {}, {}, place, place));
    }
    emptied_.clear();
    return true;
  }

  // One that a precompiled header gives, perhaps in the middle of a function.
  void HandleInterestingDecl(clang::DeclGroupRef /*group*/) override {}

 private:
  std::vector<clang::FunctionDecl*> emptied_;
};

class SkipDeviceBodies final : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    compiler.getFrontendOpts().SkipFunctionBodies = is_host_pass();
    if (is_host_pass()) silence_deduced_bodies(compiler);
    return std::make_unique<BodySkipper>();
  }
  bool ParseArgs(const clang::CompilerInstance& /*compiler*/, const std::vector<std::string>& /*words*/) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<SkipDeviceBodies> kRegistration("ascemu", "Skips device code on the host");

}  // namespace
}  // namespace ascemu::plugin
