// The two phases of every interface that `ascemu package` generates.

#include "emu/api/aclnn/prepared_call.h"
#include "emu/api/aclnn/signature.h"
#include "emu/api/aclnn_handles.h"
#include "emu/api/current.h"

namespace ascemu::aclnn {
namespace {

struct NullArgument : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

ResidentOperator& resident_for(const AscemuInterface& interface) {
  static std::mutex mutex;
  static auto& all = *new std::map<std::tuple<const Chip*, const void*, std::string>, std::optional<ResidentOperator>>;
  const std::lock_guard lock(mutex);
  // Each operator of a package has its own list of flags.
  std::optional<ResidentOperator>& resident = all[{&System::current().chip(), interface.flags, interface.op_type}];
  if (resident) return *resident;
  compile::Words flags;
  for (const char* const* flag = interface.flags; *flag != nullptr; ++flag) flags.emplace_back(*flag);
  return resident.emplace(interface.folder, interface.op_type, flags);
}

class Executor final : public aclOpExecutor {
 public:
  Executor(ResidentOperator& resident, const std::vector<Parameter>& parameters, const void* const* arguments,
           std::function<void(op::Stage)> on_stage) {
    for (const Parameter& parameter : parameters) {
      parameter.tensor != nullptr ? read_operand(parameter, *arguments++) : read_attribute(parameter, *arguments++);
    }
    for (HostValues& values : host_values_) store(values);
    prepared_.emplace(resident, std::move(tensors_), std::move(attributes_), std::move(on_stage));
  }

  size_t workspace_bytes() const { return prepared_->workspace_bytes(); }

  bool move(const aclTensor& tensor) override {
    for (size_t i = 0; i < handles_.size(); ++i) {
      if (handles_[i] == &tensor) prepared_->tensors()[i].tensor.storage = tensor.storage;
    }
    return std::ranges::count(handles_, &tensor) != 0;
  }

  Status launch(void* workspace, uint64_t bytes, StreamId stream) {
    if (workspace_bytes() != 0 && (bytes < workspace_bytes() || !System::current().gm_offset(workspace))) {
      op::refuse("the workspace must be {} bytes of device memory", workspace_bytes());
    }
    op::Temporaries temporaries(stream);
    Status status = prepared_->launch(workspace_bytes() != 0 ? workspace : nullptr, temporaries);
    for (const op::Operand& operand : prepared_->call().operands()) {
      if (!operand.definition->shape_from_kernel) continue;
      for (const op::Buffer& buffer : prepared_->call().buffers_of(operand)) tell_shape(buffer);
    }
    return status;
  }

 private:
  // An array or scalars, which become a tensor.
  struct HostValues {
    size_t index;
    const ops::OpParamDef* declared;
    std::vector<Number> numbers;
    std::string bytes;
  };

  template <class Object>
  static const Object& live(const Object* object, const std::string& name) {
    if (object == nullptr) throw NullArgument(name + " is null");
    if (!api::is_live(object))
      op::refuse("{} has been destroyed, or is not of the type that the interface declares", name);
    return *object;
  }

  template <class Object>
  static const Object& object_at(const Parameter& parameter, const void* argument) {
    return live(*static_cast<const Object* const*>(argument), parameter.c_name);
  }

  static Number number_in(const aclScalar& scalar, const std::string& name) {
    const ElementType* type = find_element_type(scalar.type);
    if (type == nullptr || !op::is_number(type->npy))
      op::refuse("ascemu does not model a scalar of {}, as {} is", op::type_name(scalar.type), name);
    return op::load_number(type->npy, scalar.GetData());
  }

  static std::vector<Number> numbers_at(const Parameter& parameter, const void* argument) {
    const auto all = [](const auto& array) { return std::vector<Number>(array.values.begin(), array.values.end()); };
    if (parameter.form == Form::BoolArray) return all(object_at<aclBoolArray>(parameter, argument));
    if (parameter.form == Form::FloatArray) return all(object_at<aclFloatArray>(parameter, argument));
    return all(object_at<aclIntArray>(parameter, argument));
  }

