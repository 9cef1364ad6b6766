#pragma once

#include "emu/op/attributes.h"
#include "emu/op/buffer.h"
#include "emu/op/combinations.h"
#include "emu/op/run.h"

namespace ascemu::op {

// A declared input or output, with what the user gave for it.
struct Operand {
  const ops::OpParamDef* definition;
  bool is_output = false;
  // An input's tensors, or what an output holds at first.
  std::vector<TensorSource> sources;
  std::vector<TensorText> files;
  std::vector<TensorSource> expectations;

  const ElementType* type = nullptr;
  ge::Format format = ge::FORMAT_ND;
  // Its tensors among those of the call.
  size_t first = 0;
  size_t count = 0;
};

// An operator's definition bound to the user's tensors and attributes, with the types and shapes of its outputs
// settled.
class OperatorCall {
 public:
  OperatorCall(const ops::OpDef& definition, const gert::OpImpl& functions, const OperatorRequest& request);

  // Runs the tiling function, which leaves its choices in the node.
  void tile();

  const host::Node& node() const { return node_; }
  // The inputs and then the outputs.
  const std::vector<Operand>& operands() const { return operands_; }
  std::span<Buffer> buffers() { return buffers_; }
  std::span<Buffer> buffers_of(const Operand& operand) { return buffers().subspan(operand.first, operand.count); }
  // As host code is told of it.
  const gert::Tensor& description_of(const Buffer& buffer) const;
  // The input whose memory an output shares, or else the buffer itself.
  const Buffer& owner_of(const Buffer& buffer) const;
  // "x1 float16[8], x2 float16[8]".
  std::string summary(bool outputs) const;

 private:
  void gather_operands(const OperatorRequest& request);
  void make_inputs(uint64_t seed);
  void choose_output_types();
  void choose_output_shapes();
  void make_outputs(uint64_t seed);

  void settle_type(size_t index);
  void describe_to_node(bool outputs);
  std::vector<std::optional<Dims>> inferred_shapes();
  std::string stage(const char* function) const;
  void warn_of_undeclared_reads() const;

  const ops::OpDef& definition_;
  const gert::OpImpl& functions_;
  Attributes attributes_;
  Combinations combinations_;
  std::vector<Operand> operands_;
  std::vector<Buffer> buffers_;
  std::vector<Named> in_place_;
  // Messages speak of options only if this is empty.
  std::function<const void*(const std::string&)> values_of_;
  host::Node node_;
};

}  // namespace ascemu::op
