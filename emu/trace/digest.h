#pragma once

#include <xxhash.h>

#include <bit>

#include "emu/machine/core.h"

namespace ascemu {

// Folds the bytes that a step has just written into the digest of its launch, and returns how many there were.
inline int64_t digest_result(uint64_t& digest, const Step& step, const Core& core) {
  int64_t wrote = 0;
  for (const Access& access : step.touched) {
    if (!access.writes()) continue;
    const std::byte* space = core.memory().at(raw_ref(access.at.space, 0));
    access.for_each_run([&](int64_t begin, int64_t end) {
      digest = std::rotl(digest * 0x9e3779b97f4a7c15, 32) ^ XXH3_64bits(space + begin, end - begin);
      wrote += end - begin;
    });
  }
  return wrote;
}

}  // namespace ascemu
