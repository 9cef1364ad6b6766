#pragma once

#include <cstdint>
#include <type_traits>

// The vendor's Matmul is made of modules, which a policy may replace. Ours is not. These names let a kernel's own
// modules be declared, so that its other paths run; a Matmul whose policy names one is refused when it starts.

#define MATMUL_USE_MODULE(name) static_assert(true)
#define MATMUL_USE_MODULE_ON(name, ...) static_assert(true)
#define MATMUL_ALLOW_USING(name) static_assert(true)
#define MATMUL_MODULE(name) (static_cast<IMPL*>(nullptr)->name)
#define MATMUL_PARAM_VAR (static_cast<IMPL*>(nullptr)->var)
#define MATMUL_CONST_PARAM_VAR MATMUL_PARAM_VAR

// clang-format off
#define ASCEMU_MATMUL_MODULES(X) \
  X(BiasScheduler) X(CopyCubeInA) X(CopyCubeInB) X(CopyCubeInParamsA) X(CopyCubeInParamsB) X(CopyCubeOut) \
  X(CubeInBufferA) X(CubeInBufferB) X(CubeOutBuffer) X(DataCopyUtilsA) X(DataCopyUtilsB) X(LoadToA2) X(LoadToB2) \
  X(MmadCompute) X(Scheduler)
// clang-format on

namespace ascemu::mm {

struct StockModules {
#define ASCEMU_MODULE(Name) using Name = StockModules;
  ASCEMU_MATMUL_MODULES(ASCEMU_MODULE)
#undef ASCEMU_MODULE
};

// The name of a module that the policy replaces, or null.
template <class Policy>
constexpr const char* replaced_module() {
#define ASCEMU_MODULE(Name) \
  if (!std::is_same_v<typename Policy::Name, StockModules>) return #Name;
  ASCEMU_MATMUL_MODULES(ASCEMU_MODULE)
#undef ASCEMU_MODULE
  return nullptr;
}

}  // namespace ascemu::mm

namespace AscendC {

enum class InputTypeTag : uint8_t { A, B, C, scaleA, scaleB };
enum class McgShfMode { SINGLE_DST_MODE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N, RESERVED };

template <class Type, class Element>
struct MatmulInputAType;
template <class Type, class Element>
struct MatmulInputBType;

namespace Impl::Detail {

template <const auto& config>
struct MatmulFeatureTrait;
template <class A, class C, const auto& config, auto version>
struct FixpipeParamsUtil;

}  // namespace Impl::Detail
}  // namespace AscendC

#undef ASCEMU_MATMUL_MODULES
