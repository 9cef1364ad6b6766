#include "emu/op/host_build.h"

#include <atomic>
#include <cstring>
#include <future>
#include <iostream>
#include <set>
#include <thread>

#include "emu/compile/driver.h"
#include "emu/compile/source_set.h"
#include "emu/compile/toolchain.h"
#include "emu/op/host_sources.h"
#include "isa/host/registered.h"

namespace ascemu::op {
namespace {

// `ascemu test` may run a build on every core.
constexpr size_t kMostCompilers = 4;

// The templates of opbase declare a `half` of their own, and code that uses them names it plainly. The text of a file
// and of its header mostly shows that, which saves a compile.
compile::CompiledFile compile_host_file(compile::Invocation invocation, const std::filesystem::path& source) {
  std::string text = read_file(source);
  if (const auto header = std::filesystem::path(source).replace_extension(".h"); is_regular_file(header)) {
    text += read_file(header);
  }
  const auto has = [&text](const char* part) { return text.find(part) != text.npos; };
  if (!has("using namespace Ops::Base") || (!has("atvoss/") && !has("dag.h"))) {
    try {
      return compile::compile_file(invocation, {source, compile::Language::HostCxx});
    } catch (const compile::BuildError& error) {
      if (std::strstr(error.what(), "reference to 'half' is ambiguous") == nullptr) throw;
    }
  }
  invocation.flags.emplace_back("-DASCEMU_HOST_HAS_OWN_HALF");
  return compile::compile_file(invocation, {source, compile::Language::HostCxx});
}

class HostBuild {
 public:
  using Files = std::vector<std::filesystem::path>;

  HostBuild(const Request& request, const Project& project)
      : project_(project), invocation_(host_invocation(request, project)), scratch_(request.scratch) {}

  std::filesystem::path make(Files sources) {
    const auto started = std::filesystem::file_time_type::clock::now();
    for (std::filesystem::path& source : sources) source = std::filesystem::absolute(source).lexically_normal();
    std::ranges::copy(project_.host_sources(), std::back_inserter(sources));
    if (const auto failures = add(sources); !failures.empty()) throw compile::BuildError(failures[0]);
    for (const std::string& failure : add(project_.doubtful_sources())) {
      fmt::print(stderr, "ascemu: warning: a file that the project's build does not name is left out: {}\n",
                 split(failure, "\n")[0]);
    }
    if (const auto failures = add(registrations_elsewhere()); !failures.empty()) throw compile::BuildError(failures[0]);
    always_linked_ = objects_.size();

    compile::Words identity = invocation_.flags;
    for (const compile::CompiledFile& file : objects_) identity.push_back(compile::digest({file.object}));
    identity.push_back(compile::stamp_of(compile::toolchain().library));
    const std::string key = compile::digest(identity);
    // The key cannot tell when the user's own objects or libraries change.
    const bool is_cacheable = invocation_.inputs.empty();
    std::filesystem::path library = scratch_ / "host.so";
    if (const auto cached = is_cacheable ? compile::find_compiled(key) : std::nullopt) {
      write_file(library, cached->object);
      return library;
    }
    link_with_what_it_lacks(library);
    const std::set<std::string> read = files_read();
    if (is_cacheable) compile::keep_compiled(key, {read_file(library), "", {read.begin(), read.end()}}, started);
    return library;
  }

 private:
  // Compiles those that are new, and returns the errors of those that fail.
  compile::Words add(Files sources) {
    std::erase_if(sources, [this](const std::filesystem::path& file) { return !tried_.insert(file).second; });
    std::vector<std::packaged_task<compile::CompiledFile()>> tasks;
    for (const std::filesystem::path& source : sources) {
      tasks.emplace_back([&] { return compile_host_file(invocation_, source); });
    }
    std::atomic<size_t> next = 0;
    std::vector<std::jthread> workers;
    while (workers.size() < std::clamp<size_t>(std::thread::hardware_concurrency(), 1, kMostCompilers)) {
      workers.emplace_back([&] {
        for (size_t i = next++; i < tasks.size(); i = next++) tasks[i]();
      });
    }
    workers.clear();
    compile::Words failures;
    for (auto& task : tasks) {
      try {
        objects_.push_back(task.get_future().get());
      } catch (const compile::BuildError& error) {
        failures.emplace_back(error.what());
      }
    }
    return failures;
  }

  const std::string& text_of(const std::filesystem::path& file) {
    const auto [entry, is_new] = texts_.try_emplace(file);
    if (is_new) entry->second = read_file(file);
    return entry->second;
  }

  std::set<std::string> files_read() const {
    std::set<std::string> files;
    for (const compile::CompiledFile& file : objects_) files.insert(file.dependencies.begin(), file.dependencies.end());
    return files;
  }

  // Nothing calls these, so the linker would not miss them. A folder whose header is used counts as a dependency.
  Files registrations_elsewhere() {
    Files found;
    const auto look_in = [&](const Files& files, const std::string& type) {
      std::ranges::copy_if(files, std::back_inserter(found), [&](const std::filesystem::path& file) {
        return registers(text_of(file), type) && !project_.is_for_another_chip(file);
      });
    };
    const Files nearby = project_.nearby_sources(files_read());
    for (const std::string& type : project_.op_types()) {
      look_in(nearby, type);
      const auto has_tiling = [&](const std::filesystem::path& file) {
        return registers(text_of(file), type, "OPTILING") || text_of(file).find("SetTiling(") != std::string::npos;
      };
      if (std::ranges::none_of(tried_, has_tiling) && std::ranges::none_of(found, has_tiling)) {
        look_in(project_.distant_sources(), type);
      }
    }
    return found;
  }

