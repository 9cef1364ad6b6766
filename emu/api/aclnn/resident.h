#pragma once

#include <memory>
#include <mutex>

#include "emu/op/library.h"
#include "emu/op/loaded_operator.h"
#include "isa/host/registered.h"

// Operators and kernels that stay in a process and are called again and again. All calls come within a System::Scope,
// and throw as those of emu/op do.

namespace ascemu::aclnn {

// A new folder, which is removed when the process ends. Findings get their lines from the libraries in it.
std::filesystem::path lasting_folder();
// Its flags for compiling, good in any working folder.
compile::Words lasting_flags(const compile::Invocation& invocation);
// With these flags, for the current System's chip.
op::Request request_with(const compile::Words& flags);
std::unique_ptr<op::LoadedKernel> load_resident_kernel(op::Request request, const op::KernelBuild& build);

class ResidentOperator {
 public:
  // The type may be empty if the project defines only one.
  ResidentOperator(const std::filesystem::path& folder, const std::string& op_type, const compile::Words& flags);

  const ops::OpDef& definition() const { return loaded_->definition(); }
  const op::Project& project() const { return loaded_->project(); }
  const op::OperatorRequest& request() const { return request_; }

  struct Tiled {
    std::unique_ptr<op::OperatorCall> call;
    // Null if the outputs are empty.
    const op::LoadedKernel* kernel = nullptr;
  };
  // Compiles the kernel if no call has needed this variant of it yet.
  Tiled tile(const op::OperatorRequest& arguments);

 private:
  // Host code registers into one table, which each operator borrows in turn.
  class Turn {
   public:
    explicit Turn(host::Registered& own);
    ~Turn();
    Turn(const Turn&) = delete;

   private:
    std::lock_guard<std::mutex> lock_;
    host::Registered& own_;
  };

  op::OperatorRequest request_;
  host::Registered registered_;
  std::optional<op::LoadedOperator> loaded_;
  // By the tiling key, and the type and format of each operand.
  std::map<std::vector<uint64_t>, std::unique_ptr<op::LoadedKernel>> kernels_;
};

}  // namespace ascemu::aclnn
