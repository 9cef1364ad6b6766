#include "emu/op/parameter_values.h"
#include "emu/op/structs.h"
#include "emu/system/system.h"
#include "ui/python/callable.h"

namespace ascemu::python {
namespace {

using Kind = Argument::Kind;

// The values of one launch, and the memory behind them.
class Launch {
 public:
  explicit Launch(const op::LoadedKernel& kernel) : kernel_(kernel) {}

  void add(const Argument& argument) {
    const auto& [is_pointer, type] = kernel_.parameters()[values_.size()];
    const std::string& name = kernel_.names()[values_.size()];
    if (is_pointer) return values_.push_back(op::pointer_value(pointer_to(argument, type, name)));
    if (type.type.kind == 's') return values_.push_back(struct_from(argument, type, name));
    if (argument.kind != Kind::Value) op::refuse("{} must be a number", name);
    values_.push_back(op::scalar_bytes(type, argument.text, name));
  }

  void run(int64_t blocks, MakeResult make) {
    const Results results(kernel_.launch(values_, {blocks}, temporaries_), make);
    for (const auto& [argument, buffer] : tensors_) {
      if (argument->kind == Kind::Array) results.copy(argument->memory, buffer.address, buffer.tensor.size_in_bytes());
      if (argument->kind == Kind::Empty) results.deliver(buffer);
    }
  }

 private:
  static std::string_view bytes_of(const Argument& argument) {
    return {static_cast<const char*>(argument.memory), std::stoull(argument.text)};
  }

  static std::string struct_from(const Argument& argument, const host::Reflection& type, const std::string& name) {
    if (argument.kind == Kind::Json) return op::struct_from_json(op::layout_of(type), argument.text, name);
    if (argument.kind != Kind::Bytes || bytes_of(argument).size() != type.type.bytes) {
      op::refuse("{} is a struct, so it takes a dict, or {} bytes", name, type.type.bytes);
    }
    return std::string(bytes_of(argument));
  }

  void* pointer_to(const Argument& argument, const host::Reflection& type, const std::string& name) {
    if (argument.is_tensor()) return upload(argument, type, name);
    if (argument.kind == Kind::None) return nullptr;
    if (argument.kind == Kind::Value) op::refuse("{} must be an array or a tensor, not {}", name, argument.text);
    if (argument.kind == Kind::Bytes) return temporaries_.keep(op::upload_bytes(name, bytes_of(argument)));
    if (argument.kind == Kind::Workspace) {
      kernel_.take_as_workspace(values_.size());
      const int64_t reserved = System::current().chip().generation.system_workspace_bytes;
      return temporaries_.keep(op::allocate_blocks(name, reserved + std::stoll(argument.text)));
    }
    const host::Reflection& pointee = type.type.kind == 's' ? type : kernel_.tiling_struct();
    if (pointee.type.kind != 's') op::refuse("{}: say which struct the dict fills, with tiling_struct=", name);
    return temporaries_.keep(op::upload_bytes(name, struct_from(argument, pointee, name)));
  }

  void* upload(const Argument& argument, const host::Reflection& type, const std::string& name) {
    op::Buffer buffer{name, argument.tensor(name)};
    if (const ElementType* pointee = op::pointee_of(type);
        pointee != nullptr && !op::can_pass_as(*buffer.tensor.type, *pointee)) {
      op::refuse("{} is {}, and the kernel takes {} there", name, buffer.tensor.type->name, pointee->name);
    }
    if (argument.kind == Kind::Empty) {
      buffer.address = op::allocate_blocks(name, buffer.tensor.size_in_bytes());
    } else if (void* shared = shared_with_earlier(argument, name)) {
      return shared;
    } else {
      buffer.address = op::upload_bytes(name, bytes_of(argument));
    }
    return temporaries_.keep(tensors_.emplace_back(&argument, std::move(buffer)).second.address);
  }

