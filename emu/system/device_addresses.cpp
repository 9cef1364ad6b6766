#include "emu/system/device_addresses.h"

#include <cstring>

#include "isa/model/insn/issue.h"

namespace ascemu {
namespace {

// Harnesses overrun their arrays a little, which the vendor's mapping forgives.
int64_t shared_bytes(int64_t bytes) { return bytes + kRepeatBytes; }

}  // namespace

DeviceAddresses::DeviceAddresses(bool apart) {
  if (apart) window_.emplace();
}

std::optional<int64_t> DeviceAddresses::offset_of(const void* pointer) const {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(base());
  return offset < kGmWindowBytes ? std::optional(static_cast<int64_t>(offset)) : std::nullopt;
}

bool DeviceAddresses::share(int64_t offset, int64_t bytes) {
  if (window_ && !window_->open(offset, shared_bytes(bytes))) return false;
  shared_[offset] = bytes;
  return true;
}

void DeviceAddresses::unshare(int64_t offset) {
  const auto block = shared_.extract(offset);
  if (block && window_) window_->close(offset, shared_bytes(block.mapped()));
}

bool DeviceAddresses::is_shared(int64_t offset) const {
  const GlobalMemory::Allocation* allocation = shared_.empty() ? nullptr : machine_->gm().live_at(offset);
  return allocation != nullptr && shared_.contains(allocation->offset);
}

void DeviceAddresses::send_shared(SiteId site) {
  for (const auto& [offset, bytes] : shared_) {
    machine_->apply({HostEvent::Kind::Write, offset, bytes, 0, site, {base() + offset, static_cast<size_t>(bytes)}});
  }
}

void DeviceAddresses::fetch_shared() {
  for (const auto& [offset, bytes] : shared_) std::memmove(base() + offset, machine_->gm().base() + offset, bytes);
}

}  // namespace ascemu