  // The linker takes a file that is not the project's only if something calls it. Of two definitions the first counts,
  // as a project's definition and its tiling are separate libraries in the vendor's build.
  void link(const std::filesystem::path& library) const {
    compile::Invocation invocation = invocation_;
    std::vector<compile::Input> inputs = {
        {"-Wl,--gc-sections,-z,defs,-Bsymbolic,--allow-multiple-definition,--error-limit=0"}};
    for (size_t i = 0; i < objects_.size(); ++i) {
      if (i == always_linked_) inputs.push_back({"-Wl,--start-lib"});
      inputs.push_back({scratch_ / fmt::format("host-{}.o", i)});
      write_file(inputs.back().word, objects_[i].object);
    }
    if (objects_.size() > always_linked_) inputs.push_back({"-Wl,--end-lib"});
    invocation.inputs.insert(invocation.inputs.begin(), inputs.begin(), inputs.end());
    invocation.product = compile::Product::SharedLibrary;
    invocation.output = library;
    compile::build(invocation, std::cerr);
  }

  // For each symbol, the likeliest file that has not been tried.
  Files candidates_for(const std::vector<MissingSymbol>& symbols) {
    Files found;
    const auto look_in = [&](const Files& files, const auto& matches) {
      for (const MissingSymbol& symbol : symbols) {
        const auto file = std::ranges::find_if(files, [&](const std::filesystem::path& file) {
          return !tried_.contains(file) && std::invoke(matches, symbol, text_of(file));
        });
        if (file != files.end()) found.push_back(*file);
      }
    };
    const Files nearby = project_.nearby_sources(files_read());
    look_in(nearby, &MissingSymbol::seems_defined_in);
    if (found.empty()) look_in(project_.distant_sources(), &MissingSymbol::seems_defined_in);
    if (found.empty() && guesses_left_-- > 0) look_in(nearby, &MissingSymbol::is_named_in);
    return found;
  }

  void link_with_what_it_lacks(const std::filesystem::path& library) {
    compile::Words failures;
    for (;;) {
      try {
        return link(library);
      } catch (const compile::BuildError& error) {
        const std::vector<MissingSymbol> symbols = MissingSymbol::all_in(error.what());
        if (symbols.empty()) throw;
        if (!failures.empty()) guesses_left_ = 0;
        const Files candidates = candidates_for(symbols);
        if (candidates.empty() && !failures.empty()) throw compile::BuildError(failures[0]);
        if (candidates.empty()) {
          throw compile::BuildError(
              fmt::format("{}ascemu: add the file that defines it with --host-source\n", error.what()));
        }
        compile::append(failures, add(candidates));
      }
    }
  }

  const Project& project_;
  compile::Invocation invocation_;
  std::filesystem::path scratch_;
  std::set<std::filesystem::path> tried_;
  std::map<std::filesystem::path, std::string> texts_;
  std::vector<compile::CompiledFile> objects_;
  // The first objects. The others were compiled for a symbol.
  size_t always_linked_ = 0;
  // A macro or an explicit instantiation may define a symbol, but most files that name one only use it.
  int guesses_left_ = 3;
};

}  // namespace

compile::Words with_absolute_paths(compile::Words flags) {
  for (size_t i = 1; i < flags.size(); ++i) {
    const bool is_file = flags[i - 1] == "-include" && std::filesystem::exists(flags[i]);
    if (is_file || compile::is_folder_flag(flags[i - 1])) flags[i] = std::filesystem::absolute(flags[i]);
  }
  return flags;
}

compile::Invocation host_invocation(const Request& request, const Project& project) {
  // Host code is written for g++, which forgives more than Clang, and it runs once.
  compile::Words own = {"-O0", "-w", "-Wno-c++11-narrowing", "-Wno-non-pod-varargs",
                        "-Wno-reserved-user-defined-literal", "-Wno-invalid-constexpr", "-fno-strict-return",
                        // Tilings leave bits of a local unset, which an optimised build takes for zeros.
                        "-ftrivial-auto-var-init=zero", "-fvisibility=hidden", "-ffunction-sections",
                        "-fdebug-compilation-dir=/"};
  compile::append(own, project.host_flags());
  // The cache shares host code among builds in any folder.
  compile::append(own, with_absolute_paths(request.flags.flags));
  compile::Invocation invocation = compile::parse_invocation(own);
  invocation.inputs = request.flags.inputs;
  invocation.generation = request.flags.generation;
  invocation.flags.emplace_back("-DASCEMU_OP_HOST");
  return invocation;
}

void load_host_code(const Request& request, const Project& project,
                    const std::vector<std::filesystem::path>& extra_sources) {
  try {
    load_library(HostBuild(request, project).make(extra_sources));
  } catch (const compile::BuildError& error) {
    throw with_missing_companion(error);
  }
  // A file from another operator's folder may define that operator too.
  auto& definitions = host::registered().definitions;
  const auto is_foreign = [&](const auto& entry) { return std::ranges::count(project.op_types(), entry.first) == 0; };
  if (extra_sources.empty() && !std::ranges::all_of(definitions, is_foreign)) std::erase_if(definitions, is_foreign);
}

}  // namespace ascemu::op
