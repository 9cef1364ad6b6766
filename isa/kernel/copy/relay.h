#pragma once

#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/copy/nd2nz.h"

namespace ascemu::shim {

// The link to a cube core that serves requests. Whoever sets one up puts it in BlockState::l1_relay.
class L1Relay {
 public:
  // The GM that stands in for UB from `source` on, once the cube core has read what was there.
  virtual Ref staging(const Ref& source) = 0;
  // The cube core issues the load once this core's earlier stores have completed.
  virtual void request(const BurstCopy& load) = 0;
  virtual void request(const Nd2NzCopy& load) = 0;
  // The kernel sets a cross-core flag of its own.
  virtual void note_flag(uint32_t /*id*/) const {}

 protected:
  ~L1Relay() = default;
};

}  // namespace ascemu::shim
