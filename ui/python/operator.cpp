#include "ui/python/callable.h"

namespace ascemu::python {
namespace {

class Operator final : public Callable {
 public:
  Operator(const std::filesystem::path& folder, const std::string& type, const compile::Words& flags)
      : resident_(folder, type, flags) {
    const ops::OpDef& definition = resident_.definition();
    for (const auto* side : {&definition.inputs, &definition.outputs}) {
      for (const ops::OpParamDef& parameter : *side) {
        if (std::ranges::count(names_, parameter.name) == 0) names_.push_back(parameter.name);
      }
    }
    tensor_names_ = names_.size();
    for (const ops::OpAttrDef& attribute : definition.attributes) names_.push_back(attribute.name);
    description = fmt::format("{}({})", definition.op_type, fmt::join(names_, ", "));
  }

  void call(const std::vector<Argument>& arguments, int64_t /*blocks*/, MakeResult make) override {
    std::vector<aclnn::GivenTensor> tensors;
    std::vector<op::Named> attributes;
    for (const Argument& argument : arguments) {
      const size_t index = std::ranges::find(names_, argument.name) - names_.begin();
      if (index == names_.size()) op::refuse("{} has no argument '{}'", description, argument.name);
      if (argument.kind == Argument::Kind::None) continue;
      if (index < tensor_names_) {
        tensors.push_back(tensor_from(argument));
      } else if (argument.kind == Argument::Kind::Value) {
        attributes.push_back({argument.name, argument.text});
      } else {
        op::refuse("attribute {} must be a number, a string or a list", argument.name);
      }
    }
    aclnn::PreparedCall prepared(resident_, std::move(tensors), std::move(attributes), [](op::Stage /*stage*/) {});
    op::Temporaries temporaries(StreamId::Default);
    const Results results(prepared.launch(nullptr, temporaries), make);
    for (const op::Buffer& buffer : prepared.call().buffers()) {
      if (buffer.is_result) results.deliver(buffer);
    }
  }

 private:
  aclnn::GivenTensor tensor_from(const Argument& argument) const {
    using Place = aclnn::GivenTensor::Place;
    if (!argument.is_tensor()) op::refuse("{} must be an array or a tensor, not {}", argument.name, argument.text);
    const op::Tensor described = argument.tensor(argument.name);
    const bool is_empty = argument.kind == Argument::Kind::Empty;
    if (is_empty && std::ranges::count(resident_.definition().inputs, argument.name, &ops::OpParamDef::name) != 0) {
      op::refuse("{} is an input, so it needs values", argument.name);
    }
    if (described.shape.size() > gert::Shape::kMaxDimNum) op::refuse("{} has too many axes", argument.name);
    aclnn::GivenTensor given{argument.name,
                             {.type = described.type->code, .storage = argument.memory},
                             is_empty ? Place::Nowhere : Place::Host};
    given.tensor.reshape(aclnn::shape_of(described.shape));
    return given;
  }

  aclnn::ResidentOperator resident_;
  // Those of the tensors come first.
  std::vector<std::string> names_;
  size_t tensor_names_ = 0;
};

}  // namespace

std::unique_ptr<Callable> load_operator(const std::filesystem::path& folder, const std::string& type,
                                        const compile::Words& flags) {
  return std::make_unique<Operator>(folder, type, flags);
}

}  // namespace ascemu::python
