#include "emu/issue/simt/entry_scans.h"
#include "isa/model/insn/simt/thread.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/issue/simt/entry_scans_simd.cpp"
#include <hwy/foreach_target.h>
// It must come after that.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {
namespace {

uint64_t scan_for_bends(const uint64_t* entries, size_t count, size_t rows) {
  const uint64_t* before = entries - rows;
  const uint64_t* earlier = before - rows;
  uint64_t bends = 0;
  for (size_t i = 0; i < count; ++i) bends |= entries[i] - 2 * before[i] + earlier[i];
  return bends;
}

bool scan_for_changes(const uint64_t* HWY_RESTRICT entries, size_t count, std::byte* HWY_RESTRICT changed) {
  uint64_t all = 0;
  for (size_t i = 0; i < count; ++i) {
    changed[i] = static_cast<std::byte>(entries[i] >> kChangedBit);
    all |= entries[i];
  }
  return all >> kChangedBit != 0;
}

}  // namespace
}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {

HWY_EXPORT(scan_for_bends);
HWY_EXPORT(scan_for_changes);

uint64_t bends_in(std::span<const uint64_t> entries, size_t rows) {
  return HWY_DYNAMIC_DISPATCH(scan_for_bends)(entries.data(), entries.size(), rows);
}

bool extract_changes(std::span<const uint64_t> entries, std::byte* changed) {
  return HWY_DYNAMIC_DISPATCH(scan_for_changes)(entries.data(), entries.size(), changed);
}

}  // namespace ascemu
#endif
