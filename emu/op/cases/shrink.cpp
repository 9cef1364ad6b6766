#include "emu/op/cases/shrink.h"

#include "emu/op/cases/made_up_data.h"

namespace ascemu::op {
namespace {

// Keeps an axis of whole fractals so.
int64_t halved(int64_t size) {
  constexpr int64_t kUnit = 64;
  return size >= 2 * kUnit && size % kUnit == 0 ? size / (2 * kUnit) * kUnit : size / 2;
}

template <class Visit>
void for_each_shape(Case& call, Visit visit) {
  for (CaseOperands* side : {&call.inputs, &call.outputs}) {
    for (std::vector<CaseTensor>& operand : *side) {
      for (CaseTensor& tensor : operand) {
        // Stated values settle their tensor's shape.
        if (tensor.values.size() > 1 && !tensor.is_made_up) continue;
        if (tensor.shape) visit(*tensor.shape);
        if (tensor.origin_shape) visit(*tensor.origin_shape);
      }
    }
  }
}

// Few tilings restrict the batch, which is the first axis of the first input.
int64_t axis_to_cut(Case& call, bool prefers_batch) {
  int64_t batch = 0;
  int64_t longest = 0;
  for_each_shape(call, [&](const Dims& shape) {
    if (batch == 0 && !shape.empty()) batch = shape[0];
    for (const int64_t size : shape) longest = std::max(longest, size);
  });
  return prefers_batch && batch > 1 ? batch : longest;
}

}  // namespace

std::vector<Case> shrunk_forms(const ops::OpDef& definition, const Case& large, Number limit_bytes) {
  std::vector<Case> forms;
  for (const bool prefers_batch : {true, false}) {
    Case call = large;
    for (int64_t size = 0; call.bytes() > limit_bytes && (size = axis_to_cut(call, prefers_batch)) > 1;) {
      for_each_shape(call, [size](Dims& shape) { std::ranges::replace(shape, size, halved(size)); });
    }
    if (call.bytes() > limit_bytes) continue;
    const auto is_made_up = [](const auto& operand) { return std::ranges::any_of(operand, &CaseTensor::is_made_up); };
    if (std::ranges::any_of(call.inputs, is_made_up)) make_up_data(definition, call);
    call.name += ".shrunk";
    // One input has no other to fit.
    const auto inputs = std::ranges::count_if(call.inputs, [](const auto& operand) { return !operand.empty(); });
    if (inputs > 1) call.guess = "smaller shapes, to keep under --max-size";
    forms.push_back(std::move(call));
  }
  return forms;
}

}  // namespace ascemu::op
