#include "emu/compile/invocation.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "emu/compile/toolchain.h"
#include "emu/compile/vendor_flags.h"

namespace ascemu::compile {
namespace {

using Spellings = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Spellings spellings) {
  return std::find(spellings.begin(), spellings.end(), word) != spellings.end();
}

// Our headers are found anyway, and must not be taken for the user's.
bool is_in_toolkit(const std::filesystem::path& folder) {
  std::error_code unreadable;
  const std::string path = std::filesystem::weakly_canonical(folder, unreadable) / "";
  return path.starts_with((toolchain().toolkit / "").native()) || path.starts_with((toolchain().headers / "").native());
}

const Generation& generation_named(std::string name) {
  // The vendor's older spelling, which also names a kind of core.
  if (name.starts_with("dav-c220")) name = kDav2201.name;
  if (name.starts_with("dav-c310")) name = kDav3510.name;
  if (name.starts_with("dav-m200")) name = kDav2002.name;
  if (const Chip* chip = default_chip_of(name.c_str())) return chip->generation;
  std::string known;
  for (const Generation* generation : kGenerations) known += fmt::format(" {}", generation->name);
  throw std::invalid_argument(fmt::format("ascemu does not model the architecture '{}'; it has:{}", name, known));
}

const Generation& generation_of_chip(const std::string& name) {
  if (const Chip* chip = find_chip(name.c_str())) return chip->generation;
  throw std::invalid_argument(fmt::format("ascemu does not model the chip '{}'", name));
}

Language language_named(const std::string& name) {
  if (name == "asc" || name == "cce") return Language::Asc;
  if (name == "c++") return Language::NamedCxx;
  if (name == "c") return Language::C;
  if (name == "none") return Language::None;
  throw std::invalid_argument(fmt::format("-x takes asc, c++, c or none, not '{}'", name));
}

bool switch_value(std::string_view word) {
  const size_t equals = word.find('=');
  const std::string_view value = equals == std::string_view::npos ? "on" : word.substr(equals + 1);
  if (is_one_of(value, {"on", "true", "1"})) return true;
  if (is_one_of(value, {"off", "false", "0"})) return false;
  throw std::invalid_argument(fmt::format("{} takes on or off, not '{}'", word.substr(0, equals), value));
}

class InvocationParser {
 public:
  explicit InvocationParser(std::span<const std::string> words) : rest_(words) {}

  Invocation parse() && {
    while (!rest_.empty()) {
      word_ = next();
      if (!word_.starts_with('-')) {
        add_file();
      } else if (!vendor_flag() && !product_flag() && !depfile_flag() && !linker_flag()) {
        compiler_flag();
      }
    }
    if (result_.device_only) settle_binary();
    return std::move(result_);
  }

 private:
  std::string next() {
    if (rest_.empty()) throw std::invalid_argument(fmt::format("{} needs a value", word_));
    std::string word = rest_.front();
    rest_ = rest_.subspan(1);
    return word;
  }

  // The value of "-Ivalue", "-I value", "--name=value" or "--name value".
  std::optional<std::string> value_of(std::string_view flag) {
    if (word_ == flag) return next();
    const std::string joined = std::string(flag) + (flag.starts_with("--") ? "=" : "");
    return word_.starts_with(joined) ? std::optional(word_.substr(joined.size())) : std::nullopt;
  }

  void add_file() { result_.inputs.push_back({word_, language_ != Language::None ? language_ : language_of(word_)}); }

  void choose_cores(std::string_view architecture) {
    if (!architecture.starts_with("dav-c")) return;
    result_.kernel_type = KERNEL_TYPE_MIX_AIC_1_2;
    if (architecture.ends_with("-vec"))
      result_.only_core = CoreKind::AIV, result_.kernel_type = KERNEL_TYPE_MIX_AIV_1_0;
    if (architecture.ends_with("-cube"))
      result_.only_core = CoreKind::AIC, result_.kernel_type = KERNEL_TYPE_MIX_AIC_1_0;
  }

  // Each kind of core of a mixed kernel is then compiled by a command of its own.
  void settle_binary() {
    result_.auto_sync = auto_sync_asked_ && result_.auto_sync;
    const bool one_to_one = std::ranges::count(result_.flags, "__MIX_CORE_AIC_RATION__=1") != 0;
    if (half_of_mixed_) result_.kernel_type = one_to_one ? KERNEL_TYPE_MIX_AIC_1_1 : KERNEL_TYPE_MIX_AIC_1_2;
  }

  // Reads the flags up to `closer` into `to`.
  void flags_for_one_side(std::string_view closer, Words& to) {
    const size_t count = std::ranges::find(rest_, closer) - rest_.begin();
    if (count == rest_.size()) throw std::invalid_argument(fmt::format("{} needs {}", word_, closer));
    const Invocation inner = InvocationParser(rest_.first(count)).parse();
    append(to, inner.flags);
    if (inner.generation != nullptr) result_.generation = inner.generation;
    if (inner.only_core) result_.only_core = inner.only_core;
    if (inner.kernel_type) result_.kernel_type = inner.kernel_type;
    result_.auto_sync = result_.auto_sync && inner.auto_sync;
    rest_ = rest_.subspan(count + 1);
  }

