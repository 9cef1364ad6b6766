// A front-end plugin that warns of C++ which runs here, but which the vendor's compiler refuses in device code, and
// of launches that no compiler will see.

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SetVector.h>

#include "emu/base/users_file.h"
#include "emu/compile/plugin/passes.h"

namespace ascemu::plugin {
namespace {

void warn_at(clang::DiagnosticsEngine& diagnostics, clang::SourceLocation place, const llvm::Twine& message) {
  if (diagnostics.getIgnoreAllWarnings()) return;
  diagnostics.Report(place, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Warning, "%0")) << message.str();
}

bool is_marked(const clang::FunctionDecl& function, llvm::StringRef mark) {
  const auto has_it = [mark](const clang::FunctionDecl* declaration) {
    return llvm::any_of(declaration->specific_attrs<clang::AnnotateAttr>(),
                        [mark](const clang::AnnotateAttr* note) { return note->getAnnotation() == mark; });
  };
  return llvm::any_of(function.redecls(), has_it);
}

// Follows the calls of each kernel through the user's functions.
class DeviceLanguage final : public clang::ASTConsumer {
 public:
  explicit DeviceLanguage(clang::CompilerInstance& compiler) : compiler_(compiler) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    llvm::for_each(group, [this](clang::Decl* declaration) { find_kernels(declaration); });
    return true;
  }
  void HandleInterestingDecl(clang::DeclGroupRef /*group*/) override {}
  void HandleTranslationUnit(clang::ASTContext& /*context*/) override {
    if (compiler_.getDiagnostics().hasErrorOccurred()) return;
    for (const clang::FunctionDecl* kernel : kernels_) enter(*kernel);
  }

 private:
  void find_kernels(clang::Decl* declaration) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      for (clang::Decl* inner : llvm::cast<clang::DeclContext>(declaration)->decls()) find_kernels(inner);
    } else if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) {
      if (function->hasAttrs() && !function->isTemplated() && is_marked(*function, "ascemu.kernel"))
        kernels_.push_back(function);
    }
  }

  // Code that one of our macros spells is ours.
  bool is_users(clang::SourceLocation place) {
    const clang::SourceManager& sources = compiler_.getSourceManager();
    const clang::SourceLocation spelled = sources.getSpellingLoc(place);
    if (spelled.isInvalid() || sources.isInSystemHeader(spelled)) return false;
    const auto [entry, added] = users_files_.try_emplace(sources.getFileID(spelled));
    if (added) entry->second = !sources.getFilename(spelled).empty() && is_users_file(sources.getFilename(spelled));
    return entry->second;
  }

  void refuse(clang::SourceLocation place, const llvm::Twine& what) {
    const clang::SourceManager& sources = compiler_.getSourceManager();
    const clang::SourceLocation shown = sources.getExpansionLoc(place);
    if (!is_users(place) || !told_.insert({sources.getFileID(shown), sources.getExpansionLineNumber(shown)}).second)
      return;
    warn_at(compiler_.getDiagnostics(), place, "the vendor's compiler does not take " + what + " in device code");
  }

  void enter(const clang::FunctionDecl& function) {
    const clang::FunctionDecl* definition = function.getDefinition();
    if (definition == nullptr || !entered_.insert(definition).second) return;
    active_.insert(definition);
    if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(definition)) {
      check_class(*constructor->getParent());
      for (const clang::CXXCtorInitializer* initialiser : constructor->inits()) visit(initialiser->getInit());
    }
    visit(definition->getBody());
    active_.erase(definition);
  }

  void check_class(const clang::CXXRecordDecl& record) {
    if (!record.isDynamicClass()) return;
    for (const clang::CXXBaseSpecifier& base : record.bases()) {
      if (base.isVirtual()) refuse(base.getBeginLoc(), "a virtual base class");
    }
    for (const clang::CXXMethodDecl* method : record.methods()) {
      if (method->isVirtualAsWritten()) refuse(method->getLocation(), "a virtual function");
    }
  }

  // The vendor's compiler takes what is constexpr, and has some mathematics of its own, outside std.
  void check_library_call(const clang::FunctionDecl& callee, const clang::Expr& use) {
    const clang::SourceManager& sources = compiler_.getSourceManager();
    const llvm::StringRef file = sources.getFilename(sources.getExpansionLoc(callee.getLocation()));
    if (is_our_header(file)) return;
    const std::string name = callee.getQualifiedNameAsString();
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&use);
    const auto* named =
        call != nullptr ? llvm::dyn_cast<clang::DeclRefExpr>(call->getCallee()->IgnoreImpCasts()) : nullptr;
    constexpr llvm::StringLiteral kOfTheHost[] = {"malloc", "calloc", "realloc", "free", "fopen", "fprintf"};
    const bool is_mathematics = file.ends_with("/cmath") || file.ends_with("/mathcalls.h");
    const bool in_std = llvm::StringRef(name).starts_with("std::") && !callee.isConstexpr() && !callee.isImplicit();
    const bool says_std = named != nullptr && named->hasQualifier() &&
                          named->getQualifier()->getKind() != clang::NestedNameSpecifier::Global;
    if (is_mathematics ? says_std : in_std || llvm::is_contained(kOfTheHost, name))
      refuse(use.getExprLoc(), "the standard library's '" + name + "'");
  }

  void check_call(const clang::FunctionDecl* callee, const clang::Expr& use) {
    if (callee == nullptr || callee->isTrivial()) return;
    if (!is_users(callee->getLocation())) {
      if (!is_marked(*callee, "ascemu.device")) check_library_call(*callee, use);
      return;
    }
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(callee);
    const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(callee);
    const bool needs_mark = !callee->isConstexpr() && callee->isUserProvided() && !callee->isImplicit() &&
                            (method == nullptr || !method->getParent()->isLambda()) &&
                            (constructor == nullptr || !constructor->isInheritingConstructor());
    if (needs_mark && !is_marked(*callee, "ascemu.device") && !is_marked(*callee, "ascemu.kernel")) {
      return refuse(use.getExprLoc(), "a call of '" + callee->getNameAsString() + "', which lacks __aicore__,");
    }
    if (active_.contains(callee->getDefinition()) && !callee->isConstexpr()) refuse(use.getExprLoc(), "recursion");
    enter(*callee);
  }

  void visit(const clang::Stmt* statement) {
    if (statement == nullptr ||
        llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr, clang::ConstantExpr>(statement)) {
      return;
    }
    if (const auto* choice = llvm::dyn_cast<clang::IfStmt>(statement); choice != nullptr && choice->isConstexpr())
      return visit(choice->getNondiscardedCase(compiler_.getASTContext()).value_or(nullptr));
    // Its body is entered when it is called.
    if (llvm::isa<clang::LambdaExpr>(statement)) return;
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(statement)) {
      check_call(call->getDirectCallee(), *call);
    } else if (const auto* construction = llvm::dyn_cast<clang::CXXConstructExpr>(statement)) {
      check_call(construction->getConstructor(), *construction);
    } else if (const auto* allocation = llvm::dyn_cast<clang::CXXNewExpr>(statement)) {
      if (allocation->getNumPlacementArgs() == 0) refuse(statement->getBeginLoc(), "'new'");
    } else if (llvm::isa<clang::CXXDeleteExpr>(statement)) {
      refuse(statement->getBeginLoc(), "'delete'");
    } else if (llvm::isa<clang::CXXTypeidExpr>(statement)) {
      refuse(statement->getBeginLoc(), "'typeid'");
    }
    for (const clang::Stmt* child : statement->children()) visit(child);
  }

  clang::CompilerInstance& compiler_;
  std::vector<const clang::FunctionDecl*> kernels_;
  llvm::DenseSet<const clang::FunctionDecl*> entered_;
  llvm::DenseSet<const clang::FunctionDecl*> active_;
  llvm::DenseMap<clang::FileID, bool> users_files_;
  llvm::DenseSet<std::pair<clang::FileID, unsigned>> told_;
};

