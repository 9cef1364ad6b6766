// The functions of isa/model/insn/simt/thread.h that device code calls.

#include <cinttypes>

#include "emu/issue/runner.h"
#include "isa/model/insn/copy/scalar_atomic.h"
#include "isa/model/insn/diagnose.h"

namespace ascemu {
namespace {

SimtIssuer& running_threads() { return Runner::running().threads(); }

// The scalar unit has some of the atomics under the same names.
uint64_t update_as_scalar(const SimtUpdate& update) {
  ScalarAtomic atomic{
      {raw_ref(Space::GM, static_cast<int64_t>(reinterpret_cast<uintptr_t>(update.address) - ascemu_gm_base)),
       static_cast<uint8_t>(update.bytes), /*bypass_cache=*/true},
      ScalarUpdate::Add,
      update.type,
      update.value,
      update.compared};
  switch (update.op) {
    case SimtAtomic::Add: break;
    case SimtAtomic::Max: atomic.op = ScalarUpdate::Max; break;
    case SimtAtomic::Min: atomic.op = ScalarUpdate::Min; break;
    case SimtAtomic::Exch: atomic.op = ScalarUpdate::Exchange; break;
    case SimtAtomic::Cas: atomic.op = ScalarUpdate::CompareExchange; break;
    default: shim::unsupported("this atomic outside a SIMT function");
  }
  issue(atomic);
  return load_scalar({{ScalarAtomic::kOldValue, atomic.bytes}});
}

}  // namespace

[[gnu::noinline]] void run_simt_block(const SimtCall& call) { running_threads().run(call, __builtin_frame_address(0)); }

}  // namespace ascemu

using namespace ascemu;

SimtState* ascemu_simt_state() { return &running_threads().state(); }

const void* ascemu_simt_arguments() { return running_threads().arguments(); }

[[gnu::noinline]] uint64_t ascemu_simt_atomic(const SimtPlace* place, void* address, uintptr_t origin, SimtAtomic op,
                                              DType type, uint32_t bytes, uint64_t value, uint64_t compared) {
  const SimtUpdate update{address, origin, op, type, bytes, value, compared};
  return place != nullptr ? running_threads().update(*place, update, __builtin_frame_address(0))
                          : update_as_scalar(update);
}

uint64_t ascemu_simt_warp(const SimtPlace* place, WarpOp op, DType type, uint64_t value, uint32_t source_lane) {
  ThreadBlock& block = running_threads().block();
  return block.meet_warp(place->order, op, type, source_lane, value);
}

[[gnu::noinline]] void ascemu_simt_sync(const SimtPlace* place, SimtUse use) {
  running_threads().block();
  running_threads().synchronise(*place, use, __builtin_frame_address(0));
}

[[gnu::noinline]] void ascemu_simt_give_way() { running_threads().give_way(__builtin_frame_address(0)); }

[[gnu::noinline]] void ascemu_simt_access(const SimtPlace* place, const void* address, uintptr_t origin, void* value) {
  running_threads().access(*place, place->bytes, address, origin, value, __builtin_frame_address(0));
}

[[gnu::noinline]] void ascemu_simt_move(const SimtPlace* load, const SimtPlace* store, void* to, const void* from,
                                        uint32_t byte, uint64_t bytes) {
  const auto target = reinterpret_cast<uintptr_t>(to);
  const auto source = reinterpret_cast<uintptr_t>(from);
  const uint32_t piece = (target | source | bytes) % sizeof(uint32_t) == 0 ? sizeof(uint32_t) : 1;
  const bool backwards = load != nullptr && target - source < bytes;
  for (uint64_t done = 0; done < bytes; done += piece) {
    const uint64_t at = backwards ? bytes - done - piece : done;
    uint32_t value = byte * 0x01010101;
    if (load != nullptr) {
      running_threads().access(*load, piece, reinterpret_cast<const void*>(source + at), source, &value,
                               __builtin_frame_address(0));
    }
    running_threads().access(*store, piece, reinterpret_cast<void*>(target + at), target, &value,
                             __builtin_frame_address(0));
  }
}

void ascemu_simt_too_many_threads(uint32_t bound) {
  const SimtState& state = running_threads().state();
  if (state.thread != 0) return;
  shim::report_error(FindingKind::BadOperand, "start fewer threads, or raise the bound with __launch_bounds__",
                     "this function is started with %u threads, but its launch bound is %u", state.threads, bound);
}

void ascemu_simt_large_array(uint64_t bytes) {
  if (running_threads().state().thread != 0) return;
  shim::warn(FindingKind::OutOfBounds, "move the array into UB or GM, or configure a larger stack in aclInit",
             "a local array takes %" PRIu64 " bytes, and a thread's stack has %u", bytes, kSimtStackBytes);
}

void ascemu_simt_stack_overflow() {
  shim::fail(FindingKind::OutOfBounds, "remove the recursion, or move large arrays into UB or GM",
             "a thread overflows its stack, which has %u bytes on a card", kSimtStackBytes);
}