  // One array that is passed twice is one tensor in GM.
  void* shared_with_earlier(const Argument& argument, const std::string& name) const {
    const std::string_view own = bytes_of(argument);
    for (const auto& [earlier, buffer] : tensors_) {
      if (earlier->kind == Kind::Empty) continue;
      const std::string_view other = bytes_of(*earlier);
      if (own.begin() >= other.end() || other.begin() >= own.end()) continue;
      if (own.begin() == other.begin() && own.size() == other.size() && earlier->kind == argument.kind)
        return buffer.address;
      if (earlier->kind == Kind::Array || argument.kind == Kind::Array)
        op::refuse("{} overlaps {}; pass a copy of one", name, buffer.name);
    }
    return nullptr;
  }

  const op::LoadedKernel& kernel_;
  op::Temporaries temporaries_{StreamId::Default};
  std::vector<std::string> values_;
  std::vector<std::pair<const Argument*, op::Buffer>> tensors_;
};

class Kernel final : public Callable {
 public:
  Kernel(op::KernelBuild build, const compile::Words& flags)
      : request_(aclnn::request_with(flags)), build_(std::move(build)) {
    if (!std::filesystem::is_regular_file(build_.file)) op::refuse("{} is not a file", build_.file.string());
    build_.file = std::filesystem::absolute(build_.file);
    if (build_.kernel.empty()) build_.kernel = op::only_kernel_in(build_.file, "name=");
    if (!build_.tiling_struct.empty()) build_.flags.push_back("-DASCEMU_KEYED_TILING=" + build_.tiling_struct);
    kernel_ = aclnn::load_resident_kernel(request_, build_);
    description = fmt::format("{}({})", build_.kernel, fmt::join(kernel_->names(), ", "));
  }

  void call(const std::vector<Argument>& arguments, int64_t blocks, MakeResult make) override {
    if (blocks < 1 || blocks > kMaxBlocks) op::refuse("blocks must be from 1 to {}", kMaxBlocks);
    // The struct that a file names is not always one that we can name too, so it is asked for only when needed.
    if (build_.tiling_struct.empty() && !has_looked_for_struct_ &&
        std::ranges::count(arguments, Kind::Json, &Argument::kind) != 0) {
      has_looked_for_struct_ = true;
      build_.tiling_struct = op::tiling_struct_named_in(build_.file);
      if (!build_.tiling_struct.empty()) kernel_ = aclnn::load_resident_kernel(request_, build_);
    }
    Launch launch(*kernel_);
    for (const Argument* argument : in_order(arguments)) launch.add(*argument);
    launch.run(blocks, make);
  }

 private:
  // Those without a name come first.
  std::vector<const Argument*> in_order(const std::vector<Argument>& arguments) const {
    const std::vector<std::string>& names = kernel_->names();
    if (arguments.size() > names.size()) op::refuse("{} is given {} arguments", description, arguments.size());
    std::vector<const Argument*> ordered(names.size());
    for (size_t i = 0; i < arguments.size(); ++i) {
      const std::string& name = arguments[i].name;
      const size_t index = name.empty() ? i : std::ranges::find(names, name) - names.begin();
      if (index == names.size()) op::refuse("{} has no argument '{}'", description, name);
      if (std::exchange(ordered[index], &arguments[i]) != nullptr) op::refuse("{} is given twice", name);
    }
    const auto missing = std::ranges::find(ordered, nullptr);
    if (missing != ordered.end()) op::refuse("{} needs {}", description, names[missing - ordered.begin()]);
    return ordered;
  }

  op::Request request_;
  op::KernelBuild build_;
  std::unique_ptr<op::LoadedKernel> kernel_;
  bool has_looked_for_struct_ = false;
};

}  // namespace

std::unique_ptr<Callable> load_kernel(op::KernelBuild build, const compile::Words& flags) {
  return std::make_unique<Kernel>(std::move(build), flags);
}

}  // namespace ascemu::python
