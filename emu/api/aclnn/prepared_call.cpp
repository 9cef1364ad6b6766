#include "emu/api/aclnn/prepared_call.h"

#include <cstring>

#include "emu/system/system.h"

namespace ascemu::aclnn {
namespace {

std::string sizes_text(const gert::Shape& shape) {
  return shape.IsScalar() ? "scalar" : fmt::format("[{}]", fmt::join(&shape[0], &shape[0] + shape.GetDimNum(), ","));
}

View view_of(const aclTensor& tensor) {
  if (tensor.is_contiguous() || !op::only_names_axes(tensor.format)) {
    const gert::Shape& shape = op::only_names_axes(tensor.format) ? tensor.shape : tensor.storage_shape;
    return {tensor.GetData(), ge::GetSizeInBytes(shape.GetShapeSize(), tensor.type)};
  }
  View view{tensor.GetData(), ge::GetSizeInBytes(1, tensor.type)};
  for (size_t axis = 0; axis < tensor.strides.size(); ++axis) {
    view.axes.push_back({tensor.shape[axis], tensor.strides[axis] * view.element_bytes});
  }
  return view;
}

void throw_if_failed(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message);
}

}  // namespace

gert::Shape shape_of(const op::Dims& sizes) {
  gert::Shape shape;
  for (const int64_t size : sizes) shape.AppendDim(size);
  return shape;
}

PreparedCall::PreparedCall(ResidentOperator& resident, std::vector<GivenTensor> tensors,
                           std::vector<op::Named> attributes, std::function<void(op::Stage)> on_stage)
    : definition_(resident.definition()), tensors_(std::move(tensors)) {
  op::OperatorRequest arguments;
  for (const GivenTensor& given : tensors_) arguments.inputs.push_back({given.name, describe(given)});
  arguments.attributes = std::move(attributes);
  arguments.on_stage = std::move(on_stage);
  arguments.values_of = [this](const std::string& name) { return values_of(name); };
  tiled_ = resident.tile(arguments);
}

const ops::OpParamDef& PreparedCall::declaration_of(const std::string& name) const {
  const auto input = std::ranges::find(definition_.inputs, name, &ops::OpParamDef::name);
  return input != definition_.inputs.end() ? *input
                                           : *std::ranges::find(definition_.outputs, name, &ops::OpParamDef::name);
}

bool PreparedCall::needs_packing(const GivenTensor& given) const {
  return !view_of(given.tensor).axes.empty() && !declaration_of(given.name).takes_strides;
}

// As a tensor of the command line, with no values.
std::string PreparedCall::describe(const GivenTensor& given) const {
  const aclTensor& tensor = given.tensor;
  const ElementType* type = find_element_type(tensor.type);
  if (type == nullptr) op::refuse("ascemu does not model {}, the type of {}", op::type_name(tensor.type), given.name);
  const std::span sizes(&tensor.shape[0], tensor.shape.GetDimNum());
  const auto is_negative = [](int64_t number) { return number < 0; };
  if (std::ranges::any_of(sizes, is_negative) || tensor.Size() < 0)
    op::refuse("{} has the shape {}", given.name, sizes_text(tensor.shape));
  if (given.place == GivenTensor::Place::Gm && !tensor.IsEmpty() && !System::current().gm_offset(tensor.GetData())) {
    op::refuse("{} is not in device memory", given.name);
  }
  if (needs_packing(given)) {
    if (std::ranges::none_of(definition_.inputs, &ops::OpParamDef::auto_contiguous) &&
        !declaration_of(given.name).auto_contiguous) {
      op::refuse("{} is not contiguous, and the definition of {} has no AutoContiguous", given.name,
                 definition_.op_type);
    }
    if (std::ranges::any_of(tensor.strides, is_negative) || ge::GetSizeInBytes(8, tensor.type) < 8) {
      op::refuse("{} has a negative stride, or strides within a byte, which ascemu does not model", given.name);
    }
  }
  if (!op::only_names_axes(tensor.format)) {
    return fmt::format("empty:{}:{}:{}:origin={}:origin=ND", type->name, sizes_text(tensor.storage_shape),
                       ge::GetFormatName(tensor.format), sizes_text(tensor.shape));
  }
  // Frameworks call every tensor of four axes NCHW, so such a name counts only if the definition has it.
  const std::vector<ge::Format>& listed = declaration_of(given.name).formats;
  const bool is_stated = std::ranges::count(listed, tensor.format) != 0 ||
                         (!listed.empty() && std::ranges::none_of(listed, op::only_names_axes));
  return fmt::format("empty:{}:{}{}{}", type->name, sizes_text(tensor.shape), is_stated ? ":" : "",
                     is_stated ? ge::GetFormatName(tensor.format) : "");
}

