#include "emu/op/cases/case.h"

#include <cmath>
#include <cstring>

#include "emu/op/cases/literal.h"

namespace ascemu::op {
namespace {

std::string dims_text(const Dims& dims) { return dims.empty() ? "scalar" : fmt::to_string(fmt::join(dims, "x")); }

std::string numbers_text(const std::vector<Number>& numbers) {
  std::vector<std::string> texts;
  std::ranges::transform(numbers, std::back_inserter(texts), number_text);
  return fmt::to_string(fmt::join(texts, ","));
}

// Tables give one range to every type, so it often holds more than a type can.
std::string data_text(const CaseTensor& tensor, const ops::OpParamDef& declared) {
  if (!tensor.values.empty()) return numbers_text(tensor.values);
  const ElementType* type =
      tensor.type != nullptr || declared.types.empty() ? tensor.type : find_element_type(declared.types[0]);
  if (tensor.range.size() < 2 || type == nullptr) return "random";
  std::vector<Number> mixed_in(tensor.range.begin() + 2, tensor.range.end());
  Number ends[] = {tensor.range[0], tensor.range[1]};
  const auto [least, most] = limits_of(*type);
  const bool whole = is_whole(type->part);
  const auto fitted = [&](Number value) {
    return std::isnan(value) ? 0 : std::clamp(whole ? std::trunc(value) : value, least, most);
  };
  if (!whole && !std::isfinite(ends[0]) && number_text(ends[0]) == number_text(ends[1]) &&
      is_number(component_of(type->npy))) {
    return number_text(ends[0]);
  }
  for (Number& end : ends) {
    if (!std::isfinite(end)) mixed_in.push_back(end);
    end = fitted(end);
  }
  for (Number& value : mixed_in) value = whole ? fitted(value) : value;
  return fmt::format("random:{}..{}{}", number_text(std::min(ends[0], ends[1])),
                     number_text(std::max(ends[0], ends[1])),
                     mixed_in.empty() ? "" : ":with=" + numbers_text(mixed_in));
}

std::string layout_text(const CaseTensor& tensor) {
  std::string text = tensor.type != nullptr ? fmt::format(":{}", tensor.type->name) : "";
  if (tensor.shape) text += ":" + dims_text(*tensor.shape);
  if (tensor.format != ge::FORMAT_ND) text += fmt::format(":{}", ge::GetFormatName(tensor.format));
  if (tensor.origin_shape && tensor.origin_shape != tensor.shape) text += ":origin=" + dims_text(*tensor.origin_shape);
  if (tensor.origin_format.value_or(tensor.format) != tensor.format) {
    text += fmt::format(":origin={}", ge::GetFormatName(*tensor.origin_format));
  }
  return text;
}

// The processes are copies of one another, so a plain value means the same in each, even a pointer into a table.
class CaseCodec {
 public:
  explicit CaseCodec(std::optional<std::string_view> to_read) : to_read_(to_read) {}

  template <class... Values>
  void operator()(Values&... values) {
    (pass(values), ...);
  }

  std::string written;

 private:
  template <class Value>
  void pass(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      // A pointer into a constant table passes as it is, since the reader is a fork of the same program.
      constexpr size_t kBytes = sizeof(Value);  // NOLINT(bugprone-sizeof-expression)
      if (!to_read_) {
        written.append(reinterpret_cast<const char*>(&value), kBytes);
        return;
      }
      if (to_read_->size() < kBytes) throw std::runtime_error("the list of cases is cut short");
      to_read_->copy(reinterpret_cast<char*>(&value), kBytes);
      to_read_->remove_prefix(kBytes);
    } else {
      size_t size = value.size();
      pass(size);
      value.resize(size);
      for (auto& item : value) pass(item);
    }
  }
  void pass(std::optional<Dims>& dims) {
    bool present = dims.has_value();
    pass(present);
    if (present) pass(dims ? *dims : dims.emplace());
  }
  void pass(Named& named) { (*this)(named.name, named.value); }
  void pass(CaseTensor& it) {
    (*this)(it.type, it.shape, it.format, it.origin_shape, it.origin_format, it.values, it.range, it.is_made_up,
            it.tolerance, it.outlier_share);
  }
  void pass(Case& it) {
    (*this)(it.name, it.source, it.inputs, it.outputs, it.attributes, it.in_place, it.keywords, it.compiled_key,
            it.guess, it.settled, it.cause);
  }

  std::optional<std::string_view> to_read_;
};

}  // namespace

void Case::settle(Outcome outcome, std::string why) {
  settled = outcome;
  cause = std::move(why);
}

Number Case::bytes() const {
  Number total = 0;
  for (const CaseOperands* side : {&inputs, &outputs}) {
    for (const std::vector<CaseTensor>& operand : *side) {
      for (const CaseTensor& tensor : operand) {
        Number size = tensor.type != nullptr ? tensor.type->npy.bytes : sizeof(float);
        for (const int64_t axis : tensor.shape.value_or(Dims{})) size *= axis;
        total += size;
      }
    }
  }
  return total;
}

bool Case::has_empty_tensor() const {
  const auto is_empty = [](const CaseTensor& tensor) {
    return tensor.shape && std::ranges::count(*tensor.shape, 0) > 0;
  };
  return std::ranges::any_of(inputs, [&](const auto& operand) { return std::ranges::any_of(operand, is_empty); });
}

void Case::add_arguments(const ops::OpDef& definition, OperatorRequest& request) const {
  for (size_t i = 0; i < inputs.size(); ++i) {
    for (const CaseTensor& tensor : inputs[i]) {
      request.inputs.push_back(
          {definition.inputs.at(i).name, data_text(tensor, definition.inputs[i]) + layout_text(tensor)});
    }
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    for (const CaseTensor& tensor : outputs[i]) {
      request.outputs.push_back({definition.outputs.at(i).name, layout_text(tensor)});
    }
  }
  request.attributes = attributes;
  request.in_place = in_place;
}

std::string encode_cases(const std::vector<Case>& cases) {
  CaseCodec codec(std::nullopt);
  std::vector<Case> copy = cases;
  codec(copy);
  return codec.written;
}

std::vector<Case> decode_cases(std::string_view bytes) {
  std::vector<Case> cases;
  CaseCodec{bytes}(cases);
  return cases;
}

}  // namespace ascemu::op
