#pragma once

#include <string>
#include <vector>

#include "emu/trace/chunk_file.h"

// A trace without its compression and checksums, so that a change to it reaches the decoders.

namespace ascemu::test {

struct OpenChunk {
  ChunkKind kind = ChunkKind::Run;
  uint32_t events = 0;
  std::string bytes;
};

std::vector<OpenChunk> read_chunks(const std::string& path);
void write_chunks(const std::string& path, const std::vector<OpenChunk>& chunks);

// Does what replay, diff and export do with a file. Returns the message if it is refused; nothing else may go wrong.
std::string use_trace(const std::string& path);

}  // namespace ascemu::test
