// Kernels let integers wrap on purpose, in hashes, masks and negative steps. So an operation is checked only if its
// result can reach the API as an offset, a count or a stride, and reported only if the true value fits the type neither
// as a signed nor as an unsigned number.

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "emu/compile/plugin/scalar_checks.h"

namespace ascemu::plugin {
namespace {

// DataCopyParams and its kin, but for those that hold data.
bool is_api_parameters(llvm::StringRef name) {
  return name.contains("AscendC") && name.contains("Params") && !name.contains("Pad") && !name.contains("InitConst");
}

// Works backwards from some values to all that they are computed from: through arithmetic, variables, members,
// parameters and results, in whatever order those run. A mask, a remainder or a shift to the right ends the search.
class IntegerSources {
 public:
  explicit IntegerSources(llvm::ArrayRef<llvm::Function*> functions) {
    for (llvm::Function* function : functions) {
      for (llvm::Instruction& instruction : llvm::instructions(*function)) {
        auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
        if (store == nullptr) continue;
        if (const std::optional<Field> field = field_at(store->getPointerOperand()))
          stored_[*field].push_back(store->getValueOperand());
      }
    }
  }

  llvm::SetVector<llvm::Value*> of(llvm::ArrayRef<llvm::Value*> values) {
    found_.clear();
    places_.clear();
    fields_.clear();
    found_.insert(values.begin(), values.end());
    for (size_t next = 0; next < found_.size(); ++next) follow(found_[next]);
    return found_;
  }

 private:
  template <class Visit>
  static void for_each_actual(llvm::Argument& parameter, Visit&& visit) {
    for (llvm::User* user : parameter.getParent()->users()) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(user);
      if (call != nullptr && call->getCalledFunction() == parameter.getParent() &&
          is_users_function(call->getFunction())) {
        visit(call->getArgOperand(parameter.getArgNo()));
      }
    }
  }

  void follow_place(llvm::Value* pointer) {
    if (!places_.insert(pointer).second) return;
    if (const std::optional<Field> field = field_at(pointer)) {
      if (fields_.insert(*field).second) found_.insert(stored_[*field].begin(), stored_[*field].end());
    } else if (llvm::Argument* reference = parameter_loaded_by(pointer)) {
      for_each_actual(*reference, [this](llvm::Value* actual) { follow_place(actual); });
    } else if (llvm::isa<llvm::AllocaInst>(pointer)) {
      for (llvm::User* user : pointer->users()) {
        auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        if (store != nullptr && store->getPointerOperand() == pointer) found_.insert(store->getValueOperand());
      }
    }
  }

  void follow(llvm::Value* value) {
    using Op = llvm::Instruction;
    if (auto* parameter = llvm::dyn_cast<llvm::Argument>(value))
      return for_each_actual(*parameter, [this](llvm::Value* actual) { found_.insert(actual); });
    auto* made = llvm::dyn_cast<llvm::Instruction>(value);
    if (made == nullptr) return;
    constexpr unsigned kPassOn[] = {Op::Add,  Op::Sub,  Op::Mul,   Op::UDiv, Op::SDiv,   Op::Shl,
                                    Op::ZExt, Op::SExt, Op::Trunc, Op::PHI,  Op::Select, Op::GetElementPtr};
    if (llvm::is_contained(kPassOn, made->getOpcode())) {
      found_.insert(made->value_op_begin(), made->value_op_end());
    } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(made)) {
      follow_place(load->getPointerOperand());
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(made);
               call != nullptr && is_users_function(call->getCalledFunction())) {
      for (llvm::BasicBlock& block : *call->getCalledFunction()) {
        auto* leave = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator());
        if (leave != nullptr && leave->getReturnValue() != nullptr) found_.insert(leave->getReturnValue());
      }
    }
  }

  llvm::DenseMap<Field, llvm::SmallVector<llvm::Value*, 2>> stored_;
  llvm::SetVector<llvm::Value*> found_;
  llvm::DenseSet<llvm::Value*> places_;
  llvm::DenseSet<Field> fields_;
};

// What the kernel hands to the API. On-chip offsets are left out, since the bounds of a buffer are far tighter.
struct ApiIntegers {
  // Offsets and strides in GM, which can pass 32 bits.
  std::vector<llvm::Value*> wide;
  // Counts and strides, which can pass 8 or 16 bits.
  std::vector<llvm::Value*> narrow;

  void add_parameter(llvm::Value* value) {
    if (value->getType()->isIntegerTy(1) || !value->getType()->isIntegerTy()) return;
    narrow.push_back(value);
    if (value->getType()->getIntegerBitWidth() >= 32) wide.push_back(value);
  }

