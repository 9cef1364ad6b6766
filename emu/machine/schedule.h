#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace ascemu {

// Which of the legal orders of pipes and cores to run.
struct Schedule {
  enum class Kind : uint8_t {
    // Each instruction at issue, unless its pipe is waiting. The lowest core goes first.
    Program,
    // Each instruction only once something waits for it. The highest core goes first.
    Late,
    Random,
  };

  Kind kind = Kind::Program;
  uint64_t seed = 0;

  // From "program", "late" or "random:SEED".
  static std::optional<Schedule> parse(std::string_view text);
};

}  // namespace ascemu
