#pragma once

#include "emu/op/run.h"
#include "emu/op/tensor.h"
#include "isa/host/op_def.h"

namespace ascemu::op {

ASCEMU_ENUM(Outcome, Matched, Ran, Compiled, Differs, Fault, Crashed, TimedOut, NotCompiled, Refused, BadRow,
            Unsupported, Inconclusive, Skipped)

struct CaseTensor {
  // The operator settles a type that is null, and infers an output's missing shape.
  const ElementType* type = nullptr;
  std::optional<Dims> shape;
  ge::Format format = ge::FORMAT_ND;
  std::optional<Dims> origin_shape;
  std::optional<ge::Format> origin_format;

  // An input holds these values. Without any, it is random: between the first two of `range`, with the rest mixed in.
  std::vector<Number> values;
  std::vector<Number> range;
  // Those two were chosen to fit the shapes.
  bool is_made_up = false;

  // How near an output must be to its reference, and the share of its elements that may be further off.
  Tolerance tolerance;
  double outlier_share = 0;
};

// For each declared input or output: no tensor, one, or a list.
using CaseOperands = std::vector<std::vector<CaseTensor>>;

// One call of an operator.
struct Case {
  std::string name;
  // "FILE:LINE", or "the definition".
  std::string source;
  CaseOperands inputs;
  CaseOperands outputs;
  // As `ascemu op` takes them.
  std::vector<Named> attributes;
  std::vector<Named> in_place;
  // For the reference, as JSON. They may name more than the definition does.
  std::vector<Named> keywords;
  // If set, the kernel is only compiled, for this key.
  std::optional<uint64_t> compiled_key;

  // What we made up that the operator may not expect. A failure then proves nothing.
  std::string guess;
  // If set, the case is not run, for this cause.
  std::optional<Outcome> settled;
  std::string cause;

  void settle(Outcome outcome, std::string why);
  // Of all its tensors together.
  Number bytes() const;
  bool has_empty_tensor() const;
  void add_arguments(const ops::OpDef& definition, OperatorRequest& request) const;
};

// For handing cases from one process to another.
std::string encode_cases(const std::vector<Case>& cases);
std::vector<Case> decode_cases(std::string_view bytes);

}  // namespace ascemu::op
