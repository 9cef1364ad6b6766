#pragma once

#include "isa/kernel/lower.h"
#include "isa/model/chip/copy_table.h"
#include "isa/model/insn/copy/atomic.h"

namespace ascemu::shim {

// The mode that a store to `dst` captures when it is issued.
inline AtomicMode atomic_mode(const Ref& dst) {
  const auto op = static_cast<AtomicOp>(get_register(Register::AtomicOp));
  if (dst.space != Space::GM || op == AtomicOp::None) return {};
  return {op, static_cast<DType>(get_register(Register::AtomicType))};
}

// For a store of this type while the mode is on. Kernels move any data as bytes, or as a type that has no atomics.
[[gnu::noinline]] inline void check_atomic_type(DType stored) {
  const auto type = static_cast<DType>(get_register(Register::AtomicType));
  if (stored == type || stored == DType::I8 || !kCopyTables[kTarget.arch].atomic_types.contains(stored)) return;
  report_error(
      FindingKind::BadOperand, "set the atomic mode with the type of the data, or turn it off before this store",
      "the tensor holds %s, but the atomic mode combines its bytes as %s", spelling_of(stored), spelling_of(type));
}

inline void set_atomic_op(AtomicOp op) { set_register(Register::AtomicOp, index_of(op)); }

// Choosing a type is what turns the mode on, and the operation is then a sum unless another was chosen.
inline void enable_atomic(DType type, AtomicOp op = AtomicOp::None) {
  set_register(Register::AtomicType, index_of(type));
  const bool off = get_register(Register::AtomicOp) == index_of(AtomicOp::None);
  if (op != AtomicOp::None || off) set_atomic_op(op == AtomicOp::None ? AtomicOp::Add : op);
}

// The copy reports a type that it cannot add. Kernels instantiate such types for tiling keys that never run.
template <class T>
inline void enable_atomic(AtomicOp op) {
  enable_atomic(kDType<T>, op);
}

}  // namespace ascemu::shim

namespace AscendC {

template <class T>
inline void SetAtomicType() {
  ascemu::shim::enable_atomic<T>(ascemu::AtomicOp::None);
}

template <class T>
inline void SetAtomicAdd() {
  ascemu::shim::enable_atomic<T>(ascemu::AtomicOp::Add);
}

template <class T>
inline void SetAtomicMax() {
  ascemu::shim::enable_atomic<T>(ascemu::AtomicOp::Max);
}

template <class T>
inline void SetAtomicMin() {
  ascemu::shim::enable_atomic<T>(ascemu::AtomicOp::Min);
}

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

template <AtomicDtype kType, AtomicOp kOp>
inline void SetStoreAtomicConfig() {
  static_assert(kType == AtomicDtype::ATOMIC_NONE || !ascemu::shim::kOnDevice,
                "ascemu does not model atomic scalar stores: use SetAtomicAdd and DataCopyPad");
}

inline void DisableDmaAtomic() { ascemu::shim::set_atomic_op(ascemu::AtomicOp::None); }
inline void SetAtomicNone() { DisableDmaAtomic(); }

}  // namespace AscendC
