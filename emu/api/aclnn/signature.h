#pragma once

#include <string>
#include <vector>

#include "isa/host/op_def.h"

// The first phase of an operator's aclnn interface, as its definition gives it.

namespace ascemu::aclnn {

ASCEMU_ENUM(Form, Tensor, TensorList, Scalar, ScalarList, Bool, Double, Int, Text, BoolArray, FloatArray, IntArray)

struct Parameter {
  Form form = Form::Tensor;
  // "const aclTensor* biasOptional" is these two.
  std::string c_type;
  std::string c_name;
  // The definition has one or the other.
  const ops::OpParamDef* tensor = nullptr;
  const ops::OpAttrDef* attribute = nullptr;
};

// Inputs, attributes and outputs, without those that a later version adds. With `takes_tensors`, an input whose values
// the host code reads is a tensor and not an array.
std::vector<Parameter> parameters_of(const ops::OpDef& definition, uint32_t version, bool takes_tensors);
uint32_t last_version_of(const ops::OpDef& definition);
// Each with a comma after it.
std::string declaration_text(const std::vector<Parameter>& parameters);

}  // namespace ascemu::aclnn
