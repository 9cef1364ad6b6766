#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "isa/model/enum.h"

// The template parameters of an operator's kernel, and how a tiling key holds their values: the first in the lowest
// bits, a Uint as its place in the declared list and any other as itself.

namespace ascemu::host {

// DataType stands for a C++ type, and Dtype for a number of the user's own.
ASCEMU_ENUM(TemplateKind, Dtype, DataType, Format, Uint, Bool, KernelType)

struct TemplateValue {
  template <class Number>
  TemplateValue(Number number) : value(static_cast<uint64_t>(number)) {}
  uint64_t value;
};
using TemplateValues = std::initializer_list<TemplateValue>;

// A Uint's list starts with ASCENDC_TPL_UI_RANGE, _LIST or _MIX. This gives the values that it stands for.
std::vector<uint64_t> expand_uint_list(const std::vector<uint64_t>& list);

struct TemplateParameter {
  TemplateParameter(const char* name, TemplateKind kind, uint32_t bits, TemplateValues list);

  const char* name;
  TemplateKind kind;
  uint32_t bits;
  std::vector<uint64_t> values;
};

struct TemplateArguments {
  TemplateArguments(const char* op_type, const char* const& selections,
                    std::initializer_list<TemplateParameter> parameters);
  TemplateArguments(const TemplateArguments&) = delete;
  ~TemplateArguments();

  // Says what is wrong and gives ~0, if the values are not those declared.
  uint64_t encode(TemplateValues values) const;

  std::vector<TemplateParameter> parameters;
  // The combinations that are compiled for a card, as the preprocessor left them. Like the vendor's tools we read them
  // as text, since they may name types that only the kernel declares: "@{name, 1, 2}, {:type, 0}, @...".
  const char* const& selections;
};

}  // namespace ascemu::host
