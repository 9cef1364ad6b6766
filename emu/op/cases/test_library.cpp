#include "emu/op/cases/test_library.h"

#include <fmt/ostream.h>

#include <charconv>
#include <iostream>

#include "emu/base/files.h"
#include "emu/compile/cache.h"
#include "emu/compile/driver.h"
#include "emu/compile/source_text.h"
#include "emu/compile/toolchain.h"
#include "emu/op/host_build.h"

namespace ascemu::op {
namespace {

// Each repair costs a compile.
constexpr int kMostRepairs = 8;

// The folder of a repository's own helpers, which are built on the context builders, and the repository.
std::pair<std::filesystem::path, std::filesystem::path> find_test_helpers(const std::filesystem::path& file) {
  for (std::filesystem::path root = file.parent_path(); root != root.root_path(); root = root.parent_path()) {
    if (!is_directory(root / "tests/ut")) continue;
    for (const std::filesystem::path& helper : std::filesystem::recursive_directory_iterator(root / "tests/ut")) {
      if (helper.filename() == "tiling_context_faker.h") return {helper.parent_path(), root};
    }
  }
  return {};
}

// A copy lies in the cache, so that it is compiled once.
std::filesystem::path fit_for_clang(const std::filesystem::path& file, const std::filesystem::path& scratch) {
  const compile::SourceText source(read_file(file));
  const std::string text = source.with_byte_arithmetic();
  if (text == source.text()) return file;
  const std::string key = compile::digest({text});
  if (const auto kept = compile::find_file(key)) return *kept;
  write_file(scratch / file.filename(), text);
  compile::keep_file(key, scratch / file.filename());
  return compile::find_file(key).value_or(scratch / file.filename());
}

// The text of a file of tests, less what has been found not to compile. Every line keeps its number.
class RepairedTests {
 public:
  explicit RepairedTests(const std::filesystem::path& file) : file_(file), text_(read_file(file)) {}

  // False if none of these errors lies in a test, an #include or a `using namespace` of the file.
  bool repair(const std::string& errors) {
    const compile::SourceText source(text_);
    const std::string before = text_;
    const std::string place = file_.string() + ":";
    for (const std::string& line : split(errors, "\n")) {
      const bool is_error = line.find(" error: ") != line.npos;
      if (!line.starts_with(place) || (!is_error && line.find("requested here") == line.npos)) continue;
      size_t number = 0;
      std::from_chars(&line[place.size()], line.data() + line.size(), number);
      const size_t start = start_of_line(number);
      if (line.ends_with("file not found") || line.ends_with("expected namespace name")) {
        blank(start, text_.find('\n', start));
      } else {
        blank_test_around(source.code(), start);
      }
    }
    return text_ != before;
  }

  std::string text() const { return fmt::format("#line 1 {}\n{}", fmt::streamed(file_), text_); }

 private:
  size_t start_of_line(size_t number) const {
    size_t at = 0;
    for (; number > 1 && at < text_.size(); --number) at = std::min(text_.find('\n', at), text_.size() - 1) + 1;
    return at;
  }

  void blank(size_t begin, size_t end) {
    for (size_t at = begin; at < std::min(end, text_.size()); ++at) text_[at] = text_[at] == '\n' ? '\n' : ' ';
  }

  void blank_test_around(const std::string& code, size_t line) {
    const size_t test = code.rfind("\nTEST", line);
    size_t end = code.find('{', test);
    if (end == code.npos) return;
    for (int depth = 1; depth > 0 && ++end < code.size();) {
      depth += static_cast<int>(code[end] == '{') - static_cast<int>(code[end] == '}');
    }
    if (line <= end) blank(test, end + 1);
  }

  const std::filesystem::path& file_;
  std::string text_;
};

compile::Invocation invocation_for_tests(const std::filesystem::path& file, const Project& project, Request request) {
  compile::Words& flags = request.flags.flags;
  // Helpers define `private` away, which <any> does not survive.
  compile::append(flags, {"-DASCEMU_TILING_TEST", "-include", "any", "-fno-access-control", "-ferror-limit=0"});
  std::vector<compile::Input> inputs = {{file, compile::Language::HostCxx}};
  if (const auto [helpers, root] = find_test_helpers(file); !helpers.empty()) {
    compile::append(flags, {"-I", helpers, "-I", root});
    for (const std::filesystem::path& helper : std::filesystem::directory_iterator(helpers)) {
      const std::string name = helper.filename();
      if (name.ends_with(".cpp") && (name.starts_with("tiling_") || name.starts_with("test_"))) {
        inputs.push_back({fit_for_clang(helper, request.scratch), compile::Language::HostCxx});
      }
    }
  }
  compile::Invocation invocation = host_invocation(request, project);
  invocation.flags.push_back("-I" + (compile::toolchain().headers / "generated/testing").string());
  invocation.inputs = std::move(inputs);
  // What a test calls of the operator directly stays undefined, and ends that test alone.
  invocation.inputs.push_back({"-Wl,--gc-sections,-z,lazy,-Bsymbolic,--allow-multiple-definition,--wrap=readlink"});
  invocation.product = compile::Product::SharedLibrary;
  invocation.output = request.scratch / "tests.so";
  return invocation;
}

}  // namespace

std::filesystem::path build_test_library(const std::filesystem::path& file, const Project& project,
                                         const Request& request) {
  compile::Invocation invocation = invocation_for_tests(file, project, request);
  RepairedTests tests(file);
  for (int repairs = 0;; ++repairs) {
    try {
      compile::build(invocation, std::cerr);
      return invocation.output;
    } catch (const compile::BuildError& error) {
      if (repairs == kMostRepairs || !tests.repair(error.what())) throw;
    }
    invocation.inputs[0].word = request.scratch / file.filename();
    write_file(invocation.inputs[0].word, tests.text());
    if (repairs == 0) compile::append(invocation.flags, {"-iquote", file.parent_path()});
  }
}

// That is build/tests/ut/op_host, and any folder as deep will do.
std::filesystem::path test_program_for(const std::filesystem::path& file) {
  constexpr ptrdiff_t kDepth = 4;
  const std::filesystem::path root = find_test_helpers(file).second;
  std::filesystem::path folder = file.parent_path();
  while (!root.empty() && std::ranges::distance(folder) > std::ranges::distance(root) + kDepth) {
    folder = folder.parent_path();
  }
  return folder / "tests";
}

}  // namespace ascemu::op
