#include "isa/kernel/arrays.h"

#include <algorithm>

#include "isa/kernel/memory/buffers.h"

namespace ascemu::shim {

uint32_t arrays_end(Space space) {
  const BlockState& block = this_block();
  uint64_t end = 0;
  for (const LocalArray* array = block.arrays; array != block.arrays_end; ++array) {
    if (array->space == index_of(space)) end = std::max(end, array->end);
  }
  return end;
}

Ref within_array(Ref operand) {
  const BlockState& block = this_block();
  const auto offset = static_cast<uint64_t>(operand.offset);
  for (const LocalArray* array = block.arrays; array != block.arrays_end; ++array) {
    if (array->space != index_of(operand.space) || offset < array->begin || offset >= array->end) continue;
    operand.buffer_begin = array->begin;
    operand.buffer_end = array->end;
  }
  return operand;
}

}  // namespace ascemu::shim

void ascemu_define_array(const ascemu::LocalArray* table, uint64_t index, uint64_t core) {
  using namespace ascemu;
  this_block().arrays = table;
  this_block().arrays_end = table + index + 1;
  const auto offset = [](uint64_t bytes) { return static_cast<uint32_t>(std::min<uint64_t>(bytes, INT32_MAX)); };
  const auto& [space, begin, end] = table[index];
  shim::define_buffer(static_cast<CoreKind>(core),
                      {{}, static_cast<Space>(space), offset(begin), offset(end), BufferOwner::Allocator});
}

void* ascemu_dynamic_ub() { return reinterpret_cast<void*>(uintptr_t{ascemu::shim::arrays_end(ascemu::Space::UB)}); }
