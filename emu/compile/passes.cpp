#include "emu/compile/passes.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <utility>

#include "emu/base/files.h"
#include "emu/base/process.h"
#include "emu/compile/depfile.h"
#include "emu/compile/editor_database.h"
#include "emu/compile/plugin/summary.h"
#include "emu/compile/precompiled.h"
#include "emu/compile/source_set.h"
#include "emu/compile/toolchain.h"

namespace ascemu::compile {
namespace {

struct Pass {
  const char* name;
  // Null on the host.
  const char* core_macro;
};

constexpr Pass kHostPass{"host", nullptr};
constexpr Pass kCubePass{"aic", "-D__DAV_CUBE__"};
constexpr Pass kVectorPass{"aiv", "-D__DAV_VEC__"};
constexpr Pass kUnifiedPass{"aic", "-D__DAV_M200__"};

void add_once(Words& words, const std::string& word) {
  if (std::find(words.begin(), words.end(), word) == words.end()) words.push_back(word);
}

std::string failure_text(const std::string& tool, const std::string& errors, Exit exit) {
  return errors.empty() ? fmt::format("{} ended with status {}\n", tool, exit.status) : errors;
}

// One source file on its way to an object file.
class FileBuild {
 public:
  FileBuild(const Invocation& invocation, const Input& source)
      : invocation_(invocation), source_(source), files_(invocation, source.word) {
    const bool is_cxx = source.language == Language::Cxx || source.language == Language::NamedCxx;
    if ((is_cxx && files_.mentions_any({"__global__", "<<<", "ICPU_RUN_KF"})) ||
        (source.language == Language::Cxx && files_.mentions_any({"__aicore__", "[aicore]"}))) {
      source_.language = Language::Asc;
    }
    // The operators of a repository share host code, which is thus compiled once for all of them and for every chip.
    const bool is_shared = source.language == Language::HostCxx;
    flags_ = is_shared ? files_.flags_that_matter() : invocation.flags;
    Words parts = common_flags();
    std::erase(parts, "-fcolor-diagnostics");
    append(parts, {source.word, files_.fingerprint(), stamp_of(toolchain().clang)});
    if (!is_shared) {
      append(parts, {toolchain().stamp, std::filesystem::current_path(), invocation.target().name,
                     invocation.separate ? "separate" : "whole", invocation.variables ? "variables" : "",
                     invocation.overlay, isatty(STDERR_FILENO) != 0 ? "colour" : "plain"});
    }
    append(parts, {digest(invocation.host_flags), digest(invocation.device_flags),
                   fmt::format("{} {}", invocation.only_core ? name_of(*invocation.only_core) : "",
                               int{invocation.kernel_type.value_or(KERNEL_TYPE_MAX)})});
    for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
      const char* value = std::getenv(variable);
      parts.emplace_back(value != nullptr ? value : "");
    }
    key_ = digest(parts);
    if (!invocation.editor_database.empty())
      record_for_editors(invocation.editor_database, source.word, editor_command());
  }

  const std::string& key() const { return key_; }

  CompiledFile compile() {
    for (;;) {
      const TemporaryFolder scratch;
      try {
        return run_passes(scratch);
      } catch (const BuildError& error) {
        if (is_asc() && files_.defer_missing_members(error.what(), dependencies(scratch))) continue;
        // A header that a macro names may hold a launch, and the source may clash with headers that are read early.
        if (!files_.add_headers(dependencies(scratch)) && std::exchange(precompiled_files_, {}).empty()) throw;
        may_precompile_ = false;
      }
    }
  }

  std::string preprocess() {
    const TemporaryFolder scratch;
    Words command = common_flags();
    append(command, files_.write_rewritten(scratch.path()));
    append(command, {"-E", source_.word, "-o", scratch / "text"});
    run_tool(command);
    return read_file(scratch / "text");
  }

