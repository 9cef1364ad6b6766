#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "isa/model/units.h"

namespace ascemu {

// A call stack, interned in a SiteTable. 0 is the unknown site.
using SiteId = uint32_t;

// A physical core.
struct CoreId {
  CoreKind kind = CoreKind::AIV;
  uint16_t number = 0;

  // "aic0", "aiv17".
  std::string name() const { return (kind == CoreKind::AIC ? "aic" : "aiv") + std::to_string(number); }
  bool operator==(const CoreId&) const = default;
};

// A core's place among those of one launch: each group's AIC, then its AIVs. This is the canonical order.
using CoreSlot = uint16_t;

// An instruction of one launch.
struct StepId {
  CoreSlot core = 0;
  // Its place in the order of issue on that core, from 1.
  uint64_t index = 0;

  auto operator<=>(const StepId&) const = default;
};

struct LaunchInfo {
  std::string kernel;
  uint32_t blocks = 1;
  // Cores per group.
  uint8_t cube_ratio = 0;
  uint8_t vector_ratio = 1;
  // False for __vector__ and __cube__ kernels, which have no cross-core flags.
  bool mixed = false;
  uint32_t dynamic_ub_bytes = 0;
  SiteId site = 0;

  // The arguments that point into GM, so that findings can name them.
  struct Argument {
    std::string name;
    int64_t gm_offset = 0;
  };
  std::vector<Argument> arguments;
};

}  // namespace ascemu
