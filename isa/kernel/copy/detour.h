#pragma once

#include "isa/kernel/copy/lower.h"
#include "isa/kernel/copy/relay.h"

// A vector core of dav-2201 cannot write L1. It stores the data to GM and asks its cube core to load it from there.

namespace ascemu::shim {

inline L1Relay* find_relay() { return kOnVector ? static_cast<L1Relay*>(this_block().l1_relay) : nullptr; }

// dav-3510 has a path too, but its library takes the detour unless it is told otherwise.
inline bool writes_l1_directly() {
#if defined(ENABLE_CV_COMM_VIA_SSBUF) && ENABLE_CV_COMM_VIA_SSBUF
  return !kIs2201;
#else
  return kTarget.unified() || (kIs3510 && find_relay() == nullptr);
#endif
}

// Stores to the staging area in place of `store.dst`, and returns where that is.
inline Ref stage_for_l1(Bursts store) {
  if (find_relay() == nullptr) {
    fail(FindingKind::Unsupported, "store the data to GM, and load it into L1 on the cube core",
         "%s has no path from UB to L1; the library's detour needs a cube core that serves a Matmul object",
         kTarget.name);
  }
  store.dst = find_relay()->staging(store.src);
  order_pipes(Pipe::V, Pipe::MTE3);
  issue(BurstCopy{store});
  return store.dst;
}

[[gnu::noinline]] inline void route_bursts_to_l1(Bursts bursts) {
  if (bursts.src.space == Space::UB && writes_l1_directly()) return copy_bursts(bursts);
  if (bursts.src.space == Space::UB) {
    bursts.src = stage_for_l1({{}, bursts.src, bursts.count, bursts.bytes, bursts.bytes, bursts.src_pitch});
    bursts.src_pitch = bursts.bytes;
  }
  L1Relay* relay = find_relay();
  relay != nullptr ? relay->request(BurstCopy{bursts}) : leave_to_other_core();
}

// Like copy_bursts, with the paths that only the library offers.
[[gnu::always_inline]] inline void route_bursts(const Bursts& bursts) {
  kOnCube || bursts.dst.space != Space::L1 ? copy_bursts(bursts) : route_bursts_to_l1(bursts);
}

inline void route_nd2nz(const Nd2NzCopy& load) {
  L1Relay* relay = load.dst.space == Space::L1 && !kOnCube ? find_relay() : nullptr;
  if (relay != nullptr) return relay->request(load);
  copy_nd2nz(load);
}

// `store` takes the rows from UB to GM, and `load` reads them there.
inline void route_nd2nz_from_ub(const Bursts& store, Nd2NzCopy load) {
  if (!kOnVector) return leave_to_other_core();
  if (load.matrices != 1 || load.dst.space != Space::L1) {
    fail(FindingKind::BadOperand, "", "an ND to NZ copy from UB takes one matrix to L1, not %u to %s", load.matrices,
         name_of(load.dst.space));
  }
  const bool as_it_lies = store.count == 1 || store.dst_pitch == store.src_pitch;
  if (writes_l1_directly() && (as_it_lies || store.dst_pitch == static_cast<uint64_t>(load.src_row_pitch))) {
    if (!as_it_lies) load.src_row_pitch = static_cast<int64_t>(store.src_pitch);
    load.src = store.src;
    load.dst = copy_target(load.dst, load.src);
    // The library reads the rows with the vector unit.
    order_pipes(Pipe::V, Pipe::MTE3);
    issue(load);
    return order_pipes(Pipe::MTE3, Pipe::V);
  }
  load.src = stage_for_l1(store);
  route_nd2nz(load);
}

}  // namespace ascemu::shim
