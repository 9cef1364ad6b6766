#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "emu/base/ids.h"

namespace ascemu {

struct Frame {
  std::string function;
  std::string file;
  uint32_t line = 0;
  // In the user's own source, not in the shim or a system header.
  bool user = false;

  bool operator==(const Frame&) const = default;
};

// Innermost first, with inlined calls.
struct Stack {
  std::vector<Frame> frames;

  // The innermost frame in the user's source; an empty one if there is none.
  const Frame& place() const;
  // The API function that the user called there, such as "DataCopy"; empty for a raw access.
  std::string api() const;
};

// Call stacks, as return addresses that are looked up only when someone asks. Safe to use from any thread.
class SiteTable {
 public:
  SiteTable();

  SiteId intern(std::vector<uintptr_t> return_addresses);
  // For a stack that is known already, as in a trace.
  SiteId add(Stack stack);
  SiteId size() const;

  // Looks up all the sites that are new since the last call, which takes some tens of milliseconds.
  const Stack& stack(SiteId site) const;

 private:
  struct Site {
    std::vector<uintptr_t> addresses;
    std::optional<Stack> stack;
  };

  mutable std::mutex mutex_;
  mutable std::deque<Site> sites_;
  std::map<std::vector<uintptr_t>, SiteId> ids_;
};

}  // namespace ascemu
