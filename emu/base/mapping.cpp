#include "emu/base/mapping.h"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

namespace ascemu {

Mapping::Mapping(size_t bytes, uintptr_t preferred) : bytes_(bytes) {
  void* start =
      mmap(reinterpret_cast<void*>(preferred), bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "cannot reserve address space");
  data_ = static_cast<std::byte*>(start);
}

Mapping::~Mapping() { munmap(data_, bytes_); }

bool Mapping::open(size_t offset, size_t bytes) { return mprotect(data_ + offset, bytes, PROT_READ | PROT_WRITE) == 0; }

void Mapping::close(size_t offset, size_t bytes) {
  madvise(data_ + offset, bytes, MADV_DONTNEED);
  mprotect(data_ + offset, bytes, PROT_NONE);
}

}  // namespace ascemu
