#include "emu/system/launch.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "emu/base/call_stack.h"
#include "emu/execute/insn.h"
#include "emu/issue/runner.h"
#include "isa/model/insn/copy/markers.h"
#include "isa/model/insn/issue.h"
#include "isa/model/insn/sync.h"

namespace ascemu {
namespace {

using shim::DeviceCode;
using shim::Kernel;

thread_local PackedCall pending_call;

std::optional<uint64_t> stated_type(const Kernel& kernel, const shim::LaunchSettings& settings) {
  const auto& [key, chosen_type] = settings;
  if (chosen_type.given) return chosen_type.value;
  std::optional<uint64_t> by_default;
  for (const DeviceCode* code : {kernel.on_cube, kernel.on_vector}) {
    if (code == nullptr) continue;
    for (const shim::TypeStatement& statement : code->types) {
      if (statement.keyed == 0) by_default = statement.type;
      if (statement.keyed != 0 && key.given && statement.tiling_key == key.value) return statement.type;
    }
  }
  return by_default;
}

bool computes_on(const DeviceCode* code, Pipe pipe) {
  return code != nullptr && std::any_of(code->kinds.begin(), code->kinds.end(), [pipe](const InsnKind* kind) {
           return kind->touch != nullptr && kind->pipe(kind->defaults) == pipe;
         });
}

template <class Kind>
bool names_kind(const DeviceCode* code) {
  return code != nullptr &&
         std::find(code->kinds.begin(), code->kinds.end(), &KindOf<Kind>::value) != code->kinds.end();
}

// Copies choose their path at run time, so one shows which cores a kernel is meant for only if one side alone has it.
KernelMetaType deduced_type(const Kernel& kernel) {
  if (!computes_on(kernel.on_cube, Pipe::M)) return KERNEL_TYPE_MIX_AIV_1_0;
  // A vector core names Mmad when it drives a Matmul object.
  const bool mixed = computes_on(kernel.on_vector, Pipe::V) || computes_on(kernel.on_vector, Pipe::M) ||
                     names_kind<CrossSet>(kernel.on_vector) || names_kind<CrossWait>(kernel.on_vector) ||
                     (names_kind<CopiesToGm>(kernel.on_vector) && !names_kind<CopiesToGm>(kernel.on_cube));
  return mixed ? KERNEL_TYPE_MIX_AIC_1_2 : KERNEL_TYPE_MIX_AIC_1_0;
}

shim::CoreMix core_mix_of(const Kernel& kernel, const std::string& name, const shim::LaunchSettings& settings,
                          const Chip& chip) {
  // Where one core has both units, the kernel's type has no effect.
  const bool unified = chip.generation.unified();
  const uint64_t type =
      unified ? uint64_t{KERNEL_TYPE_AIC_ONLY} : stated_type(kernel, settings).value_or(deduced_type(kernel));
  if (type >= shim::kModelledKernelTypes) {
    throw LaunchRefusal{FindingKind::Unsupported,
                        fmt::format("kernel {} has a kernel type that {} lacks", name, chip.generation.name),
                        "mark it __vector__, __cube__ or __mix__(cube, vector)"};
  }
  const shim::CoreMix mix = shim::kCoreMixes[type];
  if ((mix.cube != 0 && kernel.on_cube == nullptr) || (mix.vector != 0 && kernel.on_vector == nullptr)) {
    throw LaunchRefusal{FindingKind::BadOperand,
                        fmt::format("kernel {} was not compiled for the cores that run it", name),
                        "define and launch it outside any #if that tests __NPU_ARCH__ or the kind of core"};
  }
  return mix;
}

// Pointers inside a struct count too, under the name of the struct and their offset in it.
std::vector<LaunchInfo::Argument> gm_arguments(const PackedCall& call, const std::byte* gm_base) {
  std::vector<LaunchInfo::Argument> found;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const shim::KernelParameter& parameter = call.kernel->parameters.first[i];
    for (size_t at = 0; at + sizeof(void*) <= parameter.bytes; at += sizeof(void*)) {
      const void* pointer = nullptr;
      std::memcpy(static_cast<void*>(&pointer), reinterpret_cast<const std::byte*>(call.arguments[i].data()) + at,
                  sizeof(pointer));
      const uintptr_t offset = reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(gm_base);
      if (offset < kGmWindowBytes) {
        const bool whole = parameter.bytes == sizeof(void*);
        found.push_back(
            {whole ? parameter.name : fmt::format("{}+{}", parameter.name, at), static_cast<int64_t>(offset)});
      }
    }
  }
  return found;
}

// Each kernel's workspace parameter, by their names.
struct WorkspaceParameters {
  std::mutex mutex;
  std::map<std::string, std::string> by_kernel;
};

WorkspaceParameters& workspace_parameters() {
  static auto& parameters = *new WorkspaceParameters;
  return parameters;
}

// Moves the workspace argument past the system's part, and returns that part. Null if there is none.
void* split_workspace(PackedCall& call, const std::string& kernel_name, const Chip& chip) {
  auto& [mutex, by_kernel] = workspace_parameters();
  const std::lock_guard lock(mutex);
  const auto marked = by_kernel.find(kernel_name.substr(0, kernel_name.find('<')));
  for (size_t i = 0; marked != by_kernel.end() && i < call.arguments.size(); ++i) {
    auto& pointer = *reinterpret_cast<std::byte**>(call.arguments[i].data());
    if (marked->second != call.kernel->parameters.first[i].name || pointer == nullptr) continue;
    return std::exchange(pointer, pointer + chip.generation.system_workspace_bytes);
  }
  return nullptr;
}

uint64_t& tiling_key_of_block() {
  static constexpr uint64_t kNoKey = 0;
  return *static_cast<uint64_t*>(ascemu_block_local(&kNoKey, sizeof kNoKey, alignof(uint64_t)));
}

void enter_kernel(const PackedCall& call, CoreKind kind, void* system_workspace, uint64_t tiling_key) {
  if (tiling_key != 0) tiling_key_of_block() = tiling_key;
  this_block().workspace = system_workspace;
  this_block().thread_grid = call.thread_grid ? &*call.thread_grid : nullptr;
  const size_t count = call.arguments.size();
  std::vector<PackedCall::Argument> copies(count);
  std::vector<const void*> pointers(count);
  std::vector<const void*> values(count);
  for (size_t i = 0; i < count; ++i) {
    values[i] = call.arguments[i].data();
    if (call.kernel->parameters.first[i].indirect == 0) continue;
    copies[i] = call.arguments[i];
    pointers[i] = copies[i].data();
    values[i] = static_cast<const void*>(&pointers[i]);
  }
  Runner::running().note_kernel_entry();
  (kind == CoreKind::AIC ? call.kernel->on_cube : call.kernel->on_vector)->entry(values.data());
}

void check_launch(const Kernel& kernel, const std::string& name, int64_t blocks, int64_t dynamic_ub_bytes,
                  const Chip& chip) {
  if (kernel.npu_arch != chip.generation.npu_arch) {
    throw LaunchRefusal{
        FindingKind::Unsupported,
        fmt::format("kernel {} was compiled for dav-{}, which {} is not", name, kernel.npu_arch, chip.name),
        fmt::format("compile with --npu-arch={}, or choose another --soc", chip.generation.name)};
  }
  if (blocks < 1 || blocks > kMaxBlocks) {
    throw LaunchRefusal{FindingKind::BadOperand, fmt::format("kernel {} is launched with {} blocks", name, blocks),
                        fmt::format("launch 1 to {} blocks", kMaxBlocks)};
  }
  const uint32_t ub_bytes = chip.generation.bytes[Space::UB];
  if (dynamic_ub_bytes < 0 || dynamic_ub_bytes > ub_bytes) {
    throw LaunchRefusal{FindingKind::BadOperand,
                        fmt::format("kernel {} is launched with {} bytes of dynamic UB", name, dynamic_ub_bytes),
                        fmt::format("UB has {} bytes", ub_bytes)};
  }
}

// Where the bracket opens that the last character of `text` closes.
size_t opening_of_last(std::string_view text, char open, char close) {
  size_t at = text.size();
  for (int depth = 0; at > 0;) {
    --at;
    depth += static_cast<int>(text[at] == close) - static_cast<int>(text[at] == open);
    if (depth == 0) break;
  }
  return at;
}

std::optional<std::string> demangled(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text != nullptr ? std::optional<std::string>(text.get()) : std::nullopt;
}

std::string respelled(std::string text, std::initializer_list<std::pair<std::string_view, std::string_view>> changes) {
  for (const auto& [from, to] : changes) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
      text.replace(at, from.size(), to);
  }
  return text;
}

