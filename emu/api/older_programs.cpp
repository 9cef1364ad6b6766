// Refuses a program that ascemu 0.1 built. Later ones ask the loader for their own version of our symbols.
//
// The loader would reject it for the first symbol that it misses, before any constructor runs. Only the resolver of an
// indirect function comes earlier, while this library is relocated, when little of the C library works yet.

#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "emu/base/exit_status.h"

#define ASCEMU_BEFORE_START __attribute__((no_sanitize("address", "thread", "undefined"), no_stack_protector))

namespace {

ASCEMU_BEFORE_START bool program_names(const char* symbol) {
  const char* names = nullptr;
  size_t bytes = 0;
  for (const ElfW(Dyn)* entry = _r_debug.r_map->l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) names = reinterpret_cast<const char*>(entry->d_un.d_ptr);
    if (entry->d_tag == DT_STRSZ) bytes = entry->d_un.d_val;
  }
  for (size_t start = 0; start < bytes; ++start) {
    size_t same = 0;
    while (symbol[same] != '\0' && names[start + same] == symbol[same]) ++same;
    if (symbol[same] == '\0') return true;
  }
  return false;
}

void nothing_to_do() {}

}  // namespace

extern "C" {

ASCEMU_BEFORE_START __attribute__((visibility("hidden"))) void (*ascemu_refuse_older_program())() {
  static constexpr char kMessage[] =
      "ascemu: error: this program was built by ascemu 0.1, and cannot run on this library; build it again\n";
  if (_r_debug.r_map != nullptr && program_names("ascemu_built_for")) {
    syscall(SYS_write, STDERR_FILENO, kMessage, sizeof kMessage - 1);
    syscall(SYS_exit_group, ascemu::kExitBadInput);
  }
  return nothing_to_do;
}

__attribute__((ifunc("ascemu_refuse_older_program"), visibility("hidden"))) void ascemu_check_program();
[[gnu::used]] static void (*const kCheckedAtLoad)() = ascemu_check_program;
}
