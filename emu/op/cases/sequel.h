#pragma once

#include <span>

#include "emu/op/cases/jobs.h"
#include "emu/op/cases/suite.h"
#include "emu/op/loaded_operator.h"

namespace ascemu::op {

// Further cases of one operator, which depend on how the earlier ones went.
class Sequel {
 public:
  virtual ~Sequel() = default;

  // Once all the cases so far have ended.
  virtual bool goes_on(std::span<const Case> cases, std::span<CaseResult> results) = 0;
  // In the process of a job, where whatever it changes is lost. It leaves the next cases in the note "cases".
  virtual void propose(const Job& job, const LoadedOperator& loaded, const OperatorRequest& request) = 0;
  // When that job has left them.
  virtual void adopt(const Job& job) = 0;
  // At the end of the run.
  virtual void conclude(std::vector<CaseResult>& results) = 0;
};

}  // namespace ascemu::op