  void add(const std::string& name, const aclTensor& tensor) {
    tensors_.push_back({name, tensor});
    handles_.push_back(&tensor);
  }

  void add(const ops::OpParamDef& declared, std::vector<Number> numbers, ge::DataType own_type) {
    aclTensor tensor;
    tensor.reshape(declared.is_scalar ? gert::Shape{} : gert::Shape{std::ssize(numbers)});
    const bool is_listed = declared.types.empty() || std::ranges::count(declared.types, own_type) != 0;
    tensor.type = declared.scalar_type != ge::DT_UNDEFINED ? declared.scalar_type
                  : is_listed                              ? own_type
                                                           : declared.types[0];
    host_values_.push_back({tensors_.size(), &declared, std::move(numbers)});
    tensors_.push_back({declared.name, tensor, GivenTensor::Place::Host});
    handles_.push_back(nullptr);
  }

  // Once all tensors are known, since the type may be that of a later one.
  void store(HostValues& values) {
    aclTensor& tensor = tensors_[values.index].tensor;
    const ops::OpParamDef& declared = *values.declared;
    const auto like = std::ranges::find(
        tensors_, declared.scalar_like.empty() ? declared.followed : declared.scalar_like, &GivenTensor::name);
    if (like != tensors_.end()) tensor.type = like->tensor.type;
    const ElementType* type = find_element_type(tensor.type);
    if (type == nullptr || !op::is_number(type->npy))
      op::refuse("ascemu cannot convert {} to {}", declared.name, op::type_name(tensor.type));
    values.bytes.resize(values.numbers.size() * type->npy.bytes);
    for (size_t i = 0; i < values.numbers.size(); ++i) {
      const Number number = op::is_integer(type->npy) ? std::trunc(values.numbers[i]) : values.numbers[i];
      if (!op::store_number(type->npy, number, &values.bytes[i * type->npy.bytes])) {
        op::refuse("{} has the value {}, which {} cannot hold", declared.name, number, type->name);
      }
    }
    tensor.storage = values.bytes.data();
  }

  void read_operand(const Parameter& parameter, const void* argument) {
    const ops::OpParamDef& declared = *parameter.tensor;
    if (declared.presence == ops::OPTIONAL && *static_cast<const void* const*>(argument) == nullptr) return;
    const std::string element = "an element of " + parameter.c_name;
    if (parameter.form == Form::Tensor) return add(declared.name, object_at<aclTensor>(parameter, argument));
    if (parameter.form == Form::TensorList) {
      for (const aclTensor* tensor : object_at<aclTensorList>(parameter, argument).values)
        add(declared.name, live(tensor, element));
    } else if (parameter.form == Form::Scalar) {
      const auto& scalar = object_at<aclScalar>(parameter, argument);
      add(declared, {number_in(scalar, parameter.c_name)}, scalar.type);
    } else if (parameter.form == Form::ScalarList) {
      const std::vector<const aclScalar*>& scalars = object_at<aclScalarList>(parameter, argument).values;
      std::vector<Number> numbers;
      numbers.reserve(scalars.size());
      for (const aclScalar* scalar : scalars) numbers.push_back(number_in(live(scalar, element), element));
      add(declared, std::move(numbers), scalars.empty() ? ge::DT_FLOAT : scalars[0]->type);
    } else {
      add(declared, numbers_at(parameter, argument), ge::DT_INT64);
    }
  }

