#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The passes over every entry of a ThreadLog, in the host's widest SIMD.

namespace ascemu {

// The bits in which any entry is not as far from the one `rows` before it as that is from the one before. So twice
// `rows` entries must lie before these.
uint64_t bends_in(std::span<const uint64_t> entries, size_t rows);
// Gives each entry a byte, which is its kChangedBit. Returns whether any is set.
bool extract_changes(std::span<const uint64_t> entries, std::byte* changed);

}  // namespace ascemu
