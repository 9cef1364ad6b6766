#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace ascemu {

// Which of the legal orders of a core's pipes to run.
struct Schedule {
  enum class Kind : uint8_t {
    // Each instruction at issue, unless its pipe is waiting.
    Program,
    // Each instruction only once something waits for it.
    Late,
    Random,
  };

  Kind kind = Kind::Program;
  uint64_t seed = 0;

  // From "program", "late" or "random:SEED".
  static std::optional<Schedule> parse(std::string_view text);
};

}  // namespace ascemu
