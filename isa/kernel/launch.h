#pragma once

#include <cstddef>
#include <cstdint>

// How a launch reaches the emulator. The driver rewrites `kernel<<<config>>>(arguments)` to
// `kernel(arguments), launch(config)`, and the compiler plugin replaces the kernel's host copy by a call of
// ascemu_pack.

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX,
};

namespace ascemu {
struct InsnKind;
}

namespace ascemu::shim {

// Cores per group, and whether they have cross-core flags.
struct CoreMix {
  uint8_t cube = 0;
  uint8_t vector = 0;
  bool mixed = false;
};

// Indexed by KernelMetaType. The later types are not modelled.
inline constexpr CoreMix kCoreMixes[] = {{0, 1, false}, {1, 0, false}, {0, 1, true},
                                         {1, 0, true},  {1, 1, true},  {1, 2, true}};
inline constexpr uint64_t kModelledKernelTypes = sizeof(kCoreMixes) / sizeof(CoreMix);

constexpr KernelMetaType mixed_kernel_type(int cube, int vector) {
  for (uint8_t type = 0; type < kModelledKernelTypes; ++type) {
    const CoreMix mix = kCoreMixes[type];
    if (mix.mixed && mix.cube == cube && mix.vector == vector) return static_cast<KernelMetaType>(type);
  }
  return KERNEL_TYPE_MAX;
}

// The plugin emits the records below. Each of their fields is one 64-bit word.

template <class Element>
struct Table {
  const Element* first;
  uint64_t size;

  const Element* begin() const { return first; }
  const Element* end() const { return first + size; }
};

// A qualifier such as __vector__, or a KERNEL_TASK_TYPE statement.
struct TypeStatement {
  uint64_t keyed;
  uint64_t tiling_key;
  uint64_t type;
};

// A kernel as one device pass compiled it.
struct DeviceCode {
  // Takes the address of each parameter's value.
  void (*entry)(const void* const* values);
  Table<TypeStatement> types;
  // The instructions that it can reach, if it states no type.
  Table<const InsnKind*> kinds;
};

// A parameter of the calling convention, which may split a small struct in two.
struct KernelParameter {
  const char* name;
  uint64_t bytes;
  // The value is a pointer to `bytes` bytes, of which each core needs its own copy.
  uint64_t indirect;
};

struct Kernel {
  const char* symbol;
  uint64_t npu_arch;
  // Null for a kind of core that does not run it.
  const DeviceCode* on_cube;
  const DeviceCode* on_vector;
  Table<KernelParameter> parameters;
  // The argument of __schedmode__.
  uint64_t schedule_mode;
};

// The second value of a launch, which older code gives as a null pointer.
struct DynamicUbBytes {
  template <class Integer>
  constexpr DynamicUbBytes(Integer bytes) : value(static_cast<int64_t>(bytes)) {}
  constexpr DynamicUbBytes(std::nullptr_t) {}
  template <class Pointee>
  constexpr DynamicUbBytes(Pointee* /*l2_control*/) {}

  int64_t value = 0;
};

// Launches the kernel that this thread called last.
void launch(int64_t blocks, DynamicUbBytes dynamic_ub = 0, void* stream = nullptr);
struct Setting {
  bool given = false;
  uint64_t value = 0;
};

struct LaunchSettings {
  // For TILING_KEY_IS, and to select among a kernel's KERNEL_TASK_TYPE statements.
  Setting tiling_key;
  // A KernelMetaType, which outranks the kernel's own.
  Setting kernel_type;
};

// Those of the launches that this thread makes from now on.
LaunchSettings& launch_settings();
uint64_t running_tiling_key();
// As in an operator, the system's workspace is at this parameter's pointer, and the kernel gets what follows that.
void mark_workspace(const char* kernel, const char* parameter);

}  // namespace ascemu::shim

extern "C" {
// Copies the arguments for the next launch. For an indirect parameter, `values` holds the pointer itself.
void ascemu_pack(const ascemu::shim::Kernel* kernel, const void* const* values);
// Each compiled file calls this before main, so that a program begins its run, on a chip of its generation.
void ascemu_start(uint64_t npu_arch);
}
