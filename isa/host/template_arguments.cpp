#include "isa/host/template_arguments.h"

#include <cstdio>

#include "isa/host/registered.h"

namespace ascemu::host {

std::vector<uint64_t> expand_uint_list(const std::vector<uint64_t>& list) {
  constexpr uint64_t kPlainList = 1;
  constexpr size_t kMostValues = 1 << 20;
  if (list.size() < 2) return {};
  std::vector<uint64_t> values;
  auto next = list.begin() + 1;
  for (uint64_t ranges = list[0] == kPlainList ? 0 : *next++; ranges > 0 && list.end() - next >= 2; --ranges) {
    for (uint64_t value = next[0]; value <= next[1] && values.size() < kMostValues; ++value) values.push_back(value);
    next += 2;
  }
  values.insert(values.end(), next, list.end());
  return values;
}

TemplateParameter::TemplateParameter(const char* name, TemplateKind kind, uint32_t bits, TemplateValues list)
    : name(name), kind(kind), bits(bits) {
  for (const TemplateValue& each : list) values.push_back(each.value);
  if (kind == TemplateKind::Uint) values = expand_uint_list(values);
}

TemplateArguments::TemplateArguments(const char* op_type, const char* const& selections,
                                     std::initializer_list<TemplateParameter> parameters)
    : parameters(parameters), selections(selections) {
  registered().template_arguments[op_type] = this;
}

TemplateArguments::~TemplateArguments() = default;

uint64_t TemplateArguments::encode(TemplateValues values) const {
  constexpr uint64_t kInvalidKey = ~uint64_t{0};
  registered().encoded_with = this;
  uint64_t key = 0;
  uint32_t shift = 0;
  const TemplateValue* given = values.begin();
  for (const TemplateParameter& parameter : parameters) {
    // As in the vendor's build, surplus values count for nothing, and missing ones leave their bits clear.
    if (given == values.end()) break;
    uint64_t code = given++->value;
    if (parameter.kind == TemplateKind::Uint) {
      const auto found = std::find(parameter.values.begin(), parameter.values.end(), code);
      if (found == parameter.values.end()) {
        std::fprintf(stderr, "ascemu: error: GET_TPL_TILING_KEY got %s = %llu, which ASCENDC_TPL_UINT_DECL lacks\n",
                     parameter.name, static_cast<unsigned long long>(code));
        return kInvalidKey;
      }
      code = found - parameter.values.begin();
    }
    if (shift < 64) key |= code << shift;
    shift += parameter.bits;
  }
  return key;
}

}  // namespace ascemu::host
