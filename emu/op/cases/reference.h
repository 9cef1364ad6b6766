#pragma once

#include "emu/base/process.h"
#include "emu/op/cases/case.h"
#include "emu/op/cases/subject.h"
#include "emu/op/loaded_operator.h"

namespace ascemu::op {

// The operator's golden.py and input.py, where it has them.
std::vector<std::filesystem::path> reference_files(const Subject& subject);

struct ReferenceResult {
  // Why no result has a reference; empty if one has.
  std::string gap;
  // The operator's own function made the inputs, or was meant to and could not.
  bool inputs_made = false;
  bool inputs_unmade = false;
};

// The Python process that computes references, for this process and its copies.
class References {
 public:
  References(const std::string& python, const std::filesystem::path& scratch, double limit_seconds);
  ~References();

  // Lets the operator's Python files replace the inputs of a call, and gives its results their expected values.
  ReferenceResult apply(const Subject& subject, const ops::OpDef& definition, const Case& stated, OperatorCall& call,
                        const OperatorRequest& request) const;

 private:
  // Returns when the reply is there, or never will be.
  void ask(const std::filesystem::path& folder) const;

  double limit_seconds_;
  int scratch_folder_;
  std::string failure_;
  std::optional<Child> server_;
};

}  // namespace ascemu::op