  void add(llvm::Instruction& instruction) {
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      const std::optional<Field> field = field_at(store->getPointerOperand());
      if (field && is_api_parameters(field->first->getName())) add_parameter(store->getValueOperand());
      return;
    }
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || callee->getSubprogram() == nullptr || !callee->getName().contains("7AscendC") ||
        is_users_function(callee)) {
      return;
    }
    const llvm::StringRef symbol = callee->getName();
    const llvm::StringRef name = callee->getSubprogram()->getName().take_until([](char it) { return it == '<'; });
    const unsigned first = call->hasStructRetAttr() ? 2 : 1;
    if (symbol.starts_with("_ZN7AscendC12GlobalTensor") || symbol.starts_with("_ZNK7AscendC12GlobalTensor")) {
      if (call->arg_size() > first) wide.push_back(call->getArgOperand(first));
    } else if (name.contains("Params") && is_api_parameters(("AscendC::" + name).str())) {
      for (llvm::Value* argument : call->args()) add_parameter(argument);
    } else if (symbol.contains("11LocalTensor") && !symbol.contains("7AscendC11LocalTensor")) {
      add_counts(*call);
    }
  }

  // A scalar operand comes first, and a count or the last stride last. Between them a byte is a repeat count.
  void add_counts(llvm::CallBase& call) {
    llvm::SmallVector<llvm::Value*> integers;
    llvm::copy_if(call.args(), std::back_inserter(integers),
                  [](const llvm::Value* it) { return it->getType()->isIntegerTy(); });
    for (const auto& [index, value] : llvm::enumerate(integers)) {
      if (index + 1 == integers.size() || (index > 0 && value->getType()->isIntegerTy(8))) narrow.push_back(value);
    }
  }
};

// `value` is the true result, which `made` has in fewer bits. One far beyond any size is what an unsigned subtraction
// leaves on a core that has no work, and is not used.
void check_fits(llvm::Instruction& made, llvm::Value* value, llvm::StringRef hook) {
  constexpr uint64_t kLargestSize = uint64_t{1} << 48;
  llvm::IRBuilder<> builder(&made);
  const unsigned bits = made.getType()->getIntegerBitWidth();
  const uint64_t limit = uint64_t{1} << bits;
  llvm::Value* beyond =
      builder.CreateICmpULT(builder.CreateSub(value, builder.getInt64(limit)), builder.getInt64(kLargestSize - limit));
  call_hook_if(beyond, made, made.getDebugLoc(), hook, {value, builder.getInt64(bits)});
}

void check_truncation(llvm::Instruction& cut) {
  llvm::IRBuilder<> builder(&cut);
  check_fits(cut, builder.CreateSExt(cut.getOperand(0), builder.getInt64Ty()), "ascemu_integer_is_cut");
}

// An unsigned operand with its top bit set is taken for a negative step.
void check_product(llvm::BinaryOperator& product) {
  llvm::IRBuilder<> builder(&product);
  llvm::Type* word = builder.getInt64Ty();
  llvm::Value* exact = builder.CreateMul(builder.CreateSExt(product.getOperand(0), word),
                                         builder.CreateSExt(product.getOperand(1), word));
  if (!product.hasNoSignedWrap()) return check_fits(product, exact, "ascemu_integer_wraps");
  call_hook_if(builder.CreateICmpSGT(exact, builder.getInt64(INT32_MAX)), product, product.getDebugLoc(),
               "ascemu_integer_wraps", {exact, builder.getInt64(31)});
}

}  // namespace

void check_integers(llvm::Module& module) {
  const std::vector<llvm::Function*> functions = users_scalar_functions(module);
  ApiIntegers given;
  for (llvm::Function* function : functions) {
    for (llvm::Instruction& instruction : llvm::instructions(*function)) given.add(instruction);
  }
  IntegerSources sources(functions);
  const llvm::SetVector<llvm::Value*> wide = sources.of(given.wide), narrow = sources.of(given.narrow);
  const auto is_cut_from_word = [](const llvm::Value* value) {
    const auto* cut = llvm::dyn_cast<llvm::TruncInst>(value);
    return cut != nullptr && cut->getSrcTy()->isIntegerTy() && cut->getSrcTy()->getIntegerBitWidth() <= 64;
  };
  for (llvm::Value* value : narrow) {
    if (is_cut_from_word(value) && (value->getType()->isIntegerTy(8) || value->getType()->isIntegerTy(16)))
      check_truncation(*llvm::cast<llvm::Instruction>(value));
  }
  for (llvm::Value* value : wide) {
    if (!value->getType()->isIntegerTy(32)) continue;
    auto* product = llvm::dyn_cast<llvm::BinaryOperator>(value);
    if (product != nullptr && product->getOpcode() == llvm::Instruction::Mul) check_product(*product);
    if (is_cut_from_word(value)) check_truncation(*llvm::cast<llvm::Instruction>(value));
  }
}

}  // namespace ascemu::plugin
