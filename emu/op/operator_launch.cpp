#include "emu/op/operator_launch.h"

#include <cstring>

#include "emu/system/system.h"

namespace ascemu::op {
namespace {

// A kernel reports each shape that it computes as a rank and up to eight sizes.
constexpr int64_t kReportedShapeWords = 9;

// One for each input and output.
std::vector<std::string> operand_pointers(OperatorCall& call, Temporaries& temporaries) {
  std::vector<std::string> values;
  for (const Operand& operand : call.operands()) {
    std::vector<const Buffer*> tensors;
    for (const Buffer& buffer : call.buffers_of(operand)) tensors.push_back(&buffer);
    const ops::OpParamDef& declared = *operand.definition;
    values.push_back(pointer_value(declared.presence == ops::DYNAMIC
                                       ? temporaries.keep(upload_list(declared.name, tensors))
                                   : tensors.empty() ? nullptr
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

}  // namespace

Status launch_operator(const LoadedKernel& kernel, OperatorCall& call, void* workspace, Temporaries& temporaries) {
  const host::Node& node = call.node();
  std::vector<std::string> values = operand_pointers(call, temporaries);
  const std::vector<Buffer*> shaped = shaped_by_kernel(call);
  Buffer shapes{"the shapes", {find_element_type(ge::DT_INT64), {kReportedShapeWords * std::ssize(shaped)}}};
  if (!shaped.empty()) {
    shapes.tensor.fill(0);
    shapes.upload();
    values.push_back(pointer_value(temporaries.keep(shapes.address)));
  }
  // A kernel may read a larger struct than its key's. The workspace comes last, so that nothing lies past its end.
  const void* tiling = temporaries.keep(
      upload_bytes("tiling", {static_cast<const char*>(node.tiling.GetData()), gert::TilingData::kCapacity}));
  if (workspace == nullptr) {
    workspace = temporaries.keep(allocate_blocks("the workspace", static_cast<int64_t>(workspace_bytes(node))));
  }
  values.push_back(pointer_value(workspace));
  values.push_back(pointer_value(tiling));
  if (kernel.parameters().size() != values.size() ||
      !std::ranges::all_of(kernel.parameters(), &shim::EntryParameter::is_pointer)) {
    refuse("the kernel takes ({}), and {} passes {} pointers: its inputs, its outputs, the workspace and the tiling",
           fmt::join(kernel.names(), ", "), node.type, values.size());
  }
  kernel.take_as_workspace(values.size() - 2);
  System& system = System::current();
  const LaunchConfig config{
      .blocks = node.blocks,
      .dynamic_ub_bytes = std::min(node.local_memory_bytes, system.chip().generation.bytes[Space::UB]),
      .batch_mode = node.schedule_mode == 1};
  Status status = kernel.launch(values, config, temporaries);
  if (shaped.empty() || !status.ok()) return status;
  status = system.synchronize(temporaries.stream());
  if (status.ok()) adopt_reported_shapes(shapes, shaped);
  return status;
}

}  // namespace ascemu::op