  // Device code is read as its first device pass reads it.
  Words editor_command() const {
    Words words = common_flags();
    std::erase(words, "-fcolor-diagnostics");
    if (is_asc()) {
      append(words, {"-x", "cuda", "--cuda-host-only", "-nocudainc", "-nocudalib", "--no-cuda-version-check",
                     "--cuda-path=/nonexistent", "-Xclang", "-fcuda-allow-variadic-functions",
                     fmt::format("-D__NPU_ARCH__={}", invocation_.target().npu_arch), likely_passes()[1]->core_macro});
      // Clang's own headers, without those that wrap the standard library for CUDA.
      const std::filesystem::path builtins = toolchain().builtins;
      append(words, {"-nobuiltininc", "-idirafter", builtins.parent_path() / "../../include"});
      std::ranges::replace(words, "ascemu_keywords.h", "isa/kernel/editor.h");
    }
    append(words, {"-c", source_.word});
    return words;
  }

 private:
  bool is_asc() const { return source_.language == Language::Asc; }

  // The user's flags override those before them.
  Words common_flags() const {
    const std::filesystem::path& headers = toolchain().headers;
    const bool is_c = source_.language == Language::C;
    Words words = {toolchain().clang, "-x", is_c ? "c" : "c++", "-O2", "-Wno-unused-command-line-argument"};
    if (!is_c) words.emplace_back("-std=gnu++17");
    if (isatty(STDERR_FILENO) != 0) words.emplace_back("-fcolor-diagnostics");
    if (is_asc()) {
      append(words, {"-D__ASCEMU__", fmt::format("-DASCEMU_ARCH={}", invocation_.target().npu_arch),
                     fmt::format("-DASCEMU_AUTO_SYNC={:d}", invocation_.auto_sync), "-include", "ascemu_keywords.h",
                     "-Wno-c++11-narrowing", "-Wno-null-dereference", "-ffp-contract=off", "-fexcess-precision=16"});
    }
    // The vendor's compilers are older, and allow these.
    if (!is_c) append(words, {"-Wno-missing-template-arg-list-after-template-kw", "-Wno-enum-constexpr-conversion"});
    append(words, flags_);
    // A finding's lines and function names come from these.
    if (!wants_full_debug_information()) append(words, {"-gline-tables-only", "-fdebug-info-for-profiling"});
    // At -O0, LLVM 19's fast selector loses a bfloat16_t that one call returns and the next takes.
    append(words, {"-mllvm", "-fast-isel=false"});
    append(words, {"-fno-omit-frame-pointer", "-fno-optimize-sibling-calls", "-fPIC", "-fno-semantic-interposition",
                   "-isystem", headers / "isa/include", "-isystem", headers / "generated", "-isystem", headers});
    // A float that an integer cannot hold saturates. As an undefined value it would spread through its instruction.
    if (is_asc()) append(words, {"-fno-strict-aliasing", "-fno-strict-float-cast-overflow"});
    return words;
  }

  bool wants_full_debug_information() const {
    const Words& flags = invocation_.flags;
    const auto last =
        std::find_if(flags.rbegin(), flags.rend(), [](const auto& flag) { return flag.starts_with("-g"); });
    return last != flags.rend() && *last != "-g0";
  }

  Words pass_flags(const Pass& pass, const std::string& stem) const {
    const uint32_t arch = invocation_.target().npu_arch;
    Words words = {"-fplugin=" + toolchain().plugin.string(), "-fpass-plugin=" + toolchain().plugin.string()};
    for (const std::string& option : {fmt::format("pass={}", pass.name), "unit=" + key_, fmt::format("arch={}", arch),
                                      "summary=" + stem + ".summary"}) {
      append(words, {"-mllvm", "-ascemu-" + option});
    }
    if (invocation_.kernel_type)
      append(words, {"-mllvm", fmt::format("-ascemu-type={}", int{*invocation_.kernel_type})});
    append(words, pass.core_macro == nullptr ? invocation_.host_flags : invocation_.device_flags);
    if (pass.core_macro == nullptr) {
      // What only device code uses looks unused here.
      append(words, {"-fno-discard-value-names", "-Wno-unused"});
      // Loads that are merged across branches lose their lines, and a finding may stand at one.
      append(words, {"-mllvm", "-simplifycfg-sink-common=false", "-mllvm", "-enable-tail-merge=false"});
      return words;
    }
    // Offset 0 is a valid address, and a loop may wait for ever. Device code only issues instructions, so the slow
    // loop optimisations gain nothing.
    append(words, {fmt::format("-D__NPU_ARCH__={}", arch), pass.core_macro, "-fno-delete-null-pointer-checks",
                   "-fno-finite-loops", "-fno-strict-return", "-fstack-clash-protection", "-fno-threadsafe-statics",
                   "-U_FORTIFY_SOURCE", "-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops"});
    if (invocation_.variables) {
      append(words, {"-g", "-fstandalone-debug", "-Xclang", "-fexperimental-assignment-tracking=disabled", "-mllvm",
                     "-ascemu-variables"});
    }
    return words;
  }

