#include "isa/kernel/system/ctrl.h"

#include <algorithm>
#include <iterator>

#include "isa/model/insn/diagnose.h"

namespace ascemu::shim {
namespace {

constexpr int kAtomicTypeShift = 6;
constexpr int kAtomicOpShift = 9;
constexpr int kMaskModeShift = 56;
constexpr uint64_t kAtomicFields = uint64_t{0x1f} << kAtomicTypeShift;
constexpr uint64_t kMaskModeField = uint64_t{1} << kMaskModeShift;

// The type field counts these from 1; 0 turns atomics off.
constexpr DType kCtrlAtomicTypes[] = {DType::F32, DType::F16, DType::I16, DType::I32, DType::I8, DType::BF16};

void update_register(Register which, uint64_t value) {
  if (core_registers()[which] != value) issue(SetRegister{which, value});
}

void write_atomic_fields(uint64_t ctrl) {
  const uint64_t type = ctrl >> kAtomicTypeShift & 7;
  const uint64_t op = (ctrl >> kAtomicOpShift & 3) + index_of(AtomicOp::Add);
  if (type == 0) return update_register(Register::AtomicOp, index_of(AtomicOp::None));
  if (type > std::size(kCtrlAtomicTypes) || op >= kEnumSize<AtomicOp>) {
    fail(FindingKind::BadOperand, "use SetAtomicAdd, SetAtomicMax or SetAtomicMin",
         "bits 6 to 10 of CTRL name no atomic operation");
  }
  update_register(Register::AtomicType, index_of(kCtrlAtomicTypes[type - 1]));
  update_register(Register::AtomicOp, op);
}

}  // namespace

uint64_t read_ctrl() {
  const Registers& registers = core_registers();
  const uint64_t ctrl = registers[Register::Ctrl] | registers[Register::MaskMode] << kMaskModeShift;
  if (registers[Register::AtomicOp] == index_of(AtomicOp::None)) return ctrl;
  const auto type = static_cast<DType>(registers[Register::AtomicType]);
  const uint64_t code =
      std::find(std::begin(kCtrlAtomicTypes), std::end(kCtrlAtomicTypes), type) - kCtrlAtomicTypes + 1;
  return ctrl | code << kAtomicTypeShift | (registers[Register::AtomicOp] - index_of(AtomicOp::Add)) << kAtomicOpShift;
}

void write_ctrl(uint64_t value) {
  if (((value ^ read_ctrl()) & kAtomicFields) != 0) write_atomic_fields(value);
  update_register(Register::MaskMode, value >> kMaskModeShift & 1);
  update_register(Register::Ctrl, value & ~(kAtomicFields | kMaskModeField));
}

}  // namespace ascemu::shim
