#include "tests/api_names/declarations.h"

#include <clang-c/Index.h>

#include <algorithm>
#include <cctype>
#include <memory>
#include <regex>
#include <stdexcept>
#include <vector>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

std::string text_of(CXString string) {
  const char* characters = clang_getCString(string);
  std::string text = characters != nullptr ? characters : "";
  clang_disposeString(string);
  return text;
}

std::string spelling(CXCursor cursor) { return text_of(clang_getCursorSpelling(cursor)); }

std::vector<CXCursor> children(CXCursor parent) {
  std::vector<CXCursor> found;
  const auto collect = [](CXCursor child, CXCursor, CXClientData to) {
    static_cast<std::vector<CXCursor>*>(to)->push_back(child);
    return CXChildVisit_Continue;
  };
  clang_visitChildren(parent, collect, &found);
  return found;
}

// Empty outside the API's folders.
std::string family_of(CXCursor cursor) {
  CXFile file = nullptr;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, nullptr);
  const std::string path = text_of(clang_getFileName(file)), root = source_folder() / "isa/";
  if (!path.starts_with(root)) return "";
  const std::filesystem::path inside = path.substr(root.size());
  const std::string top = *inside.begin(), next = *std::next(inside.begin());
  if (top == "host" || top == "include") return "host";
  if (top == "op") return "op";
  if (top == "library") return next == "matmul" ? next : next == "api" ? top : "";
  if (top != "kernel") return "";
  return inside.parent_path() == top || next == "memory" || next == "sync" || next == "system" ? "resources" : next;
}

// It is marked unavailable, or its body begins with an assertion that no device pass meets.
bool is_refused(CXCursor function) {
  static const std::regex refusal(R"(^static_assert\((ascemu::shim::)?kHostOnly<[^|]*>, ")");
  if (clang_getCursorAvailability(function) == CXAvailability_NotAvailable) return true;
  CXCursor first = function;
  for (const CXCursorKind kind : {CXCursor_CompoundStmt, CXCursor_DeclStmt, CXCursor_StaticAssert}) {
    const std::vector<CXCursor> inside = children(first);
    if (inside.empty()) return false;
    first = kind == CXCursor_CompoundStmt ? inside.back() : inside.front();
    if (first.kind != kind) return false;
  }
  return std::regex_search(text_of(clang_getCursorPrettyPrinted(first, nullptr)), refusal);
}

bool is_class(CXCursor cursor) {
  return cursor.kind == CXCursor_ClassDecl || cursor.kind == CXCursor_StructDecl ||
         cursor.kind == CXCursor_ClassTemplate;
}

bool is_function(CXCursor cursor) {
  if (cursor.kind == CXCursor_FunctionTemplate) return clang_getTemplateCursorKind(cursor) != CXCursor_Constructor;
  return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod;
}

class Reader {
 public:
  Reader(ApiNames& names, Arch arch) : names_(names), arch_(arch) {}

  void read_scope(CXCursor scope, const std::string& prefix) {
    for (const CXCursor cursor : children(scope)) {
      const std::string family = family_of(cursor), name = spelling(cursor);
      if (family.empty() || name.starts_with("ascemu") || name.starts_with("ASCEMU") || name[0] == '_' ||
          name == "Impl")
        continue;
      if (cursor.kind == CXCursor_Namespace) {
        if (name != "std") read_scope(cursor, name == "AscendC" ? prefix : prefix + name + "::");
      } else if (cursor.kind == CXCursor_LinkageSpec) {
        read_scope(cursor, prefix);
      } else if (is_class(cursor)) {
        read_members(cursor, prefix + name + "::", family);
      } else if (is_call(cursor, name)) {
        add(cursor, prefix + name, family);
      }
    }
  }

