// Compiled after a kernel's file, with ASCEMU_KERNEL naming the kernel.

#include <utility>

#include "isa/op/entry.h"
#include "isa/op/gm_tables.h"

namespace ascemu::shim {

template <class T>
constexpr EntryParameter entry_parameter() {
  return {std::is_pointer_v<T>, host::reflect<std::remove_cv_t<std::remove_pointer_t<T>>>()};
}

template <class... Parameter, size_t... index>
void call_with(void (*kernel)(Parameter...), [[maybe_unused]] void* const* values, std::index_sequence<index...>) {
  kernel(*static_cast<Parameter*>(values[index])...);
}

// Deduction picks the kernel out from the C library's functions of the same name.
template <class... Parameter>
KernelEntry entry_of(void (*kernel)(Parameter...)) {
  static void (*const function)(Parameter...) = kernel;
  static constexpr EntryParameter kParameters[] = {entry_parameter<Parameter>()..., {}};
  return {[](void* const* values) { call_with(function, values, std::index_sequence_for<Parameter...>()); },
          {kParameters, sizeof...(Parameter)}};
}

}  // namespace ascemu::shim

extern "C" __attribute__((visibility("default"))) void ascemu_kernel_entry(ascemu::shim::KernelEntry* entry) {
  *entry = ascemu::shim::entry_of(ASCEMU_KERNEL);
  entry->tables = {__start_ascemu_gm_tables, static_cast<size_t>(__stop_ascemu_gm_tables - __start_ascemu_gm_tables)};
  entry->tables_in_gm = &ascemu::shim::tables_in_gm;
#ifdef ASCEMU_SHOWN_TILING
  entry->tiling = ascemu::host::reflect<ASCEMU_SHOWN_TILING>();
#endif
}
