#pragma once

#include <array>

#include "emu/analysis/player.h"
#include "emu/data/compare.h"
#include "emu/trace/outputs.h"

// Compares the traces of two versions of a program. Arrays hold the first version's value, then the second's.

namespace ascemu {

struct DiffOptions {
  // Without it, bits must be equal.
  std::optional<Limits> tolerance;
  // For every output, in place of the type that its writers suggest.
  std::optional<DType> type;
  PlayOptions play;
};

struct OutputDiff {
  std::string name;
  // If it is unknown, the elements are bytes.
  std::optional<DType> type;
  // Those that one side lacks are not compared.
  std::array<int64_t, 2> elements{};
  int64_t differing = 0;
  double largest_error = 0;
  // The first element that differs.
  int64_t first = 0;
  std::array<std::string, 2> values;

  bool agrees() const { return differing == 0 && elements[0] == elements[1]; }
};

// Estimates in microseconds, summed over the launches. Busy times are means over the cores.
struct TimeEstimate {
  double total = 0;
  EnumArray<CoreKind, EnumArray<Pipe, double>> busy;
};

struct Diff {
  std::array<size_t, 2> output_counts{};
  // In the order in which the programs produce them.
  std::vector<OutputDiff> outputs;
  // Of the first differing element of all.
  std::array<std::optional<Writer>, 2> writers;
  // Resolved. Those of the first trace that the second lacks, and the reverse.
  std::vector<Finding> vanished;
  std::vector<Finding> appeared;
  std::array<TimeEstimate, 2> times;

  bool outputs_agree() const;
};

// Thrown with the side whose trace is at fault.
struct DiffError : TraceError {
  DiffError(const TraceError& error, size_t which) : TraceError(error), side(which) {}
  size_t side;
};

Diff diff_traces(const Trace& first, const Trace& second, const DiffOptions& options = {});

}  // namespace ascemu
