// The scalar unit's instructions. Synchronisation and markers have no execution: the core acts on them itself.

#include <algorithm>

#include "emu/execute/define_kind.h"
#include "isa/model/insn/copy/markers.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/poll.h"
#include "isa/model/insn/scalar.h"
#include "isa/model/insn/sync.h"
#include "isa/model/insn/variable.h"

namespace ascemu {

// The value goes to the kernel, which is outside the machine.
static void execute(const ScalarLoad& /*load*/, ExecContext& /*unit*/) {}

// Stores are written through; the checker reports what a write-back cache could lose.
static void execute(const ScalarStore& store, ExecContext& context) {
  const std::span values = store.count == 1 ? std::as_bytes(std::span(&store.value, 1)) : context.payload();
  // The elements of a run are in their place already.
  if (!values.empty())
    std::memmove(context.at(store.at), values.data(), std::min<size_t>(values.size(), store.bytes * store.count));
}

ASCEMU_DEFINE_KIND(ScalarLoad);
ASCEMU_DEFINE_KIND(ScalarStore);
ASCEMU_DEFINE_KIND(CacheFlush);
ASCEMU_DEFINE_KIND(ScalarFence);
ASCEMU_DEFINE_KIND(SetRegister);

ASCEMU_DEFINE_KIND(SetFlag);
ASCEMU_DEFINE_KIND(WaitFlag);
ASCEMU_DEFINE_KIND(Barrier);
ASCEMU_DEFINE_KIND(BarrierAll);
ASCEMU_DEFINE_KIND(GetMutex);
ASCEMU_DEFINE_KIND(ReleaseMutex);
ASCEMU_DEFINE_KIND(CrossSet);
ASCEMU_DEFINE_KIND(CrossWait);

ASCEMU_DEFINE_KIND(DefineBuffer);
ASCEMU_DEFINE_KIND(QueueCall);
ASCEMU_DEFINE_KIND(EventIdCall);
ASCEMU_DEFINE_KIND(UnexpectedState);
ASCEMU_DEFINE_KIND(Diagnostic);
ASCEMU_DEFINE_KIND(KernelNote);
ASCEMU_DEFINE_KIND(Print);
ASCEMU_DEFINE_KIND(Polling);
ASCEMU_DEFINE_KIND(PollAhead);
ASCEMU_DEFINE_KIND(PollVerdict);
ASCEMU_DEFINE_KIND(VariableAccess);
ASCEMU_DEFINE_KIND(GridCacheDrop);
ASCEMU_DEFINE_KIND(CopiesToGm);

}  // namespace ascemu
