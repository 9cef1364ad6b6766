#include "emu/op/operator_call.h"

#include "emu/op/host_call.h"
#include "emu/system/system.h"

namespace ascemu::op {
namespace {

template <class Text>
std::vector<Text> texts_for(const ops::OpParamDef& parameter, const std::vector<Named>& given, const char* option) {
  std::vector<Text> texts;
  const std::vector<std::string> values = values_named(given, parameter.name);
  const bool is_list = parameter.presence == ops::DYNAMIC;
  if (values.size() > 1 && !is_list)
    refuse("{}{} is given {} times, and is not a list", option, parameter.name, values.size());
  for (const std::string& value : values) {
    const std::string index = is_list ? fmt::format("[{}]", texts.size()) : "";
    texts.emplace_back(fmt::format("{}{}{}", option, parameter.name, index), value);
  }
  return texts;
}

auto* text_at(auto& texts, size_t index) { return index < texts.size() ? &texts[index] : nullptr; }

gert::Shape to_shape(const Buffer& buffer, const Dims& dims) {
  if (dims.size() > gert::Shape::kMaxDimNum) {
    refuse("{} has {} dimensions, and a tensor may have {}", buffer.name, dims.size(), gert::Shape::kMaxDimNum);
  }
  gert::Shape shape;
  for (const int64_t size : dims) shape.AppendDim(size);
  return shape;
}

std::optional<Dims> known_dims(const gert::Shape& shape) {
  const Dims dims(&shape[0], &shape[0] + shape.GetDimNum());
  return std::ranges::all_of(dims, [](int64_t size) { return size >= 0; }) ? std::optional(dims) : std::nullopt;
}

std::optional<Dims> stated_shape(const Operand& output, size_t index) {
  for (const TensorText* text :
       {text_at(output.files, index), static_cast<const TensorText*>(text_at(output.sources, index))}) {
    if (text != nullptr && text->shape) return text->shape;
  }
  return std::nullopt;
}

}  // namespace

OperatorCall::OperatorCall(const ops::OpDef& definition, const gert::OpImpl& functions, const OperatorRequest& request)
    : definition_(definition),
      functions_(functions),
      attributes_(definition, request.attributes, /*from_options=*/!request.values_of),
      combinations_(definition),
      in_place_(request.in_place),
      values_of_(request.values_of) {
  node_.type = definition.op_type;
  node_.attributes.values = attributes_.values();
  node_.platform.chip = &System::current().chip();
  gather_operands(request);
  make_inputs(request.seed);
  choose_output_types();
  choose_output_shapes();
  make_outputs(request.seed);
}

void OperatorCall::gather_operands(const OperatorRequest& request) {
  std::vector<std::string> names;
  for (const ops::OpParamDef& input : definition_.inputs) operands_.push_back({&input, false});
  for (const ops::OpParamDef& output : definition_.outputs) operands_.push_back({&output, true});
  names.reserve(operands_.size());
  for (const Operand& operand : operands_) names.push_back(operand.definition->name);
  check_names(request.inputs, "--input", names);
  check_names(request.outputs, "--output", names);
  check_names(request.expectations, "--expect", names);
  check_names(request.in_place, "--in-place", names);

  for (size_t index = 0; index < operands_.size(); ++index) {
    Operand& operand = operands_[index];
    const ops::OpParamDef& declared = *operand.definition;
    operand.sources = texts_for<TensorSource>(declared, request.inputs, values_of_ ? "" : "--input ");
    // An input that is updated in place is also an output, of the same name.
    if (operand.is_output || std::ranges::count(names, declared.name) == 1) {
      operand.files = texts_for<TensorText>(declared, request.outputs, "--output ");
      operand.expectations = texts_for<TensorSource>(declared, request.expectations, "--expect ");
    }
    operand.first = buffers_.size();
    operand.count = std::max({operand.sources.size(), operand.files.size(), operand.expectations.size()});
    if (operand.is_output && declared.presence == ops::REQUIRED) operand.count = 1;
    if (!operand.is_output &&
        operand.sources.size() < std::max<size_t>(operand.count, declared.presence != ops::OPTIONAL)) {
      refuse("{} needs {}, of type {}", definition_.op_type,
             values_of_ ? declared.name : fmt::format("--input {}=TENSOR", declared.name),
             fmt::join(combinations_.type_names(index), " or "));
    }
    if (operand.count == 0 && declared.presence == ops::DYNAMIC) {
      if (values_of_) refuse("{} needs the tensors of the list {}", definition_.op_type, declared.name);
      refuse("{} of {} is a list; give --output {}=FILE once for each tensor", declared.name, definition_.op_type,
             declared.name);
    }
    for (size_t i = 0; i < operand.count; ++i) {
      const bool is_list = declared.presence == ops::DYNAMIC;
      buffers_.push_back(
          {.name = is_list ? fmt::format("{}[{}]", declared.name, i) : declared.name, .is_result = operand.is_output});
    }
    const auto require = [&](const TensorText& text) {
      if (text.type != nullptr) combinations_.require(index, text.type->code, text.label);
      if (text.format) combinations_.require(index, *text.format, text.label);
    };
    std::ranges::for_each(operand.sources, require);
    std::ranges::for_each(operand.files, require);
  }
}

void OperatorCall::settle_type(size_t index) {
  Operand& operand = operands_[index];
  const ge::DataType type = combinations_.type_of(index);
  combinations_.prefer(index, type);
  combinations_.prefer(index, ge::FORMAT_ND);
  operand.format = combinations_.format_of(index);
  combinations_.prefer(index, operand.format);
  operand.type = find_element_type(type);
  if (operand.type == nullptr)
    refuse("ascemu does not model {}, the type of {}", type_name(type), operand.definition->name);
  for (Buffer& buffer : buffers_of(operand)) buffer.tensor.type = operand.type;
}

void OperatorCall::make_inputs(uint64_t seed) {
  for (size_t index = 0; index < definition_.inputs.size(); ++index) {
    Operand& input = operands_[index];
    if (input.count != 0) settle_type(index);
    for (size_t i = 0; i < input.count; ++i) {
      Buffer& buffer = buffers_of(input)[i];
      buffer.tensor = input.sources[i].make(*input.type, seed);
      buffer.plan_result(text_at(input.files, i), text_at(input.expectations, i));
    }
  }
  describe_to_node(false);
}

void OperatorCall::describe_to_node(bool outputs) {
  host::Operands& side = outputs ? node_.outputs : node_.inputs;
  side = {};
  for (const Operand& operand : operands_) {
    if (operand.is_output != outputs) continue;
    side.declared.emplace_back(side.tensors.size(), operand.count);
    for (size_t i = 0; i < operand.count; ++i) {
      const Buffer& buffer = buffers_of(operand)[i];
      const TensorText* text = outputs && i < operand.files.size() ? &operand.files[i] : text_at(operand.sources, i);
      const ge::DataType type = operand.type != nullptr ? operand.type->code : ge::DT_UNDEFINED;
      const ge::Format format = text != nullptr ? text->format.value_or(operand.format) : operand.format;
      const void* values = buffer.tensor.bytes.empty() ? nullptr : buffer.tensor.bytes.data();
      if (values_of_ && !outputs) values = values_of_(buffer.name);
      gert::Tensor& tensor = side.tensors.emplace_back(to_shape(buffer, buffer.tensor.shape),
                                                       gert::CompileTimeTensorDesc(type, format), values);
      if (text == nullptr) continue;
      if (text->origin_format) tensor.SetOriginFormat(*text->origin_format);
      if (text->origin_shape) tensor.GetShape().MutableOriginShape() = to_shape(buffer, *text->origin_shape);
    }
  }
}

// The definition decides. Where it leaves a choice, type inference does, and then what is expected.
void OperatorCall::choose_output_types() {
  describe_to_node(true);
  gert::InferDataTypeContext context(node_);
  if (functions_.infer_type != nullptr)
    call_host_code(stage("type inference"), [&] { return functions_.infer_type(&context); });
  for (size_t index = definition_.inputs.size(); index < operands_.size(); ++index) {
    if (const gert::Tensor* inferred = node_.outputs.tensor(index - definition_.inputs.size(), 0)) {
      combinations_.prefer(index, inferred->GetDataType());
    }
    for (const TensorSource& expectation : operands_[index].expectations) {
      if (expectation.type != nullptr) combinations_.prefer(index, expectation.type->code);
    }
  }
  for (size_t index = 0; index < operands_.size(); ++index) settle_type(index);
  describe_to_node(true);
}

// An output starts as a scalar. A second run from another start tells a scalar from a shape that was never set.
std::vector<std::optional<Dims>> OperatorCall::inferred_shapes() {
  std::vector<gert::Tensor>& outputs = node_.outputs.tensors;
  std::vector<std::optional<Dims>> shapes(outputs.size());
  if (functions_.infer_shape == nullptr) return shapes;
  gert::InferShapeContext context(node_);
  const auto infer = [&] {
    return call_host_code(stage("shape inference"), [&] { return functions_.infer_shape(&context); });
  };
  if (!infer()) refuse("{} failed", stage("shape inference"));
  for (size_t i = 0; i < outputs.size(); ++i) {
    shapes[i] = known_dims(outputs[i].GetOriginShape());
    outputs[i].GetShape().MutableShape() = {ge::UNKNOWN_DIM_NUM};
  }
  if (std::ranges::count(shapes, Dims{}) == 0) return shapes;
  infer();
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (shapes[i] == Dims{}) shapes[i] = known_dims(outputs[i].GetOriginShape());
  }
  return shapes;
}

