#include "emu/base/mapping.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>

namespace ascemu {

size_t page_bytes() {
  static const size_t bytes = sysconf(_SC_PAGESIZE);
  return bytes;
}

std::span<std::byte> advise_pages(std::span<std::byte> range, int advice) {
  void* first = range.data();
  size_t bytes = range.size();
  if (std::align(page_bytes(), page_bytes(), first, bytes) == nullptr) return range.last(0);
  bytes -= bytes % page_bytes();
  madvise(first, bytes, advice);
  return {static_cast<std::byte*>(first), bytes};
}

std::optional<uint64_t> address_space_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? std::nullopt : std::optional(limit.rlim_cur);
}

std::string address_space_hint(uint64_t bytes) {
  const std::optional<uint64_t> limit = address_space_limit();
  uint64_t pages = 0;
  if (limit) std::ifstream("/proc/self/statm") >> pages;
  // With a margin for the heap, and for rounding up.
  const uint64_t needed_kib = (pages * page_bytes() >> 10) + (bytes >> 10) + (64 << 10);
  if (!limit || needed_kib <= *limit >> 10) return "";
  return fmt::format("; it needs `ulimit -v {}`, and has {}", needed_kib, *limit >> 10);
}

Mapping::Mapping(size_t bytes, uintptr_t preferred) : bytes_(bytes) {
  void* start =
      mmap(reinterpret_cast<void*>(preferred), bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    throw std::system_error(
        ENOMEM, std::generic_category(),
        fmt::format("cannot reserve {} MiB of addresses{}", bytes >> 20, address_space_hint(bytes)));
  }
  data_ = static_cast<std::byte*>(start);
}

Mapping::~Mapping() { munmap(data_, bytes_); }

bool Mapping::open(size_t offset, size_t bytes) { return mprotect(data_ + offset, bytes, PROT_READ | PROT_WRITE) == 0; }

void Mapping::close(size_t offset, size_t bytes) {
  madvise(data_ + offset, bytes, MADV_DONTNEED);
  mprotect(data_ + offset, bytes, PROT_NONE);
}

}  // namespace ascemu