// In the host pass: a launch that is left out because its #if tests a macro which only the device passes have.
class SkippedLaunches final : public clang::PPCallbacks {
 public:
  explicit SkippedLaunches(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void SourceRangeSkipped(clang::SourceRange range, clang::SourceLocation /*endif*/) override {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    if (sources.isInSystemHeader(range.getBegin())) return;
    const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    const llvm::StringRef text = sources.getBufferData(file);
    clang::Lexer lexer(sources.getLocForStartOfFile(file), preprocessor_.getLangOpts(), text.begin(),
                       text.begin() + begin, text.end());
    const unsigned end = sources.getFileOffset(range.getEnd());
    llvm::StringRef tested;
    bool in_condition = true;
    clang::Token token;
    lexer.LexFromRawLexer(token);
    while (!lexer.LexFromRawLexer(token) && sources.getFileOffset(token.getLocation()) < end) {
      in_condition = in_condition && !token.isAtStartOfLine();
      if (!in_condition && tested.empty()) return;
      if (!token.is(clang::tok::raw_identifier)) continue;
      const llvm::StringRef word = token.getRawIdentifier();
      if (in_condition) {
        if (tested.empty()) tested = find_through_macros(word, is_device_macro);
      } else if (!find_through_macros(word, is_launch).empty()) {
        return warn_at(preprocessor_.getDiagnostics(), token.getLocation(),
                       "this launch is compiled out: host code launches kernels, and " + tested +
                           " is defined only for device code");
      }
    }
  }

 private:
  static bool is_device_macro(llvm::StringRef name) {
    return name == "__NPU_ARCH__" || name == "__CCE_AICORE__" || name.starts_with("__DAV_");
  }
  // The driver has rewritten each <<<...>>> into a call of ::ascemu::shim::launch.
  static bool is_launch(llvm::StringRef name) { return name == "shim"; }

  llvm::StringRef find_through_macros(llvm::StringRef word, llvm::function_ref<bool(llvm::StringRef)> wanted) const {
    llvm::SetVector<const clang::IdentifierInfo*> names;
    names.insert(preprocessor_.getIdentifierInfo(word));
    for (size_t next = 0; next < names.size(); ++next) {
      const clang::MacroInfo* macro = preprocessor_.getMacroInfo(names[next]);
      if (macro == nullptr && wanted(names[next]->getName())) return names[next]->getName();
      if (macro == nullptr || preprocessor_.getSourceManager().isInSystemHeader(macro->getDefinitionLoc())) continue;
      for (const clang::Token& token : macro->tokens()) {
        if (token.is(clang::tok::identifier)) names.insert(token.getIdentifierInfo());
      }
    }
    return {};
  }

  clang::Preprocessor& preprocessor_;
};

class CheckDeviceLanguage final : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    if (!is_host_pass()) return std::make_unique<DeviceLanguage>(compiler);
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<SkippedLaunches>(compiler.getPreprocessor()));
    return std::make_unique<clang::ASTConsumer>();
  }
  bool ParseArgs(const clang::CompilerInstance& /*compiler*/, const std::vector<std::string>& /*words*/) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<CheckDeviceLanguage> kLanguageRegistration(
    "ascemu-language", "Warns of what the vendor's compiler refuses");

}  // namespace
}  // namespace ascemu::plugin