// "x", or "x[2]" in a list.
GivenTensor* PreparedCall::find(const std::string& buffer_name) {
  const size_t bracket = std::min(buffer_name.find('['), buffer_name.size());
  int index = bracket < buffer_name.size() ? std::stoi(buffer_name.substr(bracket + 1)) : 0;
  for (GivenTensor& given : tensors_) {
    if (buffer_name.compare(0, bracket, given.name) == 0 && index-- == 0) return &given;
  }
  return nullptr;
}

GivenTensor* PreparedCall::given_for(const op::Buffer& buffer) { return find(buffer.name); }

// The first phase has no stream to wait for, so this look is not checked.
const void* PreparedCall::values_of(const std::string& buffer_name) {
  const GivenTensor& given = *find(buffer_name);
  if (given.tensor.IsEmpty()) return nullptr;
  if (given.place == GivenTensor::Place::Host) return given.tensor.GetData();
  System& system = System::current();
  View view = view_of(given.tensor);
  const int64_t offset = *system.gm_offset(view.start);
  bool is_allocated = false;
  system.between_calls([&] { is_allocated = system.machine().gm().holds(offset, view.span()); });
  // The launch shows what the kernel touches of a tensor that is larger than its memory.
  if (!is_allocated) return nullptr;
  const std::byte* bytes = system.machine().gm().base() + offset;
  if (view.axes.empty()) return bytes;
  if (!declaration_of(given.name).read_by_host) return nullptr;
  const View packed = view.packed_at(nullptr);
  std::string& values = packed_values_.emplace_back(packed.span(), '\0');
  for_each_run(packed, view,
               [&](int64_t to, int64_t from, int64_t size) { std::memcpy(&values[to], bytes + from, size); });
  return values.data();
}

void* PreparedCall::place_in_gm(const op::Buffer& buffer, op::Temporaries& temporaries) {
  const GivenTensor* given = given_for(buffer);
  const int64_t bytes = buffer.tensor.size_in_bytes();
  if (given == nullptr || given->place == GivenTensor::Place::Nowhere || bytes == 0) {
    return temporaries.keep(op::allocate_blocks(buffer.name, bytes));
  }
  void* data = given->tensor.GetData();
  if (given->place == GivenTensor::Place::Host) {
    return temporaries.keep(
        op::upload_bytes(buffer.name, {static_cast<const char*>(data), static_cast<size_t>(bytes)}));
  }
  if (!needs_packing(*given)) return data;
  const View view = view_of(given->tensor);
  const View packed = view.packed_at(temporaries.keep(op::allocate_blocks(buffer.name, bytes)));
  throw_if_failed(System::current().copy(packed, view, temporaries.stream()));
  return packed.start;
}

Status PreparedCall::launch(void* workspace, op::Temporaries& temporaries) {
  System& system = System::current();
  for (op::Buffer& buffer : call().buffers()) {
    const op::Buffer& owner = call().owner_of(buffer);
    buffer.address = &owner == &buffer ? place_in_gm(buffer, temporaries) : owner.address;
    // The definition's InitValue.
    if (const std::string& first = buffer.tensor.bytes; !first.empty()) {
      const void* staged = temporaries.keep(op::upload_bytes(buffer.name, first));
      throw_if_failed(system.copy({buffer.address, staged, std::ssize(first)}, temporaries.stream()));
    }
  }
  if (tiled_.kernel == nullptr) return {};
  Status status = op::launch_operator(*tiled_.kernel, call(), workspace, temporaries);
  for (const op::Buffer& buffer : call().buffers()) {
    const GivenTensor* given = given_for(buffer);
    if (!status.ok() || !buffer.is_result || given == nullptr || !needs_packing(*given)) continue;
    const View view = view_of(given->tensor);
    status = system.copy(view, view.packed_at(buffer.address), temporaries.stream());
  }
  return status;
}

}  // namespace ascemu::aclnn
