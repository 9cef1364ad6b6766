#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace ascemu::bench {

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Prints the median seconds of three runs, after one that has touched the memory.
template <class Work>
void report_seconds(const Work& work) {
  work();
  double seconds[] = {seconds_of(work), seconds_of(work), seconds_of(work)};
  std::sort(std::begin(seconds), std::end(seconds));
  std::printf("%.6f\n", seconds[1]);
}

}  // namespace ascemu::bench