// A caller of the operator's aclnn interface allocates the outputs itself, so a stated shape outranks inference.
void OperatorCall::choose_output_shapes() {
  const std::span outputs = std::span(operands_).subspan(definition_.inputs.size());
  bool all_stated = true;
  for (const Operand& output : outputs) {
    for (size_t i = 0; i < output.count; ++i) all_stated = all_stated && stated_shape(output, i);
  }
  const std::vector<std::optional<Dims>> inferred =
      all_stated ? decltype(inferred)(node_.outputs.tensors.size()) : inferred_shapes();
  auto next_inferred = inferred.begin();
  for (const Operand& output : outputs) {
    const ops::OpParamDef& declared = *output.definition;
    const bool follows_shape = declared.follows == ops::FollowType::ALL || declared.follows == ops::FollowType::SHAPE;
    const auto followed = std::ranges::find(buffers_, declared.followed, &Buffer::name);
    for (size_t i = 0; i < output.count; ++i, ++next_inferred) {
      Buffer& buffer = buffers_of(output)[i];
      std::optional<Dims> shape = stated_shape(output, i);
      if (!shape) shape = *next_inferred;
      if (!shape && follows_shape && followed != buffers_.end()) shape = followed->tensor.shape;
      if (!shape && i < output.expectations.size()) shape = output.expectations[i].shape;
      if (!shape && values_of_)
        refuse("{} does not infer the shape of {}, so give that output", definition_.op_type, buffer.name);
      if (!shape) {
        refuse("{} does not infer the shape of {}; state it, as in --output {}={}.npy:8x2048", definition_.op_type,
               buffer.name, declared.name, declared.name);
      }
      buffer.tensor.shape = *shape;
    }
  }
}