  void read_attribute(const Parameter& parameter, const void* argument) {
    std::string text;
    if (parameter.form == Form::Bool) {
      text = fmt::to_string(*static_cast<const bool*>(argument));
    } else if (parameter.form == Form::Double) {
      text = fmt::to_string(*static_cast<const double*>(argument));
    } else if (parameter.form == Form::Int) {
      text = fmt::to_string(*static_cast<const int64_t*>(argument));
    } else if (*static_cast<const void* const*>(argument) == nullptr) {
      if (parameter.attribute->required) throw NullArgument(parameter.c_name + " is null");
      return;
    } else if (parameter.form == Form::Text) {
      text = *static_cast<const char* const*>(argument);
    } else {
      text = fmt::format("[{:.21g}]", fmt::join(numbers_at(parameter, argument), ","));
    }
    attributes_.push_back({parameter.attribute->name, std::move(text)});
  }

  void tell_shape(const op::Buffer& buffer) {
    const GivenTensor* given = prepared_->given_for(buffer);
    const aclTensor* handle = given != nullptr ? handles_[given - prepared_->tensors().data()] : nullptr;
    if (api::is_live(handle)) const_cast<aclTensor*>(handle)->reshape(shape_of(buffer.tensor.shape));
  }

  std::vector<GivenTensor> tensors_;
  // For each tensor, what the caller gave. It may have been destroyed since.
  std::vector<const aclTensor*> handles_;
  std::vector<op::Named> attributes_;
  std::deque<HostValues> host_values_;
  std::optional<PreparedCall> prepared_;
};

// Callers seldom ask for the message, so it is printed too.
aclnnStatus run_phase(const aclnnStatus& code, const std::function<Status()>& work) {
  aclnnStatus refusal = OK;
  const auto refuse = [&refusal](aclnnStatus status, const std::exception& error) {
    fmt::print(stderr, "ascemu: error: {}\n", error.what());
    refusal = api::failure(status, error.what());
    return Status{};
  };
  const aclError status = api::call([&](System& system) {
    const System::Scope scope(system);
    try {
      return work();
    } catch (const NullArgument& error) {
      return refuse(ACLNN_ERR_PARAM_NULLPTR, error);
    } catch (const std::exception& error) {
      return refuse(code, error);
    }
  });
  return refusal != OK ? refusal : status;
}

}  // namespace
}  // namespace ascemu::aclnn

aclnnStatus ascemu_aclnn_prepare(const AscemuInterface* interface, const void* const* arguments,
                                 uint64_t* workspace_bytes, aclOpExecutor** executor) {
  using namespace ascemu;
  using namespace ascemu::aclnn;
  aclnnStatus code = ACLNN_ERR_INNER;
  return run_phase(code, [&] {
    if (workspace_bytes == nullptr || executor == nullptr) throw NullArgument("workspaceSize or executor is null");
    ResidentOperator& resident = resident_for(*interface);
    const auto parameters = parameters_of(resident.definition(), interface->version, interface->takes_tensors != 0);
    if (declaration_text(parameters) != interface->parameters) {
      op::refuse("{} has other parameters on the {} than when it was packaged; run `ascemu package` again",
                 interface->op_type, System::current().chip().name);
    }
    code = ACLNN_ERR_PARAM_INVALID;
    auto made = std::make_shared<Executor>(resident, parameters, arguments, [&code](op::Stage stage) {
      code = stage == op::Stage::Tiling ? ACLNN_ERR_INNER_TILING_ERROR : ACLNN_ERR_INNER_FIND_KERNEL_ERROR;
    });
    *workspace_bytes = made->workspace_bytes();
    *executor = api::new_handle<aclOpExecutor>(std::move(made));
    return Status{};
  });
}

aclnnStatus ascemu_aclnn_launch(void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor,
                                aclrtStream stream) {
  using namespace ascemu;
  using namespace ascemu::aclnn;
  const aclnnStatus status = run_phase(ACLNN_ERR_PARAM_INVALID, [&] {
    if (!api::is_live(executor)) throw NullArgument("the executor is null, or has been used and is not repeatable");
    return static_cast<Executor*>(executor)->launch(workspace, workspace_bytes, api::id_of<StreamId>(stream));
  });
  if (api::is_live(executor) && !executor->repeatable) aclDestroyAclOpExecutor(executor);
  return status;
}
