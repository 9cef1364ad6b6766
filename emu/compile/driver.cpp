#include "emu/compile/driver.h"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "emu/base/file_kind.h"
#include "emu/compile/depfile.h"
#include "emu/compile/launch_stubs.h"
#include "emu/compile/toolchain.h"

namespace ascemu::compile {
namespace {

namespace fs = std::filesystem;

void write_depfile(const Invocation& invocation, const fs::path& object, Words dependencies) {
  const auto& [wanted, file, target] = invocation.depfile;
  if (!wanted) return;
  dependencies.push_back(toolchain().plugin);
  write_file(file.empty() ? fs::path(object).replace_extension(".d") : file,
             format_depfile(target.empty() ? escaped_for_make(object.native()) : target, dependencies));
}

void make_objects(const Invocation& invocation, std::ostream& warnings) {
  const auto sources = std::ranges::count_if(invocation.inputs, &Input::is_source);
  if (sources == 0) throw std::invalid_argument("no source file to compile; name an .asc file, or use -x asc");
  if (sources > 1 && !invocation.output.empty()) throw std::invalid_argument("-o takes one source file at a time");
  for (const Input& source : invocation.inputs) {
    if (!source.is_source()) continue;
    if (invocation.product == Product::Preprocessed) {
      const std::string text = preprocess_file(invocation, source);
      write_file(invocation.output.empty() ? "/dev/stdout" : invocation.output, text);
      continue;
    }
    if (invocation.product == Product::LaunchStubs) return write_launch_stubs(invocation, source);
    const CompiledFile file = compile_file(invocation, source);
    warnings << file.warnings;
    if (invocation.product == Product::Nothing) continue;
    const fs::path object = invocation.output.empty() ? fs::path(source.word).stem() += ".o" : invocation.output;
    write_file(object, file.object);
    write_depfile(invocation, object, file.dependencies);
  }
}

struct LinkInputs {
  Words words;
  // Stands for the words and for the contents of the objects among them.
  Words identity;
};

LinkInputs compile_sources(const Invocation& invocation, const TemporaryFolder& scratch, std::ostream& warnings) {
  LinkInputs inputs;
  for (const Input& input : invocation.inputs) {
    if (!input.is_source()) {
      inputs.words.push_back(input.word);
      inputs.identity.push_back(input.word);
      continue;
    }
    const CompiledFile file = compile_file(invocation, input);
    warnings << file.warnings;
    inputs.words.push_back(scratch / fmt::format("{}-{}.o", inputs.words.size(), fs::path(input.word).stem().string()));
    inputs.identity.push_back(digest({file.object}));
    write_file(inputs.words.back(), file.object);
  }
  return inputs;
}

Words link_command(const Invocation& invocation, const Words& inputs) {
  const Toolchain& tools = toolchain();
  Words command = {tools.clang, "-fuse-ld=lld", "-Wno-unused-command-line-argument", "-pthread"};
  append(command, invocation.flags);
#ifdef ASCEMU_SANITIZE
  command.emplace_back("-fsanitize=" ASCEMU_SANITIZE);
#endif
  command.emplace_back(invocation.product == Product::SharedLibrary ? "-shared" : "-pie");
  // Our library comes before any of a real toolkit, and our stand-ins for the vendor's after the user's own folders.
  const fs::path folder = tools.library.parent_path();
  command.push_back(tools.library);
  append(command, inputs);
  append(command, {tools.builtins, "-L", folder / "ascemu", "-Xlinker", "-rpath=" + folder.string()});
  return command;
}

std::string link(const Invocation& invocation, const Words& inputs, const fs::path& output) {
  Words command = link_command(invocation, inputs);
  append(command, {"-o", output});
  return run_tool(command);
}

std::string archive(Words inputs, const fs::path& output) {
  std::erase_if(inputs, [](const std::string& word) { return word.starts_with('-'); });
  fs::remove(output);
  Words command = {"ar", "qcs", fs::absolute(output)};
  append(command, inputs);
  return run_tool(command);
}

void check_files(const Invocation& invocation) {
  if (invocation.inputs.empty()) throw std::invalid_argument("no input files");
  for (const Input& input : invocation.inputs) {
    std::error_code missing;
    if (fs::equivalent(input.word, invocation.output, missing)) {
      throw std::invalid_argument(fmt::format("the output would overwrite {}", input.word));
    }
  }
  const FileKind kind = invocation.product == Product::Preprocessed  ? FileKind::Preprocessed
                        : invocation.product == Product::LaunchStubs ? FileKind::LaunchStubs
                                                                     : FileKind::Binary;
  check_replaceable("-o", invocation.output, kind);
  check_replaceable("-MF", invocation.depfile.file, FileKind::Depfile);
}

// A kernel binary is a shared library. Both halves of a mixed kernel bring the same host code.
Invocation as_kernel_binary(Invocation invocation) {
  append(invocation.host_flags, {"-D", "ASCEMU_KERNEL"});
  // Where a command compiles one half of a mixed kernel, the vendor's compiler puts no entry code around it.
  if (invocation.only_core) append(invocation.device_flags, {"-D", "ASCEMU_BARE_ENTRY"});
  if (invocation.product == Product::Executable) {
    invocation.product = Product::SharedLibrary;
    invocation.inputs.push_back({"-Wl,--allow-multiple-definition,-Bsymbolic"});
  }
  invocation.device_only = false;
  return invocation;
}

}  // namespace

void build(const Invocation& invocation, std::ostream& warnings) {
  if (invocation.device_only) return build(as_kernel_binary(invocation), warnings);
  check_files(invocation);
  const Product product = invocation.product;
  if (product != Product::Executable && product != Product::SharedLibrary && product != Product::StaticLibrary) {
    return make_objects(invocation, warnings);
  }
  const TemporaryFolder scratch;
  const Words inputs = compile_sources(invocation, scratch, warnings).words;
  const fs::path output = invocation.output.empty() ? "a.out" : invocation.output;
  warnings << (product == Product::StaticLibrary ? archive(inputs, output) : link(invocation, inputs, output));
}

fs::path build_to_run(const Invocation& invocation, const TemporaryFolder& scratch, std::ostream& warnings) {
  check_files(invocation);
  if (invocation.product != Product::Executable || !invocation.output.empty()) {
    throw std::invalid_argument("only `ascemu cc` takes -o, -c and other flags that choose what to make");
  }
  const LinkInputs inputs = compile_sources(invocation, scratch, warnings);
  const std::string key = digest({digest(link_command(invocation, inputs.identity)), stamp_of(toolchain().library)});
  // The key cannot tell when the user's own objects or libraries change.
  const bool cacheable = std::ranges::all_of(invocation.inputs, &Input::is_source);
  if (const auto cached = cacheable ? find_file(key) : std::nullopt) return *cached;
  fs::path executable = scratch / "program";
  warnings << link(invocation, inputs.words, executable);
  if (cacheable) keep_file(key, executable);
  return executable;
}

}  // namespace ascemu::compile