// With "..." for the template arguments that are nested deeper than `levels`.
std::string outer_levels(std::string_view name, int levels) {
  std::string kept;
  int depth = 0;
  for (const char letter : name) {
    depth -= static_cast<int>(letter == '>');
    if (depth <= levels) kept += letter;
    if (letter == '<' && depth++ == levels) kept += "...";
  }
  return kept;
}

// A kernel of a template library has a name of thousands of characters.
std::string shortened(std::string name) {
  constexpr size_t kLongest = 200;
  for (int levels = 3; levels >= 1 && name.size() > kLongest; --levels) name = outer_levels(name, levels);
  return name;
}

}  // namespace

std::string readable_kernel_name(const char* symbol) {
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  std::optional<std::string> text = demangled(symbol);
  // libstdc++ 12 knows neither 16-bit float, so they take the codes of types that no kernel uses.
  if (!text) text = demangled(respelled(symbol, {{"DF16_", "Dh"}, {"DF16b", "Dd"}}));
  if (!text) return symbol;
  text->resize(opening_of_last(*text, '(', ')'));
  if (text->starts_with("void ")) text->erase(0, text->find(' ') + 1);
  return shortened(respelled(*text, {{"(anonymous namespace)::", ""},
                                     {"_Float16", "half"},
                                     {"std::bfloat16_t", "bfloat16_t"},
                                     {"decimal64", "bfloat16_t"}}));
}

