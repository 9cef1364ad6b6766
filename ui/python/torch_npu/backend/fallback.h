#pragma once

// Runs any other operator of PyTorch on the CPU, and tells the checks what it has read and written.

#include <ATen/core/dispatch/Dispatcher.h>

#include <cstring>
#include <deque>
#include <span>

#include "on_host.h"

namespace ascemu::npu {

inline c10::IValue map_tensors(const c10::IValue& value, const std::function<at::Tensor(const at::Tensor&)>& map) {
  if (value.isTensor()) return value.toTensor().defined() ? map(value.toTensor()) : value;
  if (!value.isTensorList() && !value.isOptionalTensorList()) return value;
  c10::impl::GenericList list = value.toList().copy();
  for (size_t i = 0; i < list.size(); ++i) list.set(i, map_tensors(list.get(i), map));
  return list;
}

inline std::span<char> span_of(const at::Tensor& cpu_tensor) {
  return {static_cast<char*>(cpu_tensor.data_ptr()), static_cast<size_t>(view_of(cpu_tensor).span())};
}

class Fallback {
 public:
  Fallback(const c10::OperatorHandle& op, torch::jit::Stack arguments) : op_(op), arguments_(std::move(arguments)) {
    for (size_t i = 0; i < arguments_.size(); ++i) {
      if (arguments_[i].isDevice()) {
        check_device(arguments_[i].toDevice());
        arguments_[i] = c10::Device(at::kCPU);
      }
      map_tensors(arguments_[i],
                  [&](const at::Tensor& tensor) { return note(tensor, schema().arguments()[i]), tensor; });
    }
  }

  torch::jit::Stack run() {
    const bool waits = gives_the_host_a_value();
    if (waits) wait_for_stream();
    for (Operand& operand : operands_) {
      operand.source = in_rows(operand.tensor);
      operand.cpu = operand.is_fresh() ? at::empty(operand.tensor.sizes(), operand.tensor.options().device(at::kCPU))
                                       : on_host(operand.source, operand.uninitialized);
      if (!operand.is_read) operand.uninitialized.clear();
    }
    const bool is_doubtful =
        std::ranges::any_of(operands_, [](const Operand& it) { return !it.uninitialized.empty(); });
    const std::vector<Trial> trials = is_doubtful && !is_random() ? run_trials() : std::vector<Trial>();
    Trial real;
    for (const Operand& operand : operands_) real.operands.push_back(operand.cpu);
    call(real);
    const bool ignores_them = !trials.empty() && agrees(real, trials);

    for (const Operand& operand : operands_) note_use(operand, ignores_them);
    for (size_t i = 0; i < real.returns.size(); ++i) real.returns[i] = result(i, real.returns[i]);
    check_acl(framework::note_work(schema().name().c_str(), uses_, current_stream));
    if (waits) wait_for_stream();
    return std::move(real.returns);
  }

 private:
  struct Operand {
    at::Tensor tensor;
    bool is_read = false;
    bool is_written = false;
    bool is_out = false;

    // An `out` that is nothing else is computed apart, since the operator may resize it.
    bool is_fresh() const { return is_out && !is_read; }

    at::Tensor source;
    at::Tensor cpu;
    std::vector<ViewBytes> uninitialized;
    // Only if it is written and has uninitialised bytes: its span before, and which bytes the operator has left alone.
    std::vector<char> before;
    std::vector<bool> untouched;
  };

  // One run of the operator.
  struct Trial {
    std::vector<at::Tensor> operands;
    torch::jit::Stack returns;
    std::deque<std::vector<char>> memory;
  };

  const c10::FunctionSchema& schema() const { return op_.schema(); }
  bool is_random() const { return op_.hasTag(at::Tag::nondeterministic_seeded); }

  // On a card these wait for the stream.
  bool gives_the_host_a_value() const {
    const bool only_indexes = schema().name() == "aten::index";
    return op_.hasTag(at::Tag::data_dependent_output) || (op_.hasTag(at::Tag::dynamic_output_shape) && !only_indexes);
  }

