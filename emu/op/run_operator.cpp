#include <cstring>

#include "emu/base/coverage.h"
#include "emu/compile/passes.h"
#include "emu/compile/toolchain.h"
#include "emu/op/definition.h"
#include "emu/op/host_build.h"
#include "emu/op/library.h"
#include "emu/op/loaded_operator.h"
#include "emu/op/results.h"
#include "emu/op/structs.h"
#include "emu/op/template_key.h"
#include "emu/op/tiling_keys.h"
#include "emu/report/present.h"
#include "emu/system/system.h"
#include "isa/host/registered.h"

namespace ascemu::op {
namespace {

// A kernel reports each shape that it computes as a rank and up to eight sizes.
constexpr int64_t kReportedShapeWords = 9;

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
  fmt::print("kernel: {} in {}\n", build.kernel, display_path(std::filesystem::absolute(build.file)));
  if (!build.auto_sync) {
    fmt::print("auto sync: off, as {} says\n", display_path(std::filesystem::absolute(settings.without_auto_sync)));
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

// One pointer for each input and output. An output may share the memory of an input.
std::vector<std::string> upload_operands(OperatorCall& call) {
  std::vector<std::string> values;
  for (const Operand& operand : call.operands()) {
    std::vector<const Buffer*> tensors;
    for (Buffer& buffer : call.buffers_of(operand)) {
      buffer.address = call.owner_of(buffer).address;
      if (buffer.address == nullptr) buffer.upload();
      tensors.push_back(&buffer);
    }
    const ops::OpParamDef& declared = *operand.definition;
    values.push_back(pointer_value(declared.presence == ops::DYNAMIC ? upload_list(declared.name, tensors)
                                   : tensors.empty()                 ? nullptr
                                                                     : tensors[0]->address));
  }
  return values;
}

std::vector<Buffer*> shaped_by_kernel(OperatorCall& call) {
  std::vector<Buffer*> shaped;
  for (const Operand& operand : call.operands()) {
    for (Buffer& buffer : call.buffers_of(operand)) {
      if (operand.definition->shape_from_kernel) shaped.push_back(&buffer);
    }
  }
  return shaped;
}

void adopt_reported_shapes(const Buffer& report, const std::vector<Buffer*>& shaped) {
  const std::string_view bytes = report.download();
  for (size_t i = 0; i < shaped.size(); ++i) {
    int64_t words[kReportedShapeWords];
    std::memcpy(words, &bytes[i * sizeof(words)], sizeof(words));
    // Bit 31 only says that the sizes have 64 bits.
    const int64_t rank = std::min(words[0] & INT32_MAX, kReportedShapeWords - 1);
    Tensor& output = shaped[i]->tensor;
    const Tensor reported{output.type, {words + 1, words + 1 + rank}};
    if (!std::ranges::all_of(reported.shape, [](int64_t size) { return size >= 0; }) ||
        reported.elements() > output.elements()) {
      refuse("the kernel reports {} as {}, which does not fit in its {}", shaped[i]->name, reported.summary(),
             output.summary());
    }
    output.shape = reported.shape;
  }
}

size_t workspace_bytes(const host::Node& node) { return node.workspaces.empty() ? 0 : node.workspaces[0]; }

bool launch_operator(const Request& request, const LoadedKernel& kernel, OperatorCall& call) {
  const host::Node& node = call.node();
  std::vector<std::string> values = upload_operands(call);
  const std::vector<Buffer*> shaped = shaped_by_kernel(call);
  Buffer shapes{"the shapes", {find_element_type(ge::DT_INT64), {kReportedShapeWords * std::ssize(shaped)}}};
  if (!shaped.empty()) {
    shapes.tensor.fill(0);
    shapes.upload();
    values.push_back(pointer_value(shapes.address));
  }
  // A kernel may read a larger struct than its key's. The workspace comes last, so that nothing lies past its end.
  const void* tiling =
      upload_bytes("tiling", {static_cast<const char*>(node.tiling.GetData()), gert::TilingData::kCapacity});
  values.push_back(pointer_value(allocate_blocks("the workspace", static_cast<int64_t>(workspace_bytes(node)))));
  values.push_back(pointer_value(tiling));
  if (kernel.parameters().size() != values.size() ||
      !std::ranges::all_of(kernel.parameters(), &shim::EntryParameter::is_pointer)) {
    refuse("the kernel takes ({}), and {} passes {} pointers: its inputs, its outputs, the workspace and the tiling",
           fmt::join(kernel.names(), ", "), node.type, values.size());
  }
  kernel.take_as_workspace(values.size() - 2);
  const Writers writers(call.buffers());
  const uint32_t dynamic_ub_bytes =
      std::min(node.local_memory_bytes, System::current().chip().generation.bytes[Space::UB]);
  if (!kernel.launch(values, node.blocks, dynamic_ub_bytes)) return false;
  if (!shaped.empty()) adopt_reported_shapes(shapes, shaped);
  return deliver_results(call.buffers(), writers, request.tolerance);
}

bool has_only_empty_outputs(OperatorCall& call) {
  const size_t inputs = call.node().inputs.tensors.size();
  const std::span<Buffer> outputs = call.buffers().subspan(inputs);
  return !outputs.empty() &&
         std::ranges::all_of(outputs, [](const Buffer& output) { return output.tensor.elements() == 0; });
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

void LoadedOperator::compile(const OperatorCall& call, uint64_t tiling_key) const {
  request_.on_stage(Stage::KernelBuild);
  const LoadedKernel kernel(request_, plan_kernel(project_, definition_, call, tiling_key, request_.kernel));
}

bool LoadedOperator::run(OperatorCall& call) const {
  fmt::print("{} on {}: {} -> {}\n", definition_.op_type, System::current().chip().name, call.summary(false),
             call.summary(true));
  std::fflush(stdout);
  if (has_only_empty_outputs(call) && !definition_.core.launches_when_empty) {
    fmt::print("every output is empty, so no kernel is launched\n");
    upload_operands(call);
    return deliver_results(call.buffers(), Writers(call.buffers()), request_.tolerance);
  }
  request_.on_stage(Stage::Tiling);
  call.tile();
  request_.on_stage(Stage::KernelBuild);
  const host::Node& node = call.node();
  const KernelBuild build = plan_kernel(project_, definition_, call, node.tiling_key, request_.kernel);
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
  return launch_operator(request_, kernel, call);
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
