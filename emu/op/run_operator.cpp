#include "emu/base/coverage.h"
#include "emu/compile/passes.h"
#include "emu/compile/toolchain.h"
#include "emu/op/definition.h"
#include "emu/op/host_build.h"
#include "emu/op/library.h"
#include "emu/op/loaded_operator.h"
#include "emu/op/operator_launch.h"
#include "emu/op/results.h"
#include "emu/op/structs.h"
#include "emu/op/template_key.h"
#include "emu/op/tiling_keys.h"
#include "emu/report/present.h"
#include "emu/system/system.h"
#include "isa/host/registered.h"

namespace ascemu::op {
namespace {

compile::Words type_macros(const OperatorCall& call) {
  compile::Words flags;
  std::string absent_types;
  for (const Operand& operand : call.operands()) {
    std::string name = operand.definition->name;
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
    if (operand.count == 0 && operand.definition->presence == ops::OPTIONAL) {
      // Some kernels choose their code by whether the macros are defined, and others use the type all the same.
      const bool needs_header =
          operand.type->npy.kind == 'c' || operand.type->code == ge::DT_INT4 || operand.type->code == ge::DT_UINT1;
      if (!needs_header) absent_types += fmt::format("using DTYPE_{} = {};", name, operand.type->spelling);
      continue;
    }
    flags.push_back(fmt::format("-DDTYPE_{}={}", name, operand.type->spelling));
    flags.push_back(fmt::format("-DORIG_DTYPE_{}={}", name, ge::TypeUtils::DataTypeToSerialString(operand.type->code)));
    flags.push_back(fmt::format("-DFORMAT_{}=FORMAT_{}", name, ge::GetFormatName(operand.format)));
  }
  if (!absent_types.empty()) flags.push_back("-DASCEMU_ABSENT_TYPES=" + absent_types);
  return flags;
}

void add_tiling_structs(const Project& project, const std::string& op_type, KernelBuild& build) {
  const auto& structs = host::registered().tiling_structs;
  const auto short_name = [](const std::string& name) { return name.substr(name.rfind(':') + 1); };
  build.generated_structs = declarations_of(structs);
  if (const auto own = structs.find(op_type); own != structs.end()) {
    build.generated_structs += fmt::format("using ascemu_default_tiling = {};", short_name(own->second.name));
  }
  build.has_own_structs = std::ranges::any_of(
      structs, [&](const auto& entry) { return project.kernel_defines_struct(short_name(entry.second.name)); });
}

const host::TemplateArguments& template_arguments_of(const std::string& op_type, const Project::Entry& entry) {
  const host::Registered& all = host::registered();
  if (all.encoded_with != nullptr) return *all.encoded_with;
  if (all.template_arguments.contains(op_type)) return *all.template_arguments.at(op_type);
  if (all.template_arguments.size() == 1) return *all.template_arguments.begin()->second;
  refuse("kernel {} is a template, and the host code of {} includes no ASCENDC_TPL_ARGS_DECL", entry.kernel, op_type);
}

void instantiate(const KernelVariant& variant, KernelBuild& build) {
  build.kernel += fmt::format("<{}>", fmt::join(variant.arguments, ", "));
  if (!variant.selected) {
    fmt::print(stderr, "ascemu: warning: ASCENDC_TPL_SEL does not list {}, so a card has no code for this key\n",
               build.kernel);
  }
  if (variant.deterministic) build.flags.emplace_back("-DDETERMINISTIC_MODE=1");
  if (!variant.tiling_struct.empty()) build.flags.push_back("-DASCEMU_KEYED_TILING=" + variant.tiling_struct);
  build.kernel_type = variant.kernel_type;
}

Project::Entry entry_of(const Project& project, const ops::OpDef& definition, const BuildSettings& settings,
                        const std::string& chosen_kernel) {
  const ops::OpAICoreConfig& config = definition.core.configs[0];
  const std::string& usual_name = config.kernel_name.empty() ? definition.op_type : config.kernel_name;
  return project.find_entry({settings.source.empty() ? config.kernel_file : settings.source.string(),
                             chosen_kernel.empty() ? usual_name : chosen_kernel,
                             !host::registered().template_arguments.empty()});
}

KernelBuild plan_kernel(const Project& project, const ops::OpDef& definition, const OperatorCall& call, uint64_t key,
                        const std::string& chosen_kernel) {
  const BuildSettings settings = project.build_settings(definition.op_type);
  const Project::Entry entry = entry_of(project, definition, settings, chosen_kernel);
  KernelBuild build{entry.file, entry.kernel, key, project.include_flags(), settings.without_auto_sync.empty()};
  if (project.repository()) project.repository()->add_neighbours(build);
  compile::append(build.flags, settings.definitions);
  std::ranges::copy(type_macros(call), std::back_inserter(build.flags));
  add_tiling_structs(project, definition.op_type, build);
  if (entry.is_template) {
    instantiate(decode_tiling_key(template_arguments_of(definition.op_type, entry), key), build);
  }
  return build;
}

// If the host only copied bytes, the kernel's text may name their struct; but not always one that we can name too.
LoadedKernel load_and_print_tiling(const Request& request, KernelBuild build, const host::Node& node) {
  const std::string_view bytes(static_cast<const char*>(node.tiling.GetData()), node.tiling.GetDataSize());
  const std::optional<host::Reflection>& filled = host::registered().filled_struct;
  if (filled) {
    fmt::print("{}", fields_text(layout_of(*filled), bytes));
  } else if (build.tiling_struct = tiling_struct_named_in(build.file); !build.tiling_struct.empty()) {
    try {
      LoadedKernel kernel(request, build);
      const bool fits = kernel.tiling_struct().type.bytes == bytes.size();
      fmt::print("{}", fits ? fields_text(layout_of(kernel.tiling_struct()), bytes) : words_text(bytes));
      return kernel;
    } catch (const compile::BuildError&) {
      build.tiling_struct.clear();
    }
  }
  if (!filled) fmt::print("{}", words_text(bytes));
  std::fflush(stdout);
  return {request, build};
}

void print_plan(const Project& project, const std::string& op_type, const KernelBuild& build) {
  fmt::print("kernel: {} in {}\n", build.kernel, display_path(std::filesystem::absolute(build.file)));
  if (build.auto_sync) return;
  const std::filesystem::path file = project.build_settings(op_type).without_auto_sync;
  fmt::print("auto sync: off, as {} says\n", display_path(std::filesystem::absolute(file)));
}

// An output may share the memory of an input.
void upload_operands(OperatorCall& call) {
  for (Buffer& buffer : call.buffers()) {
    buffer.address = call.owner_of(buffer).address;
    if (buffer.address == nullptr) buffer.upload();
  }
}

}  // namespace

LoadedOperator::LoadedOperator(const OperatorRequest& request)
    : request_(request), project_(request.folder, request.flags.target()), definition_([&] {
        load_host_code(request, project_, request.host_sources);
        ops::OpDef definition = definition_for_chip(request);
        if (!request.attributes.empty() && project_.host_code_mentions("GetAttrs")) {
          declare_given_attributes(definition, request.attributes);
        }
        return definition;
      }()) {}

const gert::OpImpl& LoadedOperator::functions() const { return host::registered().functions[definition_.op_type]; }

Project::Entry LoadedOperator::entry() const {
  return entry_of(project_, definition_, project_.build_settings(definition_.op_type), request_.kernel);
}

const host::TemplateArguments* LoadedOperator::template_arguments() const {
  const Project::Entry found = entry();
  return found.is_template ? &template_arguments_of(definition_.op_type, found) : nullptr;
}

bool LoadedOperator::needs_launch(OperatorCall& call) const {
  const std::span<Buffer> outputs = call.buffers().subspan(call.node().inputs.tensors.size());
  return definition_.core.launches_when_empty || outputs.empty() ||
         std::ranges::any_of(outputs, [](const Buffer& output) { return output.tensor.elements() != 0; });
}

KernelBuild LoadedOperator::plan(const OperatorCall& call, uint64_t tiling_key) const {
  return plan_kernel(project_, definition_, call, tiling_key, request_.kernel);
}

void LoadedOperator::compile(const OperatorCall& call, uint64_t tiling_key) const {
  request_.on_stage(Stage::KernelBuild);
  const KernelBuild build = plan(call, tiling_key);
  print_plan(project_, definition_.op_type, build);
  const LoadedKernel kernel(request_, build);
}

bool LoadedOperator::run(OperatorCall& call) const {
  fmt::print("{} on {}: {} -> {}\n", definition_.op_type, System::current().chip().name, call.summary(false),
             call.summary(true));
  std::fflush(stdout);
  if (!needs_launch(call)) {
    fmt::print("every output is empty, so no kernel is launched\n");
    upload_operands(call);
    return deliver_results(call.buffers(), Writers(call.buffers()), request_.tolerance);
  }
  request_.on_stage(Stage::Tiling);
  call.tile();
  request_.on_stage(Stage::KernelBuild);
  const host::Node& node = call.node();
  const KernelBuild build = plan(call, node.tiling_key);
  print_plan(project_, definition_.op_type, build);
  fmt::print("tiling: {} blocks, key {}, {} bytes of workspace\n", node.blocks, node.tiling_key, workspace_bytes(node));
  const LoadedKernel kernel = load_and_print_tiling(request_, build, node);
  if (counts_lines()) {
    const std::string file = std::filesystem::absolute(build.file).lexically_normal();
    const host::TemplateArguments* declared = template_arguments();
    for (const uint64_t key : declared != nullptr ? selected_keys(*declared) : keys_tested_in(build.file).keys)
      note_tiling_key(file, key, false);
    note_tiling_key(file, node.tiling_key, true);
  }
  request_.on_stage(Stage::Launch);
  upload_operands(call);
  const Writers writers(call.buffers());
  Temporaries temporaries;
  return launch_operator(kernel, call, nullptr, temporaries).ok() &&
         System::current().synchronize(StreamId::Default).ok() &&
         deliver_results(call.buffers(), writers, request_.tolerance);
}

bool run_operator(System& system, const OperatorRequest& request) {
  const System::Scope scope(system);
  const LoadedOperator loaded(request);
  if (request.describe_only) {
    fmt::print("{}", describe(loaded.definition()));
    return true;
  }
  OperatorCall call(loaded.definition(), loaded.functions(), request);
  return loaded.run(call);
}

}  // namespace ascemu::op
