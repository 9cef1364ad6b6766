// libFuzzer's inputs are trace files. Most changes are made inside the chunks, where checksums do not stop them.

#include <algorithm>
#include <random>

#include "emu/base/files.h"
#include "emu/trace/error.h"
#include "tests/trace/open_chunks.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace {

const std::string& file_holding(const uint8_t* data, size_t size) {
  static const ascemu::TemporaryFolder folder;
  static const std::string path = folder / "input.atrace";
  ascemu::write_file(path, {reinterpret_cast<const char*>(data), size});
  return path;
}

void change_chunks(std::vector<ascemu::test::OpenChunk>& chunks, std::minstd_rand& random) {
  if (chunks.empty()) return;
  auto chunk = chunks.begin() + random() % chunks.size();
  // The events are few chunks, and most of the format.
  while (random() % 8 != 0 && chunk->kind != ascemu::ChunkKind::Events)
    chunk = chunks.begin() + random() % chunks.size();
  if (random() % 32 == 0) {
    chunks.erase(chunk);
  } else if (random() % 32 == 0) {
    std::swap(*chunk, chunks[random() % chunks.size()]);
  } else if (random() % 2 == 0 && !chunk->bytes.empty()) {
    chunk->bytes[random() % chunk->bytes.size()] = static_cast<char>(random() >> 8);
  } else {
    const size_t size = chunk->bytes.size();
    chunk->bytes.resize(size + 64);
    chunk->bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(chunk->bytes.data()), size, size + 64));
  }
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 16 == 0) return LLVMFuzzerMutate(data, size, most);
  try {
    const std::string& path = file_holding(data, size);
    std::vector<ascemu::test::OpenChunk> chunks = ascemu::test::read_chunks(path);
    change_chunks(chunks, random);
    ascemu::test::write_chunks(path, chunks);
    const std::string bytes = ascemu::read_file(path);
    return std::copy_n(bytes.begin(), std::min(bytes.size(), most), data) - data;
  } catch (const ascemu::TraceError&) {
    return LLVMFuzzerMutate(data, size, most);
  }
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ascemu::test::use_trace(file_holding(data, size));
  return 0;
}
