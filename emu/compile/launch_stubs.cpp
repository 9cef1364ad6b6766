#include "emu/compile/launch_stubs.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "emu/base/files.h"
#include "emu/compile/passes.h"
#include "emu/compile/source_text.h"
#include "emu/compile/toolchain.h"

namespace ascemu::compile {
namespace {

// Callers pass any pointer as void*, and a struct by its address.
struct StubParameter {
  explicit StubParameter(std::string declaration) {
    const bool is_pointer = declaration.find('*') != std::string::npos;
    declaration.resize(std::min(declaration.size(), declaration.find('=')));
    std::ranges::replace_if(declaration, [](char c) { return c == '*' || c == '&'; }, ' ');
    std::istringstream text(declaration);
    Words words(std::istream_iterator<std::string>(text), {});
    std::erase(words, "const");
    name = words.back();
    if (words.size() > 1) words.pop_back();
    is_struct = !is_pointer && !is_number_type(words.back());
    type = is_pointer || is_struct ? "const void*" : fmt::to_string(fmt::join(words, " "));
    if (is_pointer) type = "void*";
  }

  static bool is_number_type(const std::string& word) {
    constexpr std::string_view kNames[] = {"bool", "char",  "short",  "int",    "long",      "unsigned",
                                           "half", "float", "double", "size_t", "bfloat16_t"};
    const std::string_view name = std::string_view(word).substr(word.rfind(':') + 1);
    return std::ranges::count(kNames, name) != 0 ||
           ((name.starts_with("int") || name.starts_with("uint")) && name.ends_with("_t"));
  }

  std::string name;
  std::string type;
  bool is_struct = false;
};

constexpr const char* kStubHeader = R"(#pragma once

#include "acl/acl.h"

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#endif

{};
)";

std::string stub_for(const KernelText& kernel, const std::filesystem::path& folder) {
  std::string signature =
      fmt::format("extern \"C\" uint32_t aclrtlaunch_{}(uint32_t blocks, void* stream", kernel.name);
  Words arguments;
  for (const std::string& declaration : kernel.parameters) {
    const StubParameter parameter(declaration);
    const std::string name = fmt::format("argument{}", arguments.size());
    signature += fmt::format(", {} {}", parameter.type, name);
    arguments.push_back(parameter.is_struct         ? fmt::format("::ascemu::shim::Pointee{{{}}}", name)
                        : parameter.type == "void*" ? fmt::format("::ascemu::shim::AnyPointer{{{}}}", name)
                                                    : name);
  }
  signature += ')';
  write_file(folder / fmt::format("aclrtlaunch_{}.h", kernel.name), fmt::format(fmt::runtime(kStubHeader), signature));
  return fmt::format("\n{} {{\n  {}<<<blocks, 0, stream>>>({});\n  return 0;\n}}\n", signature, kernel.name,
                     fmt::join(arguments, ", "));
}

// With HAVE_WORKSPACE, the last parameter is the workspace; with HAVE_TILING too, the one before it.
std::string workspace_marks_for(const KernelText& kernel) {
  const auto mark = [&kernel](size_t from_end) -> std::string {
    if (kernel.parameters.size() < from_end) return "";
    return fmt::format("ASCEMU_MARK_WORKSPACE({}, {})\n", kernel.name,
                       StubParameter(kernel.parameters.end()[-from_end]).name);
  };
  return fmt::format("#if defined(HAVE_WORKSPACE) && defined(HAVE_TILING)\n{}#elif defined(HAVE_WORKSPACE)\n{}#endif\n",
                     mark(2), mark(1));
}

// Macros may define kernels, so they are sought after preprocessing.
std::vector<KernelText> kernels_in(const Invocation& invocation, const Input& source) {
  std::string text = preprocess_file(invocation, {source.word, Language::Asc});
  constexpr std::string_view kMark = "__attribute__((annotate(\"ascemu.kernel\"";
  constexpr std::string_view kMarkEnd = ")))";
  for (size_t at = 0; (at = text.find(kMark, at)) != std::string::npos;) {
    text.replace(at, text.find(kMarkEnd, at) + kMarkEnd.size() - at, "__global__");
  }
  return SourceText(text).kernels();
}

constexpr const char* kSeeDeviceMacros = R"(#ifndef __NPU_ARCH__
#define __NPU_ARCH__ ASCEMU_ARCH
#include "isa/kernel/pass_macros.h"
#endif
)";

}  // namespace

void write_launch_stubs(const Invocation& invocation, const Input& source) {
  if (invocation.output.empty()) throw std::invalid_argument("--launch-stubs needs -o FILE.asc");
  Invocation as_device = invocation;
  append(as_device.flags, {"-D", "ASCEMU_KERNEL"});
  const std::vector<KernelText> on_host = kernels_in(invocation, source), on_device = kernels_in(as_device, source);
  const bool some_are_hidden = on_device.size() > on_host.size();

  std::string stubs =
      fmt::format("{}#include \"{}\"\n#include \"isa/op/launch_stub.h\"\n", some_are_hidden ? kSeeDeviceMacros : "",
                  std::filesystem::absolute(source.word).string());
  for (const KernelText& kernel : some_are_hidden ? on_device : on_host) {
    // Others can only be launched with <<<>>>.
    if (kernel.is_global && !kernel.is_template) stubs += stub_for(kernel, invocation.output.parent_path());
    stubs += workspace_marks_for(kernel);
  }
  write_file(invocation.output, stubs);
}

}  // namespace ascemu::compile
