#include "tests/trace/open_chunks.h"

#include <filesystem>
#include <sstream>

#include "emu/analysis/replay.h"
#include "emu/timing/export.h"
#include "emu/timing/profile.h"
#include "emu/trace/outputs.h"

namespace ascemu::test {

std::vector<OpenChunk> read_chunks(const std::string& path) {
  const ChunkReader file(path);
  std::vector<OpenChunk> chunks;
  for (const Chunk& chunk : file.chunks()) chunks.push_back({chunk.kind, chunk.events, file.read(chunk)});
  return chunks;
}

void write_chunks(const std::string& path, const std::vector<OpenChunk>& chunks) {
  std::filesystem::remove(path);
  ChunkWriter file(path);
  for (const OpenChunk& chunk : chunks) file.write(chunk.kind, chunk.bytes, chunk.events);
  if (!chunks.empty() && chunks.back().kind == ChunkKind::End) file.close();
}

std::string use_trace(const std::string& path) {
  const PlayOptions options{.memory_limit = int64_t{64} << 20};
  try {
    const Trace trace(path);
    OutputCollector outputs(OutputCollector::When::HostReads, options.memory_limit);
    Timer timer(Timer::Keep::Steps);
    std::ostringstream text;
    text << differences_text(replay(trace, options, {&outputs, &timer}), trace, false);
    ChromeTraceWriter timeline(text, trace.sites());
    for (const LaunchTiming& timing : timer.launches()) {
      text << profile_text(timing, 0, trace.sites(), trace.sources());
      timeline.add(timing, 0);
    }
    return "";
  } catch (const TraceError& error) {
    return error.what();
  }
}

}  // namespace ascemu::test