const gert::Tensor& OperatorCall::description_of(const Buffer& buffer) const {
  const size_t index = &buffer - buffers_.data();
  const size_t inputs = node_.inputs.tensors.size();
  return index < inputs ? node_.inputs.tensors[index] : node_.outputs.tensors[index - inputs];
}

void OperatorCall::make_outputs(uint64_t seed) {
  for (Operand& output : std::span(operands_).subspan(definition_.inputs.size())) {
    const ops::OpParamDef& declared = *output.definition;
    for (size_t i = 0; i < output.count; ++i) {
      Buffer& buffer = buffers_of(output)[i];
      if (i < output.sources.size()) {
        TensorSource& source = output.sources[i];
        source.shape = buffer.tensor.shape;
        buffer.tensor = source.make(*output.type, seed);
      }
      if (!declared.initial_values.empty()) {
        const size_t listed = std::ranges::find(declared.types, output.type->code) - declared.types.begin();
        buffer.tensor.fill(declared.initial_values[listed < declared.initial_values.size() ? listed : 0].value);
      }
      buffer.plan_result(text_at(output.files, i), text_at(output.expectations, i));
    }
  }
  describe_to_node(true);
}

void OperatorCall::tile() {
  if (functions_.tiling == nullptr) {
    refuse("{} has no tiling function for {}; if it lies outside the project, add its file with --host-source",
           definition_.op_type, System::current().chip().name);
  }
  if (functions_.new_compile_info != nullptr) {
    node_.compile_info = {functions_.new_compile_info(), functions_.delete_compile_info};
  }
  const auto run = [this](const char* name, auto function, auto context) {
    if (function == nullptr || call_host_code(stage(name), [&] { return function(&context); })) return;
    refuse("{} failed", stage(name));
  };
  run("TilingParse function", functions_.parse_tiling, gert::TilingParseContext(node_));
  run("tiling function", functions_.tiling, gert::TilingContext(node_));
  warn_of_undeclared_reads();
  if (node_.blocks < 1 || node_.blocks > kMaxBlocks) {
    refuse("{} chose {} blocks; SetBlockDim takes 1 to {}", stage("tiling function"), node_.blocks, kMaxBlocks);
  }
  if (node_.tiling.GetDataSize() > gert::TilingData::kCapacity) {
    refuse("{} set a data size of {} bytes, and the capacity is {}", stage("tiling function"),
           node_.tiling.GetDataSize(), gert::TilingData::kCapacity);
  }
}

