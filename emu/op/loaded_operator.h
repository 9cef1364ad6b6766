#pragma once

#include "emu/op/library.h"
#include "emu/op/operator_call.h"
#include "emu/op/project.h"
#include "isa/host/template_arguments.h"

namespace ascemu::op {

// An operator whose host code is in this process, for good. The request must outlast it.
class LoadedOperator {
 public:
  explicit LoadedOperator(const OperatorRequest& request);

  const Project& project() const { return project_; }
  const ops::OpDef& definition() const { return definition_; }
  const gert::OpImpl& functions() const;
  Project::Entry entry() const;
  // Null unless the kernel is a template.
  const host::TemplateArguments* template_arguments() const;

  // False if every output is empty.
  bool needs_launch(OperatorCall& call) const;
  KernelBuild plan(const OperatorCall& call, uint64_t tiling_key) const;
  void compile(const OperatorCall& call, uint64_t tiling_key) const;
  // Tiles, compiles the kernel and launches it. Returns false if a comparison differed.
  bool run(OperatorCall& call) const;

 private:
  const OperatorRequest& request_;
  Project project_;
  ops::OpDef definition_;
};

}  // namespace ascemu::op
