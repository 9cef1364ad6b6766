#include "emu/analysis/debug/breakpoints.h"

#include <charconv>

#include "emu/analysis/debug/expressions.h"
#include "emu/analysis/debug/names.h"

namespace ascemu::debug {
namespace {

std::optional<Stop> next_match(Debugger& debugger, const Breakpoint& breakpoint, Ordinal from, Direction direction) {
  const Catalog& catalog = debugger.catalog();
  const auto* line = std::get_if<LineBreak>(&breakpoint);
  while (const std::optional<Hit> hit = next_hit(catalog, from, {&breakpoint, 1}, direction)) {
    from = hit->at;
    const Instruction step = catalog.at(from);
    if (line != nullptr && line->core && line->core != step.core()) continue;
    if (line == nullptr || line->condition.empty()) return Stop{from};
    const std::vector<SourceLine>& calls = catalog.sources.site(step.time.site).calls;
    try {
      const size_t frame = std::find(calls.begin(), calls.end(), line->line) - calls.begin();
      if (condition_holds(debugger.variables_at(from), frame, line->condition)) return Stop{from};
    } catch (const std::invalid_argument& error) {
      return Stop{from, 0, error.what()};
    }
  }
  return std::nullopt;
}

// Hits count from the start of the trace, so that both directions stop at the same ones.
std::optional<Stop> next_counted(Debugger& debugger, const Breakpoint& breakpoint, Ordinal from, Direction direction) {
  const auto* line = std::get_if<LineBreak>(&breakpoint);
  std::optional<Stop> first = Stop{kBeforeFirst};
  if (line == nullptr || line->from_hit <= 1) return next_match(debugger, breakpoint, from, direction);
  for (uint32_t hit = 0; first && first->problem.empty() && hit < line->from_hit; ++hit) {
    first = next_match(debugger, breakpoint, first->at, Direction::Forward);
  }
  if (!first || from == kBeforeFirst || first->at > from) return direction == Direction::Forward ? first : std::nullopt;
  const std::optional<Stop> next = next_match(debugger, breakpoint, from, direction);
  return next && next->at >= first->at ? next : std::nullopt;
}

// Takes "KEYWORD word" off the front.
std::optional<std::string_view> take_clause(std::string_view& text, std::string_view keyword) {
  const auto trim = [&text] { text.remove_prefix(std::min(text.find_first_not_of(' '), text.size())); };
  trim();
  if (!text.starts_with(keyword)) return std::nullopt;
  text.remove_prefix(keyword.size());
  trim();
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(word.size());
  trim();
  return word;
}

}  // namespace

std::optional<Stop> next_stop(Debugger& debugger, std::span<const Breakpoint> breakpoints, Ordinal from,
                              Direction direction) {
  std::optional<Stop> nearest;
  for (size_t i = 0; i < breakpoints.size(); ++i) {
    std::optional<Stop> stop = next_counted(debugger, breakpoints[i], from, direction);
    if (!stop || (nearest && (direction == Direction::Forward ? nearest->at <= stop->at : nearest->at >= stop->at)))
      continue;
    nearest = std::move(stop);
    nearest->breakpoint = i;
  }
  return nearest;
}

void parse_filter(const Launch& launch, std::string_view text, LineBreak& breakpoint) {
  LineBreak parsed{breakpoint.line};
  if (const auto core = take_clause(text, "on ")) parsed.core = launch.cores[parse_core(launch, *core)].id;
  if (const auto count = take_clause(text, "from ")) {
    const auto [end, error] = std::from_chars(count->begin(), count->end(), parsed.from_hit);
    if (error != std::errc() || end != count->end() || parsed.from_hit == 0) {
      throw std::invalid_argument("a count of hits is a whole number from 1 up, not '" + std::string(*count) + "'");
    }
  }
  parsed.condition = text.substr(text.starts_with("if ") ? 3 : 0);
  breakpoint = parsed;
}

}  // namespace ascemu::debug