  bool vendor_flag() {
    if (const auto name = value_of("--npu-arch")) {
      result_.generation = &generation_named(*name);
    } else if (const auto older_name = value_of("--cce-aicore-arch")) {
      result_.generation = &generation_named(*older_name);
      choose_cores(*older_name);
    } else if (const auto chip = value_of("--npu-soc")) {
      if (result_.generation == nullptr) result_.generation = &generation_of_chip(*chip);
    } else if (word_ == "--cce-auto-sync" || word_.starts_with("--cce-auto-sync=")) {
      result_.auto_sync = switch_value(word_);
      auto_sync_asked_ = true;
    } else if (word_ == "--cce-aicore-only") {
      result_.device_only = true;
    } else if (is_one_of(word_, {"-cce-enable-mix", "--cce-enable-mix"})) {
      half_of_mixed_ = true;
    } else if (word_ == "--cce-disable-asc-reserved-ubuf") {
      append(result_.flags, {"-D", "__ASC_DISABLE_RESERVED_UBUF__"});
    } else if (word_ == "--cce-disable-vf-stack-reserved-ubuf") {
      append(result_.flags, {"-D", "__ASC_DISABLE_VF_STACK_RESERVED__"});
    } else if (word_ == "-Xhost-start") {
      flags_for_one_side("-Xhost-end", result_.host_flags);
    } else if (word_ == "-Xaicore-start") {
      flags_for_one_side("-Xaicore-end", result_.device_flags);
    } else if (word_ == "--enable-simt") {
      append(result_.flags, {"-D", "__NPU_COMPILER_INTERNAL_PURE_SIMT__"});
      result_.only_core = CoreKind::AIV;
    } else if (word_ == "-mllvm") {
      if (const std::string option = next(); !is_harmless_vendor_flag(option)) append(result_.flags, {word_, option});
    } else {
      return word_ != "--cce-build-static-lib" && is_harmless_vendor_flag(word_);
    }
    return true;
  }

  bool product_flag() {
    if (word_ == "-c" || word_ == "-dc") {
      result_.product = Product::Object;
      result_.separate |= word_ == "-dc";
    } else if (is_one_of(word_, {"-shared", "--shared"})) {
      if (result_.product == Product::Executable) result_.product = Product::SharedLibrary;
    } else if (is_one_of(word_, {"-lib", "--cce-build-static-lib"})) {
      result_.product = Product::StaticLibrary;
    } else if (word_ == "-E") {
      result_.product = Product::Preprocessed;
    } else if (word_ == "--variables" || word_.starts_with("--variables=")) {
      result_.variables = switch_value(word_);
    } else if (word_ == "--count-lines") {
      count_lines(result_);
    } else if (word_ == "--launch-stubs") {
      result_.product = Product::LaunchStubs;
    } else if (word_ == "-fsyntax-only") {
      result_.product = Product::Nothing;
    } else if (is_one_of(word_, {"-S", "-M", "-MM", "-emit-llvm", "-static", "-"}) || word_.starts_with("-flto")) {
      throw std::invalid_argument(fmt::format("ascemu does not take {}", word_));
    } else if (const auto file = value_of("-o")) {
      result_.output = *file;
    } else if (const auto database = value_of("--compile-commands")) {
      result_.editor_database = *database;
    } else if (const auto language = value_of("-x")) {
      language_ = language_named(*language);
    } else {
      return false;
    }
    return true;
  }

  bool depfile_flag() {
    if (word_ == "-MD" || word_ == "-MMD") {
      result_.depfile.wanted = true;
    } else if (const auto file = value_of("-MF")) {
      result_.depfile.file = *file;
    } else if (const auto target = value_of("-MT")) {
      result_.depfile.target = *target;
    } else {
      // Every depfile has the rules that -MP asks for.
      return word_ == "-MP";
    }
    return true;
  }

  bool linker_flag() {
    // A stripped program would have findings without lines.
    if (is_one_of(word_, {"-s", "-Wl,-s", "-Wl,--strip-all"})) return true;
    if (const auto library = value_of("-l")) {
      result_.inputs.push_back({"-l" + *library});
    } else if (const auto folder = value_of("-L")) {
      result_.inputs.push_back({"-L" + *folder});
    } else if (word_ == "-Xlinker") {
      result_.inputs.insert(result_.inputs.end(), {{word_}, {next()}});
    } else if (word_.starts_with("-Wl,")) {
      result_.inputs.push_back({word_});
    } else {
      return false;
    }
    return true;
  }

  void compiler_flag() {
    for (const char* flag : {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-D", "-U", "-Xclang"}) {
      const std::optional<std::string> value = value_of(flag);
      if (!value) continue;
      const bool is_folder = is_one_of(flag, {"-I", "-isystem", "-iquote", "-idirafter"});
      if (is_folder && is_in_toolkit(*value)) return;
      result_.flags.insert(result_.flags.end(), {flag, *value});
      if (is_folder) result_.header_folders.emplace_back(*value);
      if (is_one_of(flag, {"-include"})) result_.forced_headers.push_back(*value);
      return;
    }
    result_.flags.push_back(word_);
  }

  std::span<const std::string> rest_;
  std::string word_;
  // Set by -x, for the files after it.
  Language language_ = Language::None;
  bool auto_sync_asked_ = false;
  bool half_of_mixed_ = false;
  Invocation result_;
};

}  // namespace

Invocation parse_invocation(std::span<const std::string> words) { return InvocationParser(words).parse(); }

void count_lines(Invocation& invocation) {
  invocation.device_flags.insert(invocation.device_flags.end(), {"-mllvm", "-ascemu-count-lines"});
}

Language language_of(const std::filesystem::path& file) {
  const std::string ending = file.extension();
  if (is_one_of(ending, {".asc", ".cce"})) return Language::Asc;
  if (is_one_of(ending, {".cpp", ".cc", ".cxx", ".c++", ".C"})) return Language::Cxx;
  return ending == ".c" ? Language::C : Language::None;
}

}  // namespace ascemu::compile
