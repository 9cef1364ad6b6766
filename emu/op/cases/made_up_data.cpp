#include "emu/op/cases/made_up_data.h"

#include <numeric>

#include "emu/op/chip_names.h"
#include "emu/op/words.h"

namespace ascemu::op {
namespace {

// A longer input is only given a range.
constexpr int64_t kMostListedValues = 16384;

// What the whole numbers of an input have to fit.
struct Extents {
  // Of all the other inputs.
  int64_t shortest_axis = 0;
  // The first axes of the first of those, and of the first output; 0 if unknown.
  int64_t input_rows = 0;
  int64_t output_rows = 0;
  Dims output;
};

Extents extents_of(const ops::OpDef& definition, const Case& call) {
  Extents extents{INT64_MAX};
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    for (const CaseTensor& tensor : call.inputs[i]) {
      const Dims shape = tensor.shape.value_or(Dims{});
      if (shape.empty() || holds_indices(definition.inputs[i])) continue;
      extents.shortest_axis = std::min(extents.shortest_axis, std::ranges::min(shape));
      if (extents.input_rows == 0) extents.input_rows = shape[0];
    }
  }
  extents.shortest_axis = extents.shortest_axis == INT64_MAX ? 2 : std::max<int64_t>(extents.shortest_axis, 1);
  if (!call.outputs.empty() && !call.outputs[0].empty()) extents.output = call.outputs[0][0].shape.value_or(Dims{});
  if (!extents.output.empty()) extents.output_rows = extents.output[0];
  return extents;
}

// Spread evenly from 0 to below `end`, and distinct if there is room.
std::vector<Number> ascending(int64_t count, int64_t end) {
  std::vector<Number> values;
  values.reserve(count);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t value = i * end / count;
    values.push_back(static_cast<Number>(value));
  }
  return values;
}

// Nothing if any indices will do.
std::vector<Number> whole_values(const ops::OpParamDef& input, int64_t count, const Extents& extents) {
  const std::string& name = input.name;
  const auto only = [](int64_t value) { return std::vector{static_cast<Number>(value)}; };
  if (count == 0 || count > kMostListedValues) return {};
  if (name_has(name, "grouplist groupindex cumsum cnt counts experttoken")) {
    // Operators take either the sizes of groups or their running sums, and this is both.
    std::vector<Number> values(count, 0);
    values.back() = static_cast<Number>(extents.input_rows);
    return values;
  }
  if (name_has(name, "axes")) return ascending(count, count);
  if (count == 1 && extents.output_rows > 0 && name_has(name, "dim0 numsegments")) return only(extents.output_rows);
  if (count <= std::ssize(extents.output) && name_has(name, "shape size") && !name_has(name, "split")) {
    return {extents.output.end() - count, extents.output.end()};
  }
  if (name_has(name, "pad offset begin start axis dim")) return only(0);
  if (name_has(name, "shape size len bound num step stride") || folded(name) == "k") {
    return only(extents.shortest_axis);
  }
  // Sizes are made of these.
  if (name_has(name, "repeat") || (input.read_by_host && !name_has(name, "perm"))) return only(1);
  const bool is_order = name_has(name, "sorted rowid perm pos");
  if (is_order && (count == extents.input_rows || count == extents.output_rows)) return ascending(count, count);
  if (is_order || name_has(name, "segment")) return ascending(count, extents.shortest_axis);
  if (count > extents.shortest_axis) return {};
  // Equal indices would have two cores write one place.
  std::vector<Number> values = ascending(count, extents.shortest_axis);
  std::ranges::rotate(values, values.begin() + count / 2);
  return values;
}

}  // namespace

bool name_has(const std::string& name, std::string_view parts) {
  const std::string plain = folded(name);
  return std::ranges::any_of(split(parts, " "),
                             [&](const std::string& part) { return plain.find(part) != plain.npos; });
}

bool holds_indices(const ops::OpParamDef& input) {
  return !input.types.empty() && std::ranges::all_of(input.types, [](ge::DataType code) {
    const ElementType* type = find_element_type(code);
    return type != nullptr && is_whole(type->part) && type->npy.bytes >= sizeof(int32_t);
  });
}

// An index is kept inside every axis. Inputs after the first are often divisors, scales and variances.
void make_up_data(const ops::OpDef& definition, Case& call) {
  const Extents extents = extents_of(definition, call);
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const ops::OpParamDef& declared = definition.inputs[i];
    for (CaseTensor& tensor : call.inputs[i]) {
      if ((!tensor.values.empty() && !tensor.is_made_up) || tensor.type == nullptr) continue;
      tensor.is_made_up = true;
      if (holds_indices(declared)) {
        const int64_t count = Tensor{tensor.type, tensor.shape.value_or(Dims{})}.elements();
        tensor.values = whole_values(declared, count, extents);
        tensor.range = {0, static_cast<Number>(extents.shortest_axis - 1)};
        if (call.guess.empty()) call.guess = "the values of " + declared.name;
      } else if (i > 0 && tensor.type->code != ge::DT_BOOL) {
        tensor.range = is_whole(tensor.type->part) ? std::vector<Number>{1, 7} : std::vector<Number>{0.125, 1};
      }
    }
  }
}

}  // namespace ascemu::op
