#pragma once

#include <sys/resource.h>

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

// Prints the median seconds of three runs, after one that has touched the memory, and then the peak bytes in use.
template <class Work>
void report_seconds(const Work& work) {
  work();
  double seconds[] = {seconds_of(work), seconds_of(work), seconds_of(work)};
  std::sort(std::begin(seconds), std::end(seconds));
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.6f %ld\n", seconds[1], usage.ru_maxrss * 1024);
}

}  // namespace ascemu::bench
