#pragma once

#include <set>

#include "emu/op/numbers.h"
#include "isa/host/template_arguments.h"

namespace ascemu::op {

// What a tiling key says about the kernel to compile.
struct KernelVariant {
  // "half", "3".
  std::vector<std::string> arguments;
  // False if ASCENDC_TPL_SEL lacks the combination, so that a card would have no code for it.
  bool selected = true;
  // A KernelMetaType.
  std::optional<uint64_t> kernel_type;
  std::string tiling_struct;
  bool deterministic = false;
};

// Those for which a card has code.
std::set<uint64_t> selected_keys(const host::TemplateArguments& declared);
KernelVariant decode_tiling_key(const host::TemplateArguments& declared, uint64_t key);

}  // namespace ascemu::op
