#include "emu/compile/vendor_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace ascemu::compile {
namespace {

// clang-format off
constexpr std::string_view kHarmlessFlags[] = {
    // How the card's code is laid out, scheduled and linked.
    "cce-aicore-addr-transform", "cce-aicore-auto-nop-insert", "cce-aicore-fp-ceiling",
    "cce-aicore-function-stack-size", "cce-aicore-jump-expand", "cce-aicore-lang", "cce-aicore-long-call",
    "cce-aicore-mask-opt", "cce-aicore-or-combine", "cce-aicore-stack-size", "cce-aicore-vec-misched",
    "cce-aicore-weight-for-reg-operand-remat", "cce-aicore-hoist-movemask", "cce-block-local-relocate",
    "cce-fatobj-link", "cce-ignore-always-inline", "cce-kernel-launch", "cce-long-call", "cce-long-scbz", "cce-mask-opt",
    "cce-simd-at-voss", "cce-simd-vf-fusion", "cce-vf-remove-membar", "cce-v210-no-uninitialized", "api-deps-filter",
    // The vendor's own tools and reports.
    "cce-aicore-record-overflow", "cce-auto-sync-log", "cce-debug-mode", "cce-disable-kernel-global-attr-check",
    "cce-enable-print", "cce-enable-sanitizer", "cce-res-usage", "run-mode", "sanitizer",
    // These turn on keywords that we always have.
    "cce-pto-enable", "cce-enable-pto-passes",
    // The checks never count on a flush of the scalar cache at the end of a kernel.
    "cce-aicore-dcci-before-kernel-end", "cce-no-dcache-flush",
};
// clang-format on

}  // namespace

bool is_harmless_vendor_flag(std::string_view word) {
  const std::string_view flag = word.substr(std::min(word.find_first_not_of('-'), word.size()));
  if (std::ranges::count(kHarmlessFlags, flag.substr(0, flag.find('='))) != 0) return true;
  if (flag == "cce-aicore-dcci-insert-for-scalar=false") return true;
  if (!flag.starts_with("cce-")) return false;
  throw std::invalid_argument(fmt::format("ascemu does not model {}, which may change what a kernel does", word));
}

}  // namespace ascemu::compile
