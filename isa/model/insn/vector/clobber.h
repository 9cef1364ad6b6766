#pragma once

#include "isa/model/insn/kind.h"

namespace ascemu {

// Stands for what a library function leaves in its temporary buffer: the bytes are overwritten, and uninitialised.
struct Clobber {
  static constexpr const char* kName = "overwrite_tmp";
  Ref at;
  uint32_t bytes = 0;

  Pipe pipe() const { return at.space == Space::FB ? Pipe::FIX : Pipe::V; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("at", self.at);
    visit("bytes", self.bytes);
  }
};

}  // namespace ascemu
