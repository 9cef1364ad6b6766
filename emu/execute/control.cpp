// The scalar unit's instructions. Synchronisation and markers have no execution: the core acts on them itself.

#include <algorithm>

#include "emu/core/define_shape.h"
#include "isa/insn/marker.h"
#include "isa/insn/scalar.h"
#include "isa/insn/sync.h"

namespace ascemu {

// The value goes to the kernel, which is outside the machine.
static void execute(const ScalarLoad& /*load*/, Unit& /*unit*/) {}

// Stores are written through; the checker reports what a write-back cache could lose.
static void execute(const ScalarStore& store, Unit& unit) {
  const std::span values = store.count == 1 ? std::as_bytes(std::span(&store.value, 1)) : unit.payload();
  // The elements of a run are in their place already.
  if (!values.empty())
    std::memmove(unit.at(store.at), values.data(), std::min<size_t>(values.size(), store.bytes * store.count));
}

ASCEMU_DEFINE_SHAPE(ScalarLoad);
ASCEMU_DEFINE_SHAPE(ScalarStore);
ASCEMU_DEFINE_SHAPE(CacheFlush);
ASCEMU_DEFINE_SHAPE(ScalarFence);
ASCEMU_DEFINE_SHAPE(SetRegister);

ASCEMU_DEFINE_SHAPE(SetFlag);
ASCEMU_DEFINE_SHAPE(WaitFlag);
ASCEMU_DEFINE_SHAPE(Barrier);
ASCEMU_DEFINE_SHAPE(BarrierAll);
ASCEMU_DEFINE_SHAPE(GetMutex);
ASCEMU_DEFINE_SHAPE(ReleaseMutex);
ASCEMU_DEFINE_SHAPE(CrossSet);
ASCEMU_DEFINE_SHAPE(CrossWait);

ASCEMU_DEFINE_SHAPE(DefineBuffer);
ASCEMU_DEFINE_SHAPE(QueueCall);
ASCEMU_DEFINE_SHAPE(EventIdCall);
ASCEMU_DEFINE_SHAPE(UnexpectedState);
ASCEMU_DEFINE_SHAPE(Diagnostic);
ASCEMU_DEFINE_SHAPE(Print);
ASCEMU_DEFINE_SHAPE(Polling);

}  // namespace ascemu