void OperatorCall::warn_of_undeclared_reads() const {
  for (size_t index = 0; index < definition_.inputs.size(); ++index) {
    const Operand& input = operands_[index];
    if (input.count == 0 || !node_.inputs.tensors[input.first].was_read()) continue;
    if (input.definition->read_by_host || (index < 64 && (functions_.host_inputs >> index & 1) != 0)) continue;
    fmt::print(stderr,
               "ascemu: warning: the host code of {} reads the values of {}; a card gives it them only if the input is "
               "declared with ValueDepend\n",
               definition_.op_type, input.definition->name);
  }
}

const Buffer& OperatorCall::owner_of(const Buffer& buffer) const {
  const size_t bracket = std::min(buffer.name.find('['), buffer.name.size());
  const std::vector<std::string> inputs = values_named(in_place_, buffer.name.substr(0, bracket));
  const std::string name = inputs.empty() ? buffer.name : inputs.back() + buffer.name.substr(bracket);
  const auto owner = std::ranges::find(buffers_, name, &Buffer::name);
  if (owner == buffers_.end()) refuse("{} cannot share the memory of {}, which was not given", buffer.name, name);
  if (!inputs.empty() && owner->tensor.size_in_bytes() < buffer.tensor.size_in_bytes()) {
    refuse("{} {} does not fit in {} {}", buffer.name, buffer.tensor.summary(), name, owner->tensor.summary());
  }
  return *owner;
}

std::string OperatorCall::summary(bool outputs) const {
  std::vector<std::string> parts;
  for (const Operand& operand : operands_) {
    for (size_t i = operand.first; operand.is_output == outputs && i < operand.first + operand.count; ++i) {
      parts.push_back(buffers_[i].name + " " + buffers_[i].tensor.summary());
    }
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string OperatorCall::stage(const char* function) const {
  return fmt::format("the {} of {}({})", function, definition_.op_type, summary(false));
}

}  // namespace ascemu::op
