#pragma once

#include <map>
#include <optional>

#include "emu/machine/machine.h"

namespace ascemu {

// The pointers by which the host and the kernels know GM. Kernels reach GM through the emulator, so these need no
// memory behind them, and host code that dereferences one faults, as it does beside a card.
class DeviceAddresses {
 public:
  // If not `apart`, they are the addresses of GM's own bytes.
  explicit DeviceAddresses(bool apart);
  // Before any other call. GM's window comes second, so that ours has the same addresses in every run.
  void stand_for(Machine& machine) { machine_ = &machine; }

  std::byte* base() const { return window_ ? window_->data() : machine_->gm().base(); }
  // For any pointer in the range, allocated or not.
  std::optional<int64_t> offset_of(const void* pointer) const;

  // Gives an allocation memory at its address, which the host may use as its own. Returns false if there is no room.
  bool share(int64_t offset, int64_t bytes);
  void unshare(int64_t offset);
  bool is_shared(int64_t offset) const;
  // Nobody sees the host's stores, so all shared memory counts as written just before a launch.
  void send_shared(SiteId site);
  void fetch_shared();

 private:
  std::optional<GmWindow> window_;
  Machine* machine_ = nullptr;
  // Sizes by offset.
  std::map<int64_t, int64_t> shared_;
};

}  // namespace ascemu
