#pragma once

#include "isa/model/chip/chip.h"
#include "isa/model/insn/element_run.h"
#include "isa/model/insn/kind.h"
#include "isa/model/insn/scalar.h"
#include "isa/model/registers.h"

// Everything that device code can ask of the emulator. A core may move to another host thread inside any of these
// calls, so device code keeps nothing in thread-local storage.

#ifdef __clang__
// Merged calls would lose their source lines.
#define ASCEMU_ENTRY __attribute__((nomerge, not_tail_called))
#else
#define ASCEMU_ENTRY
#endif

namespace ascemu {

// The references that tensors' operator() last returned. Auto sync covers raw accesses to these addresses.
class TensorElements {
 public:
  void note(const void* address);
  bool contains(const void* address) const;

 private:
  static constexpr uint32_t kRemembered = 4;
  const void* addresses_[kRemembered]{};
  uint64_t noted_ = 0;
};

// A variable that is declared in on-chip memory, as the compiler plugin emits it.
struct LocalArray {
  uint64_t space;
  uint64_t begin;
  uint64_t end;
};

struct ThreadGrid;

// What the running block knows about itself.
struct BlockState {
  const Chip* chip = nullptr;
  const Registers* registers = nullptr;
  // The group number, equal on an AIC and its AIVs.
  uint32_t block = 0;
  uint32_t blocks = 0;
  uint32_t sub_block = 0;
  uint32_t sub_blocks = 1;
  // Cores per group: 1 and 2 in a __mix__(1, 2) kernel, 0 and 1 in a __vector__ kernel.
  uint32_t cube_ratio = 0;
  uint32_t vector_ratio = 0;
  uint32_t dynamic_ub_bytes = 0;
  // The shim's own, null at the start of each block.
  void* tpipe = nullptr;
  void* workspace = nullptr;
  const ThreadGrid* thread_grid = nullptr;
  bool printing_mid_line = false;
  TensorElements tensor_elements;
  void* l1_relay = nullptr;
  ElementRun runs[kElementRuns];
  uint32_t taken_mutexes = 0;
  // For the next register load or store: the address that its pointer came from.
  uint32_t pointer_origin = 0;
  // A buffer lies where the vendor's library has its scratch area.
  bool buffer_in_ub_scratch = false;
  const LocalArray* arrays = nullptr;
  const LocalArray* arrays_end = nullptr;
};

// A block never sees another's, so loops need to ask only once.
[[gnu::const]] BlockState& this_block();
// Its `registers`.
[[gnu::const]] const Registers& core_registers();
// Where its UB lies in the host, for an ElementRun. The plugin leaves accesses through these three alone.
[[gnu::const]] std::byte* host_ub();

// Host address of GM offset 0, and the size of the address range. A pointer into any on-chip memory is its bare
// offset, as on the card; the scalar unit takes any address below kLocalPointerLimit for UB.
extern "C" uintptr_t ascemu_gm_base;
inline constexpr uint64_t kGmWindowBytes = uint64_t{1} << 37;
inline constexpr uint64_t kLocalPointerLimit = uint64_t{1} << 22;

ASCEMU_ENTRY void issue_kind(const InsnKind& kind, const void* insn, const void* payload, size_t payload_bytes);
// Issues the load and returns its bytes, zero-extended.
ASCEMU_ENTRY uint64_t load_scalar(const ScalarLoad& load);
// After a scalar access to a tensor that ends at `limit`: may open the ElementRun of the call with this key.
void offer_element_run(uint32_t key, int64_t limit);
// For printf and DumpTensor: copies bytes as they are once every pipe has run as far as it can. It is no instruction,
// orders nothing and is not checked for races. Returns false if the range is outside memory.
ASCEMU_ENTRY bool peek(const Ref& from, void* to, size_t bytes);
// A counter that grows with the work that this core has issued, the same in every run.
uint64_t issued_instructions();

template <class Instruction>
__attribute__((always_inline)) inline void issue(const Instruction& insn, const void* payload = nullptr,
                                                 size_t payload_bytes = 0) {
  issue_kind(KindOf<Instruction>::value, &insn, payload, payload_bytes);
}

}  // namespace ascemu

// The compiler plugin routes raw pointer accesses through these. They accept any address, emulated or not.
extern "C" {
ASCEMU_ENTRY uint64_t ascemu_raw_load(const void* address, uint32_t bytes);
ASCEMU_ENTRY void ascemu_raw_store(void* address, uint32_t bytes, uint64_t value);
ASCEMU_ENTRY void ascemu_raw_move(void* to, const void* from, uint64_t bytes);
ASCEMU_ENTRY void ascemu_raw_fill(void* to, int value, uint64_t bytes);
// The running block's own copy of a mutable device global, initialised from `original` on first use.
void* ascemu_block_local(const void* original, uint64_t bytes, uint64_t alignment);
}
