#pragma once

#include <optional>
#include <string>

#include "emu/analysis/debug/variables.h"

// Instructions and addresses in the words of the kernel's source.

namespace ascemu::debug {

// "Muls(out, in[64], 0.0092, 1001)". Without variables, or outside any API call, it is the instruction's label.
std::string call_text(const Catalog& catalog, Ordinal at);
// The same for the instruction that made a write, or else what the host did.
std::string author_text(const Catalog& catalog, const Write& write);
// Whether it is a flag or a barrier that leads up to more of the same call, as auto sync puts before an instruction.
bool is_inserted(const Catalog& catalog, Ordinal at);
// Whether one call of the kernel's issued both.
bool in_same_call(const Catalog& catalog, Ordinal one, Ordinal other);
// The instructions of the call that ends with this one, in order; none if the call goes on.
std::vector<Ordinal> call_ending_at(const Catalog& catalog, Ordinal at);

// The tensor variable that the code at an instruction would call a place by: one that the statement names if there is
// one, and of those the one that starts nearest.
std::optional<Region> tensor_around(const Catalog& catalog, Ordinal at, const Place& place);
// The tensor, or pointer into GM or UB, of that name in the innermost frame that has one.
std::optional<Region> tensor_named(const Catalog& catalog, Ordinal at, std::string_view name);
// The nearest instruction of the launch at which there is such a tensor, looking back first.
std::optional<Ordinal> nearest_with_tensor(const Catalog& catalog, Ordinal from, std::string_view name,
                                           std::optional<CoreId> core = std::nullopt);

}  // namespace ascemu::debug