PackedCall take_packed_call() { return std::exchange(pending_call, {}); }

uint64_t shim::running_tiling_key() { return tiling_key_of_block(); }

void shim::mark_workspace(const char* kernel, const char* parameter) {
  const std::lock_guard lock(workspace_parameters().mutex);
  workspace_parameters().by_kernel[std::string(kernel, std::strcspn(kernel, "<"))] = parameter;
}

PreparedLaunch prepare_launch(PackedCall& call, const LaunchConfig& config, const Chip& chip,
                              const std::byte* gm_base) {
  if (call.forgotten != nullptr) {
    throw LaunchRefusal{
        FindingKind::BadOperand,
        fmt::format("kernel {} was called without <<<>>>", readable_kernel_name(call.forgotten->symbol)),
        "launch it as kernel<<<blocks, 0, stream>>>(arguments)"};
  }
  if (call.kernel == nullptr) {
    throw LaunchRefusal{FindingKind::BadOperand, "the function before <<< is not a kernel", "mark it __global__"};
  }
  const std::string name = readable_kernel_name(call.kernel->symbol);
  check_launch(*call.kernel, name, config.blocks, config.dynamic_ub_bytes, chip);
  const shim::CoreMix mix = core_mix_of(*call.kernel, name, config.settings, chip);
  std::vector<LaunchInfo::Argument> arguments = gm_arguments(call, gm_base);
  void* system_workspace = split_workspace(call, name, chip);
  return {{.kernel = name,
           .blocks = static_cast<uint32_t>(config.blocks),
           .cube_ratio = mix.cube,
           .vector_ratio = mix.vector,
           .mixed = mix.mixed,
           .dynamic_ub_bytes = static_cast<uint32_t>(config.dynamic_ub_bytes),
           .arguments = std::move(arguments)},
          [&call, system_workspace, key = config.settings.tiling_key.value](CoreKind kind) {
            enter_kernel(call, kind, system_workspace, key);
          },
          config.batch_mode || call.kernel->schedule_mode == 1};
}

}  // namespace ascemu

void ascemu_pack(const ascemu::shim::Kernel* kernel, const void* const* values) {
  using namespace ascemu;
  pending_call = {.kernel = kernel, .stack = call_stack(), .forgotten = pending_call.kernel};
  for (const shim::KernelParameter& parameter : kernel->parameters) {
    PackedCall::Argument& bytes = pending_call.arguments.emplace_back(parameter.bytes / sizeof(PackedCall::Line) + 1);
    std::memcpy(bytes.data(), *values++, parameter.bytes);
  }
}
