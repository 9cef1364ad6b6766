#include "emu/check/store_digests.h"

#include <xxhash.h>

#include "isa/model/insn/scalar.h"

namespace ascemu::check {
namespace {

constexpr int64_t kEndBytes = 64;

// Of the bytes one after another, however they are cut into runs.
uint64_t hash_runs(const Access& access, const std::byte* memory) {
  if (access.rank == 0) return XXH3_64bits(memory + access.begin(), access.bytes);
  std::vector<std::byte> bytes;
  bytes.reserve(access.total_bytes());
  access.for_each_run([&](int64_t begin, int64_t end) { bytes.insert(bytes.end(), memory + begin, memory + end); });
  return XXH3_64bits(bytes.data(), bytes.size());
}

uint64_t hash_end(const std::byte* start) { return XXH3_64bits(start, kEndBytes); }

}  // namespace

// An instruction that converts or reorders on the way gets a digest that GM never matches.
void StoreDigests::add(const Access& store, const Step& step, const Core& core) {
  constexpr int64_t kHashedPerCore = 256_KiB;
  if (const auto* scalar = step.insn.as<ScalarStore>()) {
    return keep(step.pipe, {step.id.index, XXH3_64bits(&scalar->value, scalar->bytes)});
  }
  const Access* source = std::ranges::find(step.touched, Use::Read, &Access::use);
  if (step.pipe != Pipe::MTE3 || source == step.touched.end() || source->total_bytes() != store.total_bytes()) return;
  const std::byte* memory = core.memory().at(raw_ref(source->at.space, 0));
  const bool is_long = store.total_bytes() > 2 * kEndBytes;
  Digest digest{step.id.index};
  if (!is_long || hashed_bytes_ < kHashedPerCore) {
    hashed_bytes_ += store.total_bytes();
    digest.whole = hash_runs(*source, memory);
  }
  if (is_long && store.rank == 0 && source->rank == 0) {
    digest.ends = {hash_end(memory + source->begin()), hash_end(memory + source->end() - kEndBytes)};
  }
  keep(step.pipe, digest);
}

void StoreDigests::keep(Pipe pipe, const Digest& digest) {
  constexpr size_t kKept = 1024;
  OfPipe& digests = pipes_[pipe];
  if (digests.first.size() < kKept) return digests.first.push_back(digest);
  if (digests.latest.size() == kKept) digests.latest.pop_front();
  digests.latest.push_back(digest);
}

const StoreDigests::Digest* StoreDigests::find(const Mention& where) const {
  const auto search = [&where](const auto& digests) -> const Digest* {
    const auto found = std::ranges::lower_bound(digests, where.index, {}, &Digest::index);
    return found != digests.end() && found->index == where.index ? &*found : nullptr;
  };
  const Digest* early = search(pipes_[where.pipe].first);
  return early != nullptr ? early : search(pipes_[where.pipe].latest);
}

bool StoreDigests::is_in_gm(const Mention& where, const Access& store, Span bytes, const std::byte* gm) const {
  const Digest* digest = find(where);
  if (digest == nullptr) return false;
  if (digest->ends && store.span > kEndBytes) {
    const int64_t tail = store.end() - kEndBytes;
    if (bytes.end <= store.begin() + kEndBytes) return hash_end(gm + store.begin()) == digest->ends->first;
    if (bytes.begin >= tail) return hash_end(gm + tail) == digest->ends->second;
  }
  return digest->whole && hash_runs(store, gm) == *digest->whole;
}

}  // namespace ascemu::check
