#pragma once

#include <functional>

#include "emu/op/numbers.h"
#include "isa/host/op_def.h"

namespace ascemu::op {

// "float16"; the framework's own name for a type that we lack.
std::string type_name(ge::DataType type);
// ND in a definition stands for these too.
bool only_names_axes(ge::Format format);

// The combinations of types and formats that a definition allows, narrowed down step by step. Parameters are counted
// through the inputs and then the outputs.
class Combinations {
 public:
  explicit Combinations(const ops::OpDef& definition);

  // These refuse what no remaining combination has. `label` names the argument.
  void require(size_t parameter, ge::DataType type, const std::string& label);
  void require(size_t parameter, ge::Format format, const std::string& label);
  // These change nothing then.
  void prefer(size_t parameter, ge::DataType type);
  void prefer(size_t parameter, ge::Format format);

  // In the first combination that is left.
  ge::DataType type_of(size_t parameter) const { return rows_.front()[parameter].types.front(); }
  ge::Format format_of(size_t parameter) const { return rows_.front()[parameter].formats.front(); }
  struct Choice {
    ge::DataType type;
    ge::Format format;
  };
  // Those that are left, with a choice for each parameter. Parameters whose type is free take each in step.
  std::vector<std::vector<Choice>> rows() const;
  // In any that is left.
  std::vector<std::string> type_names(size_t parameter) const;

 private:
  struct Cell {
    std::vector<ge::DataType> types;
    std::vector<ge::Format> formats;
  };

  template <class Value>
  bool narrow(size_t parameter, std::vector<Value> Cell::* list, const std::vector<size_t>& leaders, Value value);

  std::string op_type_;
  std::vector<std::vector<Cell>> rows_;
  // The parameter that each one follows, or itself.
  std::vector<size_t> type_leaders_;
  std::vector<size_t> format_leaders_;
  // "x1 float32", for each requirement so far.
  std::vector<std::string> settled_;
};

}  // namespace ascemu::op
