#include "isa/model/insn/copy/scalar_atomic.h"

#include <cmath>
#include <cstring>

#include "isa/model/chip/copy_table.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

// Integer sums wrap, and NaN wins a comparison.
template <class T, class Sum = T>
uint64_t combine_scalars(ScalarUpdate op, uint64_t old_bits, uint64_t given_bits) {
  T old, given;
  std::memcpy(&old, &old_bits, sizeof old);
  std::memcpy(&given, &given_bits, sizeof given);
  const bool replaces = (op == ScalarUpdate::Max ? given > old : given < old) || std::isnan(given);
  const T result = op == ScalarUpdate::Add ? static_cast<T>(static_cast<Sum>(old) + static_cast<Sum>(given))
                   : replaces              ? given
                                           : old;
  if (std::isnan(result)) return INT32_MAX;
  uint64_t bits = 0;
  std::memcpy(&bits, &result, sizeof result);
  return bits;
}

}  // namespace

uint64_t ScalarAtomic::held(const MemoryView& memory) const {
  uint64_t bits = 0;
  std::memcpy(&bits, memory.at(at), bytes);
  return bits;
}

uint64_t ScalarAtomic::updated(uint64_t old) const {
  if (op == ScalarUpdate::Exchange) return value;
  if (op == ScalarUpdate::CompareExchange) return old == expected ? value : old;
  switch (type) {
    case DType::F32: return combine_scalars<float>(op, old, value);
    case DType::I32: return combine_scalars<int32_t, uint32_t>(op, old, value);
    case DType::U32: return combine_scalars<uint32_t>(op, old, value);
    case DType::I64: return combine_scalars<int64_t, uint64_t>(op, old, value);
    default: return combine_scalars<uint64_t>(op, old, value);
  }
}

void ScalarAtomic::check(Rules& rules) const {
  rules.type("the value", type, kCopyTables[rules.generation().arch].scalar_atomic_types);
  if (op >= ScalarUpdate::Exchange) rules.type("an exchanged value", type, {DType::U32, DType::U64});
  rules.range("the access size", bytes, bytes_of(type), bytes_of(type));
  rules.operand("the address", at, {Space::GM}, bytes);
}

void ScalarAtomic::touch(Footprint& footprint) const {
  footprint.add(Use::Atomic, "the address", at, bytes);
  footprint.add(Use::Write, "the old value", kOldValue, bytes);
}

void ScalarAtomic::flow(Flow& flow) const { flow.mix(kOldValue, bytes, at, bytes); }

}  // namespace ascemu