  // A guess, which saves waiting for the host pass. `run_passes` checks it.
  std::vector<const Pass*> likely_passes() const {
    if (!is_asc()) return {&kHostPass};
    if (invocation_.target().unified()) return {&kHostPass, &kUnifiedPass};
    if (invocation_.only_core) return {&kHostPass, invocation_.only_core == CoreKind::AIC ? &kCubePass : &kVectorPass};
    const bool cube = files_.mentions_any({"__cube__", "KERNEL_TYPE_AIC_ONLY", "KERNEL_TYPE_MIX_AIC_1_0"});
    const bool vector = files_.mentions_any({"__vector__", "KERNEL_TYPE_AIV_ONLY", "KERNEL_TYPE_MIX_AIV_1_0"});
    if (invocation_.separate || cube == vector || files_.mentions_any({"__mix__"})) {
      return {&kHostPass, &kVectorPass, &kCubePass};
    }
    return {&kHostPass, cube ? &kCubePass : &kVectorPass};
  }

  // What nearly every file of this kind begins by including; or null.
  const char* common_header() const {
    if (source_.language == Language::HostCxx) {
      return files_.includes("nlohmann/json.hpp") ? "isa/host/op_host_json.h" : "isa/host/op_host.h";
    }
    constexpr const char* kNamesOfTheApi[] = {"kernel_operator.h", "kernel_operator_intf.h", "kernel_basic_intf.h",
                                              "kernel_cube_intf.h", "kernel_vec_intf.h"};
    const bool uses_api = !invocation_.keeps_launches ||
                          std::ranges::any_of(kNamesOfTheApi, [this](auto name) { return files_.includes(name); });
    return !is_asc() ? nullptr : uses_api ? "isa/include/kernel_operator.h" : "isa/kernel/intrinsics.h";
  }

  void use_precompiled_header(Words& command) {
    const char* header = common_header();
    if (header == nullptr || !may_precompile_) return;
    const auto read_ahead = [&](bool with_host_headers) {
      return precompile(toolchain().headers / header, with_host_headers, command, files_.macros_set());
    };
    // Every pass reads the host code of a whole program.
    const bool is_program =
        is_asc() && invocation_.keeps_launches && (files_.includes("iostream") || files_.includes("acl/acl.h"));
    PrecompiledHeader precompiled = read_ahead(is_program);
    if (is_program && precompiled.flags.empty()) precompiled = read_ahead(false);
    append(command, precompiled.flags);
    precompiled_files_.insert(precompiled.dependencies.begin(), precompiled.dependencies.end());
  }

  void run_together(const std::vector<const Pass*>& passes, const Words& flags, const TemporaryFolder& scratch) {
    std::list<Child> children;
    for (const Pass* pass : passes) {
      const std::string stem = scratch / pass->name;
      Words command = flags;
      if (is_asc()) append(command, pass_flags(*pass, stem));
      use_precompiled_header(command);
      append(command, {"-MD", "-MT", "object", "-MF", stem + ".d", "-c", source_.word, "-o", stem + ".o"});
      children.emplace_back(Command{.words = command, .errors = stem + ".errors"});
    }
    auto child = children.begin();
    for (const Pass* pass : passes) {
      const Exit exit = child++->wait();
      if (exit.status == 0) continue;
      throw BuildError(failure_text(toolchain().clang, read_file((scratch / pass->name) += ".errors"), exit));
    }
  }