 private:
  static bool is_call(CXCursor cursor, const std::string& name) {
    if (is_function(cursor)) return !is_class(clang_getCursorSemanticParent(cursor)) && !name.starts_with("operator");
    if (cursor.kind == CXCursor_MacroDefinition) return clang_Cursor_isMacroFunctionLike(cursor) != 0;
    // Many intrinsics are objects that can be called.
    const CXCursor type = clang_getTypeDeclaration(clang_getCursorType(cursor));
    const bool is_ours = text_of(clang_getTypeSpelling(clang_getCursorType(type))).starts_with("ascemu::");
    return cursor.kind == CXCursor_VarDecl && is_class(type) && is_ours && std::islower(name[0]) != 0;
  }

  void read_members(CXCursor type, const std::string& prefix, const std::string& family) {
    for (const CXCursor member : children(type)) {
      if (clang_getCXXAccessSpecifier(member) != CX_CXXPublic) continue;
      const std::string name = spelling(member);
      if (member.kind == CXCursor_CXXBaseSpecifier) {
        read_base(member, prefix, family);
      } else if (is_function(member) && name != "operator=" &&
                 (std::isupper(name[0]) != 0 || name.starts_with("operator"))) {
        // The members that begin in lower case are our own.
        add(member, prefix + name, family);
      }
    }
  }

  // A base that users cannot name lends its members.
  void read_base(CXCursor specifier, const std::string& prefix, const std::string& family) {
    const std::vector<CXCursor> parts = children(specifier);
    if (parts.empty() || spelling(parts.front()) != "ascemu") return;
    const auto named = std::ranges::find_if(parts, [](CXCursor part) { return part.kind != CXCursor_NamespaceRef; });
    if (named != parts.end())
      read_members(clang_getCursorDefinition(clang_getCursorReferenced(*named)), prefix, family);
  }

  void add(CXCursor cursor, const std::string& name, const std::string& family) {
    ApiName& entry = names_.try_emplace(name, family).first->second;
    // A name with forms in both the basic and the high-level API is listed with the first.
    if (entry.family == "library") entry.family = family;
    if (!is_refused(cursor)) entry.chips = entry.chips | arch_;
  }

  ApiNames& names_;
  Arch arch_;
};

void read_pass(CXIndex index, const Generation& generation, ApiNames& names) {
  const std::string source = R"(#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "tiling/tiling_api.h")";
  const std::string number = std::to_string(generation.npu_arch), root = source_folder();
  const std::string flags[] = {"-std=gnu++17",
                               "-D__ASCEMU__",
                               "-D__NPU_DEVICE__",
                               "-D__NPU_ARCH__=" + number,
                               generation.arch == Arch::Dav2002 ? "-D__DAV_M200__" : "-D__DAV_VEC__",
                               "-I" + root,
                               "-I" + root + "/isa/include",
                               "-I" + (build_folder() / "include/ascemu/generated").string(),
                               "-resource-dir",
                               ASCEMU_CLANG_RESOURCES,
                               "-Wno-c++11-narrowing"};
  std::vector<const char*> arguments;
  for (const std::string& flag : flags) arguments.push_back(flag.c_str());
  CXUnsavedFile file{"api.cpp", source.c_str(), source.size()};
  const std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> unit(
      clang_parseTranslationUnit(index, file.Filename, arguments.data(), static_cast<int>(arguments.size()), &file, 1,
                                 CXTranslationUnit_DetailedPreprocessingRecord),
      clang_disposeTranslationUnit);
  if (unit == nullptr) throw std::runtime_error("libclang did not parse the headers");
  for (unsigned i = 0; i < clang_getNumDiagnostics(unit.get()); ++i) {
    CXDiagnostic diagnostic = clang_getDiagnostic(unit.get(), i);
    if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error) continue;
    throw std::runtime_error(text_of(clang_formatDiagnostic(diagnostic, clang_defaultDiagnosticDisplayOptions())));
  }
  Reader(names, generation.arch).read_scope(clang_getTranslationUnitCursor(unit.get()), "");
}

}  // namespace

ApiNames read_api_names() {
  const std::unique_ptr<void, decltype(&clang_disposeIndex)> index(clang_createIndex(0, 0), clang_disposeIndex);
  ApiNames names;
  for (const Generation* generation : kGenerations) read_pass(index.get(), *generation, names);
  return names;
}

}  // namespace ascemu::test
