#pragma once

#include "emu/api/aclnn/resident.h"
#include "emu/op/operator_launch.h"
#include "isa/host/aclnn_objects.h"

namespace ascemu::aclnn {

gert::Shape shape_of(const op::Dims& sizes);

// A tensor that a caller gives for an input or an output. A list has one for each element.
struct GivenTensor {
  enum class Place : uint8_t {
    Gm,
    // Contiguous, and copied to GM for each launch.
    Host,
    // An output, of which only the type and the shape are given.
    Nowhere,
  };

  std::string name;
  aclTensor tensor;
  Place place = Place::Gm;
};

// An operator bound to its arguments and tiled: the first phase of a call.
class PreparedCall {
 public:
  // The types and shapes of outputs that are not given are inferred.
  PreparedCall(ResidentOperator& resident, std::vector<GivenTensor> tensors, std::vector<op::Named> attributes,
               std::function<void(op::Stage)> on_stage);

  size_t workspace_bytes() const { return op::workspace_bytes(tiled_.call->node()); }
  std::vector<GivenTensor>& tensors() { return tensors_; }
  op::OperatorCall& call() { return *tiled_.call; }
  // Null for an output that was not given.
  GivenTensor* given_for(const op::Buffer& buffer);

  // With no workspace it makes one. Afterwards each buffer has its address, which may be one of the temporaries.
  Status launch(void* workspace, op::Temporaries& temporaries);

 private:
  std::string describe(const GivenTensor& given) const;
  const void* values_of(const std::string& buffer_name);
  GivenTensor* find(const std::string& buffer_name);
  const ops::OpParamDef& declaration_of(const std::string& name) const;
  bool needs_packing(const GivenTensor& given) const;
  void* place_in_gm(const op::Buffer& buffer, op::Temporaries& temporaries);

  const ops::OpDef& definition_;
  std::vector<GivenTensor> tensors_;
  ResidentOperator::Tiled tiled_;
  std::deque<std::string> packed_values_;
};

}  // namespace ascemu::aclnn
