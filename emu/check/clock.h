#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "emu/base/ids.h"

namespace ascemu::check {

// How far one core's work is known to have completed: for each pipe, the issue index of its last such instruction.
struct LocalClock {
  EnumArray<Pipe, uint64_t> done;
  // How far the scalar unit is known to have issued. Its loads have their values by then.
  uint64_t issued = 0;

  void complete(Pipe pipe, uint64_t index) {
    done[pipe] = index;
    issued = std::max(issued, index);
  }
  void join(const LocalClock& other) {
    for (const Pipe pipe : kAll<Pipe>) done[pipe] = std::max(done[pipe], other.done[pipe]);
    issued = std::max(issued, other.issued);
  }
  bool covers(const LocalClock& other) const {
    return issued >= other.issued &&
           std::all_of(kAll<Pipe>.begin(), kAll<Pipe>.end(), [&](Pipe pipe) { return done[pipe] >= other.done[pipe]; });
  }
};

// What has been learnt across cores. It is shared and never changed, so that a flag inside a core copies one pointer.
class Remote {
 public:
  using Ptr = std::shared_ptr<const Remote>;

  static Ptr of(CoreSlot core, const LocalClock& progress);
  // Returns one of its arguments if that covers the other. Either may be null.
  static Ptr join(const Ptr& a, const Ptr& b);

  const LocalClock& of(CoreSlot core) const;

 private:
  struct Entry {
    CoreSlot core;
    LocalClock progress;
  };

  bool covers(const Remote& other) const;

  std::vector<Entry> entries_;
};

// Everything that happens before some point on one core.
struct Clock {
  LocalClock local;
  Remote::Ptr remote;

  void join(const Clock& other) {
    local.join(other.local);
    if (other.remote && other.remote != remote) join_remote(other.remote);
  }
  bool operator==(const Clock& other) const {
    return remote == other.remote && std::memcmp(&local, &other.local, sizeof local) == 0;
  }
  void join_remote(const Remote::Ptr& other);
  const LocalClock& of_other(CoreSlot core) const;
  // The same knowledge, in the form in which another core takes it in.
  Remote::Ptr exported(CoreSlot own) const { return Remote::join(remote, Remote::of(own, local)); }
};

}  // namespace ascemu::check