  CompiledFile run_passes(const TemporaryFolder& scratch) {
    const auto result_of = [&scratch](const Pass* pass, const char* ending) {
      return (scratch / pass->name) += ending;
    };
    Words flags = common_flags();
    if (!invocation_.overlay.empty()) {
      write_file(scratch / "overlay", invocation_.overlay);
      append(flags, {"-ivfsoverlay", scratch / "overlay"});
    }
    if (is_asc()) append(flags, files_.write_rewritten(scratch.path()));
    std::vector<const Pass*> passes = likely_passes();
    run_together(passes, flags, scratch);
    const auto summary_of = [&](const Pass* pass) { return read_file(result_of(pass, ".summary")); };
    if (is_asc() && summary_of(&kHostPass).find(plugin::kNeedsDebugInformation) != std::string::npos) {
      Words with_types = flags;
      with_types.emplace_back("-g");
      run_together({&kHostPass}, with_types, scratch);
    }
    if (passes.size() == 2 && passes[1] != &kUnifiedPass && !invocation_.only_core &&
        (summary_of(&kHostPass).empty() || summary_of(&kHostPass) != summary_of(passes[1]))) {
      passes.push_back(passes[1] == &kCubePass ? &kVectorPass : &kCubePass);
      run_together({passes.back()}, flags, scratch);
    }

    // The host's object goes first, so that its variables are the ones that count.
    Words merge = {"ld.lld", "--relocatable", "-o", scratch / "merged.o"};
    Words warnings;
    CompiledFile file{.dependencies = dependencies(scratch)};
    for (const Pass* pass : passes) {
      merge.push_back(result_of(pass, ".o"));
      add_once(warnings, read_file(result_of(pass, ".errors")));
    }
    for (const std::string& text : warnings) file.warnings += text;
    if (is_asc()) file.warnings += run_tool(merge);
    file.object = read_file(is_asc() ? scratch / "merged.o" : result_of(&kHostPass, ".o"));
    return file;
  }

  Words dependencies(const TemporaryFolder& scratch) const {
    Words all = {source_.word};
    for (const Pass& pass : {kHostPass, kVectorPass, kCubePass}) {
      const std::filesystem::path depfile = (scratch / pass.name) += ".d";
      if (!std::filesystem::exists(depfile)) continue;
      for (const std::string& dependency : parse_depfile(read_file(depfile))) add_once(all, dependency);
    }
    for (const std::string& dependency : precompiled_files_) add_once(all, dependency);
    return all;
  }

  const Invocation& invocation_;
  Input source_;
  SourceSet files_;
  Words flags_;
  std::string key_;
  bool may_precompile_ = true;
  std::set<std::string> precompiled_files_;
};

}  // namespace

CompiledFile compile_file(const Invocation& invocation, const Input& source) {
  const auto started = std::filesystem::file_time_type::clock::now();
  FileBuild build(invocation, source);
  if (std::optional<CompiledFile> cached = find_compiled(build.key())) return std::move(*cached);
  const EntryLock lock(build.key());
  if (std::optional<CompiledFile> cached = find_compiled(build.key())) return std::move(*cached);
  CompiledFile file = build.compile();
  keep_compiled(build.key(), file, started);
  return file;
}

std::string preprocess_file(const Invocation& invocation, const Input& source) {
  return FileBuild(invocation, source).preprocess();
}

std::string run_tool(const Words& command) {
  const TemporaryFolder scratch;
  const Exit exit = Child({.words = command, .errors = scratch / "errors"}).wait();
  std::string errors = read_file(scratch / "errors");
  if (exit.status != 0) throw BuildError(failure_text(command[0], errors, exit));
  return errors;
}

}  // namespace ascemu::compile
