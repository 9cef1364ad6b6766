#pragma once

#include <deque>

#include "emu/op/request.h"
#include "isa/host/op_def.h"

namespace ascemu::op {

// "a list of integers".
const char* describe(ops::AttrKind kind);

// The values of an operator's attributes, in the forms that its host code reads.
class Attributes {
 public:
  // `from_options`: messages speak of --attr.
  Attributes(const ops::OpDef& definition, const std::vector<Named>& given, bool from_options = true);
  Attributes(const Attributes&) = delete;

  // They point into this object.
  const std::vector<const void*>& values() const { return values_; }

 private:
  // These give null if the text is not of that kind.
  const void* keep(ops::AttrKind kind, const std::string& text);
  const void* keep_numbers(NpyType type, const std::vector<Number>& numbers);
  std::optional<gert::ContinuousVector> keep_list(NpyType type, std::string_view text);

  std::vector<const void*> values_;
  std::deque<std::string> texts_;
  std::deque<std::vector<uint64_t>> numbers_;
  std::deque<std::vector<gert::ContinuousVector>> lists_;
};

}  // namespace ascemu::op
