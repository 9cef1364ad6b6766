#pragma once

#include "isa/model/insn/kind.h"
#include "isa/model/registers.h"

namespace ascemu {

// The scalar unit reads or writes 1 to 8 bytes; in UB, `count` such elements one after another.
struct ScalarAccess {
  Ref at;
  uint8_t bytes = 4;
  // GM is reached through the core's write-back data cache unless the kernel asks otherwise.
  bool bypass_cache = false;
  uint16_t count = 1;

  static Pipe pipe() { return Pipe::S; }
  void check(Rules& rules) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("at", self.at);
    visit("bytes", self.bytes);
    visit("bypass_cache", self.bypass_cache);
    visit("count", self.count);
  }
};

struct ScalarLoad : ScalarAccess {
  static constexpr const char* kName = "load";
  // Part of a memcpy or struct copy, which may carry padding that nothing uses.
  bool bulk = false;

  void touch(Footprint& footprint) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    ScalarAccess::fields(self, visit);
    visit("bulk", self.bulk);
  }
};

struct ScalarStore : ScalarAccess {
  static constexpr const char* kName = "store";
  // Several elements come as the payload instead.
  uint64_t value = 0;

  void touch(Footprint& footprint) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    ScalarAccess::fields(self, visit);
    visit("value", self.value);
  }
};

// Writes back and drops the data-cache line that holds `at`, or every line.
struct CacheFlush {
  static constexpr const char* kName = "dcci";
  Ref at;
  bool entire = false;

  static Pipe pipe() { return Pipe::S; }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("at", self.at);
    visit("entire", self.entire);
  }
};

// Holds the scalar unit until its earlier memory accesses have completed.
struct ScalarFence {
  static constexpr const char* kName = "dsb";

  static Pipe pipe() { return Pipe::S; }

  template <class Self, class Visit>
  static void fields(Self& /*self*/, Visit&& /*visit*/) {}
};

struct SetRegister {
  static constexpr const char* kName = "set_register";
  Register which = Register::MaskLow;
  uint64_t value = 0;

  static Pipe pipe() { return Pipe::S; }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("which", self.which);
    visit("value", self.value);
  }
};

}  // namespace ascemu
