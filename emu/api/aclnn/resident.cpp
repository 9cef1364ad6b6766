#include "emu/api/aclnn/resident.h"

#include <unistd.h>

#include "emu/api/process/options.h"
#include "emu/base/files.h"
#include "emu/op/host_build.h"
#include "emu/system/system.h"

namespace ascemu::aclnn {
namespace {

std::mutex host_code_mutex;

struct Scratch {
  TemporaryFolder folder;
  pid_t owner = getpid();
};

std::atomic<Scratch*> scratch = nullptr;

// After the handlers of exit, which write the report and the trace.
__attribute__((destructor)) void remove_scratch() {
  if (const Scratch* made = scratch; made != nullptr && made->owner == getpid()) delete made;
}

}  // namespace

std::filesystem::path lasting_folder() {
  static const Scratch& root = *(scratch = new Scratch);
  static std::atomic<int> count = 0;
  std::filesystem::path folder = root.folder / fmt::format("{}-{}", getpid(), count++);
  std::filesystem::create_directories(folder);
  return folder;
}

compile::Words lasting_flags(const compile::Invocation& invocation) {
  compile::Words flags = op::with_absolute_paths(invocation.flags);
  if (!invocation.auto_sync) flags.emplace_back("--cce-auto-sync=off");
  if (invocation.variables) flags.emplace_back("--variables");
  return flags;
}

op::Request request_with(const compile::Words& flags) {
  const compile::Invocation given = compile::parse_invocation(flags);
  if (!given.inputs.empty()) op::refuse("'{}' is not a flag for compiling", given.inputs[0].word);
  op::Request request{.flags = compile::parse_invocation(lasting_flags(given)), .scratch = lasting_folder()};
  request.flags.generation = &System::current().chip().generation;
  return request;
}

std::unique_ptr<op::LoadedKernel> load_resident_kernel(op::Request request, const op::KernelBuild& build) {
  request.scratch = lasting_folder();
  // A library of kernels makes its generation the default, which here is the host's to choose.
  const Chip& usual = default_chip();
  auto kernel = std::make_unique<op::LoadedKernel>(request, build);
  set_default_chip(usual);
  return kernel;
}

ResidentOperator::Turn::Turn(host::Registered& own) : lock_(host_code_mutex), own_(own) {
  std::swap(own_, host::registered());
}

ResidentOperator::Turn::~Turn() { std::swap(own_, host::registered()); }

ResidentOperator::ResidentOperator(const std::filesystem::path& folder, const std::string& op_type,
                                   const compile::Words& flags)
    : request_{request_with(flags), folder, op_type} {
  const Turn turn(registered_);
  loaded_.emplace(request_);
}

ResidentOperator::Tiled ResidentOperator::tile(const op::OperatorRequest& arguments) {
  const Turn turn(registered_);
  Tiled tiled{std::make_unique<op::OperatorCall>(definition(), loaded_->functions(), arguments)};
  op::OperatorCall& call = *tiled.call;
  if (!loaded_->needs_launch(call)) return tiled;
  arguments.on_stage(op::Stage::Tiling);
  call.tile();
  std::vector<uint64_t> variant = {call.node().tiling_key};
  for (const op::Operand& operand : call.operands()) {
    variant.insert(variant.end(), {operand.count == 0, static_cast<uint64_t>(operand.type->code),
                                   static_cast<uint64_t>(operand.format)});
  }
  arguments.on_stage(op::Stage::KernelBuild);
  std::unique_ptr<op::LoadedKernel>& kernel = kernels_[variant];
  if (kernel == nullptr) kernel = load_resident_kernel(request_, loaded_->plan(call, call.node().tiling_key));
  tiled.kernel = kernel.get();
  return tiled;
}

}  // namespace ascemu::aclnn
