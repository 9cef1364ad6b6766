#include "emu/machine/schedule.h"

#include <charconv>

namespace ascemu {

std::optional<Schedule> Schedule::parse(std::string_view text) {
  constexpr std::string_view kRandom = "random:";
  if (text == "program") return Schedule{Kind::Program};
  if (text == "late") return Schedule{Kind::Late};
  if (!text.starts_with(kRandom)) return std::nullopt;
  Schedule schedule{Kind::Random};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + kRandom.size(), end, schedule.seed);
  return error == std::errc{} && stop == end ? std::optional(schedule) : std::nullopt;
}

}  // namespace ascemu
