#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "emu/base/mapping.h"
#include "emu/system/host_races.h"

namespace ascemu {

// Host memory that a stream can copy to and from while the host goes on. Until some thread has waited for such a copy,
// its pages can be guarded, so that host code that comes too early faults.
class PinnedMemory {
 public:
  // Zeroed, since programs come to rely on that. Throws std::system_error or std::bad_alloc.
  std::byte* allocate(size_t bytes);
  void free(const std::byte* start);
  // The allocation that holds the address; empty if there is none.
  std::span<std::byte> allocation_at(const void* address) const;

  struct Guard {
    HostWork work;
    // Otherwise the work only reads, and so may the host.
    bool writes = false;
    std::span<const std::byte> bytes;
  };
  // Only pages that hold nothing else, since a system call on a guarded page fails.
  void guard(const Guard& guard);
  void release(const HostClock& finished);
  // Releases the guard that made an access to this address fault, if it is still there.
  std::optional<Guard> release_at(const void* address);

  // Lets the emulator itself touch these bytes, which may be any memory.
  class Unguarded {
   public:
    Unguarded(PinnedMemory& memory, std::span<const std::byte> bytes);
    ~Unguarded();
    Unguarded(const Unguarded&) = delete;

   private:
    PinnedMemory& memory_;
    std::span<const std::byte> lifted_;
  };

 private:
  // The newest of each kind.
  struct PageGuards {
    const Guard* reader = nullptr;
    const Guard* writer = nullptr;
  };
  struct Block {
    std::unique_ptr<Mapping> mapping;
    size_t bytes = 0;
    // Empty until one is guarded.
    std::vector<PageGuards> pages;
  };
  struct PageRange {
    Block* block = nullptr;
    size_t first = 0;
    size_t end = 0;
  };

  Block* block_at(const void* address);
  PageRange pages_under(std::span<const std::byte> bytes);
  static void protect(const PageRange& range);
  void release_if(const std::function<bool(const Guard&)>& is_done);

  std::map<const std::byte*, Block, std::greater<>> blocks_;
  std::list<Guard> guards_;
};

}  // namespace ascemu
