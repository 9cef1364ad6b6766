#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>

namespace ascemu::bench {

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// getrusage would give the parent's peak if that was higher.
inline long peak_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  long kib = 0;
  status >> kib;
  return kib * 1024;
}

// Prints the median seconds of three runs, after one that has touched the memory, and then the peak bytes in use.
template <class Work>
void report_seconds(const Work& work) {
  work();
  double seconds[] = {seconds_of(work), seconds_of(work), seconds_of(work)};
  std::sort(std::begin(seconds), std::end(seconds));
  std::printf("%.6f %ld\n", seconds[1], peak_bytes());
}

}  // namespace ascemu::bench