  Operand* operand_for(const at::Tensor& tensor) {
    const auto found = std::ranges::find_if(operands_, [&](const Operand& it) { return it.tensor.is_same(tensor); });
    return found != operands_.end() ? &*found : nullptr;
  }

  void note(const at::Tensor& tensor, const c10::Argument& argument) {
    const bool writes = argument.alias_info() != nullptr && argument.alias_info()->isWrite();
    if (!tensor.is_privateuseone()) {
      // Numbers and indices may be on the CPU.
      TORCH_CHECK((tensor.dim() == 0 && !writes) || argument.name() == "indices",
                  "Expected all tensors to be on the same device, but argument '", argument.name(), "' of ",
                  schema().name(), " is on ", tensor.device(), " and another is on npu:0");
      return;
    }
    if (writes) check_writable(tensor);
    Operand* operand = operand_for(tensor);
    if (operand == nullptr) operand = &operands_.emplace_back(Operand{tensor});
    const bool only_fills = is_random() || schema().name() == "aten::fill_" || schema().name() == "aten::zero_";
    operand->is_read |= !writes || !(argument.is_out() || only_fills);
    operand->is_written |= writes;
    operand->is_out |= argument.is_out();
  }

  void call(Trial& trial) {
    for (const c10::IValue& argument : arguments_) {
      trial.returns.push_back(map_tensors(argument, [&](const at::Tensor& tensor) {
        const Operand* operand = operand_for(tensor);
        return operand != nullptr ? trial.operands[operand - operands_.data()] : tensor;
      }));
    }
    op_.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), &trial.returns);
  }

  // As floats these are NaN and a large number, and as integers -1 and a number that is no valid index.
  static char filling(const at::Tensor& tensor, size_t trial) {
    if (tensor.scalar_type() == at::kBool) return trial == 0 ? 1 : 0;
    return trial == 0 ? '\xff' : c10::isIntegralType(tensor.scalar_type(), false) ? '\x01' : '\x7b';
  }

  // Whether an operator uses uninitialised bytes, as a sum does and a gather of other rows does not, is found by
  // running it on copies with other values in their place. Gives none if that makes it fail.
  std::vector<Trial> run_trials() {
    std::vector<Trial> trials(2);
    for (Operand& operand : operands_) {
      if (operand.is_written && !operand.uninitialized.empty())
        operand.before.assign(span_of(operand.cpu).begin(), span_of(operand.cpu).end());
    }
    for (size_t number = 0; number < trials.size(); ++number) {
      Trial& trial = trials[number];
      for (const Operand& operand : operands_) {
        if (operand.is_fresh() || (!operand.is_written && operand.uninitialized.empty())) {
          trial.operands.push_back(operand.is_fresh() ? operand.cpu.clone() : operand.cpu);
          continue;
        }
        std::vector<char>& bytes = trial.memory.emplace_back(span_of(operand.cpu).begin(), span_of(operand.cpu).end());
        for (const auto [begin, end] : operand.uninitialized)
          std::memset(&bytes[begin], filling(operand.cpu, number), end - begin);
        trial.operands.push_back(cpu_tensor_at(bytes.data(), operand.cpu));
      }
      try {
        call(trial);
      } catch (const std::exception&) {
        return {};
      }
    }
    return trials;
  }

  static bool is_same(const c10::IValue& a, const c10::IValue& b) {
    if (a.isTensorList()) return std::ranges::equal(a.toListRef(), b.toListRef(), is_same);
    if (!a.isTensor()) return a == b || (a.isDouble() && std::isnan(a.toDouble()) && std::isnan(b.toDouble()));
    if (!a.toTensor().defined()) return true;
    const at::Tensor first = a.toTensor().contiguous(), second = b.toTensor().contiguous();
    return first.sizes() == second.sizes() && std::ranges::equal(span_of(first), span_of(second));
  }

  // Each byte must be the same after every run, or be an uninitialised one that every run has left alone.
  static bool agrees_in_place(Operand& operand, std::span<const char> first, std::span<const char> second) {
    const std::span<const char> real = span_of(operand.cpu);
    const char first_filling = filling(operand.cpu, 0), second_filling = filling(operand.cpu, 1);
    operand.untouched.resize(real.size());
    for (const auto [begin, end] : operand.uninitialized) {
      for (int64_t at = begin; at < end; ++at) {
        operand.untouched[at] =
            first[at] == first_filling && second[at] == second_filling && real[at] == operand.before[at];
      }
    }
    for (size_t at = 0; at < real.size(); ++at) {
      if ((first[at] != real[at] || second[at] != real[at]) && !operand.untouched[at]) return false;
    }
    return true;
  }

  bool agrees(const Trial& real, const std::vector<Trial>& trials) {
    for (size_t i = 0; i < operands_.size(); ++i) {
      Operand& operand = operands_[i];
      const at::Tensor &first = trials[0].operands[i], &second = trials[1].operands[i];
      if (!operand.is_written) continue;
      if (operand.before.empty() ? !is_same(operand.cpu, first) || !is_same(operand.cpu, second)
                                 : !agrees_in_place(operand, span_of(first), span_of(second))) {
        return false;
      }
    }
    for (size_t i = 0; i < real.returns.size(); ++i) {
      if (schema().returns()[i].alias_info() != nullptr) continue;
      if (!is_same(real.returns[i], trials[0].returns[i]) || !is_same(real.returns[i], trials[1].returns[i]))
        return false;
    }
    return true;
  }

  void note_use(const Operand& operand, bool ignores_uninitialized) {
    using Kind = ViewUse::Kind;
    if (operand.is_fresh()) return store(npu::resize(operand.tensor, operand.cpu.sizes(), {}), operand.cpu);
    const View view = view_of(operand.source);
    // Reads come first, while what was uninitialised still counts as that.
    if (operand.is_read) uses_.insert(uses_.begin(), {ignores_uninitialized ? Kind::Peek : Kind::Read, view});
    if (!operand.is_written) return;
    if (!ignores_uninitialized || operand.before.empty()) return uses_.push_back({Kind::Write, view});
    for_each_run(view, [&](ViewBytes run) {
      const auto first = operand.untouched.begin(), last = first + run.end;
      for (auto begin = std::find(first + run.begin, last, false); begin != last;) {
        const auto end = std::find(begin, last, true);
        uses_.push_back({Kind::Write, {static_cast<char*>(view.start) + (begin - first), end - begin}});
        begin = std::find(end, last, false);
      }
    });
  }

  void store(const at::Tensor& to, const at::Tensor& values) {
    on_host(to).copy_(values);
    uses_.push_back({ViewUse::Kind::Write, view_of(to)});
  }

  c10::IValue result(size_t index, const c10::IValue& on_cpu) {
    if (const c10::AliasInfo* alias = schema().returns()[index].alias_info()) {
      TORCH_CHECK(alias->isWrite(), "ascemu does not model the view ", schema().name(), " on the npu");
      const auto same = std::ranges::find_if(schema().arguments(), [&](const c10::Argument& it) {
        return it.alias_info() != nullptr && *it.alias_info() == *alias;
      });
      return arguments_.at(same - schema().arguments().begin());
    }
    return map_tensors(on_cpu, [&](const at::Tensor& values) {
      const at::Tensor dense = values.is_non_overlapping_and_dense() ? values : values.contiguous();
      at::Tensor in_gm = empty_strided(dense.sizes(), dense.strides(), dense.scalar_type());
      store(in_gm, dense);
      return in_gm;
    });
  }

  const c10::OperatorHandle& op_;
  torch::jit::Stack arguments_;
  std::vector<Operand> operands_;
  std::vector<ViewUse> uses_;
};

inline void fall_back(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  Fallback fallback(op, torch::jit::pop(*stack, op.schema().arguments().size()));
  for (c10::IValue& result : fallback.run()) stack->push_back(std::move(result));
}

}  // namespace ascemu::npu
