#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct ZSTD_CCtx_s;

// The container of a trace: a header, then compressed chunks with checksums. All of it throws TraceError.

namespace ascemu {

inline constexpr uint32_t kTraceVersion = 2;
inline constexpr uint32_t kMostChunkBytes = uint32_t{64} << 20;

enum class ChunkKind : uint32_t { Run = 1, InsnKind, Sites, Launch, Data, Events, End, Types, Variables, Expected };

struct Chunk {
  ChunkKind kind = ChunkKind::Run;
  // For Variables, the number of the launch instead.
  uint32_t events = 0;
  uint32_t bytes = 0;
  uint32_t stored_bytes = 0;
  uint64_t checksum = 0;
  // Of its header in the file.
  uint64_t offset = 0;
};

class FileDescriptor {
 public:
  explicit FileDescriptor(int number) : number_(number) {}
  ~FileDescriptor();
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;

  int number() const { return number_; }

 private:
  int number_;
};

class ChunkReader {
 public:
  explicit ChunkReader(const std::string& path);

  // False if the writer was killed. The chunks are then those that it had written whole.
  bool closed() const { return closed_; }
  const std::vector<Chunk>& chunks() const { return chunks_; }
  // Safe to call from several threads.
  std::string read(const Chunk& chunk) const;

 private:
  void read_at(uint64_t offset, void* to, size_t bytes) const;
  void check_header(uint64_t file_bytes);

  FileDescriptor file_;
  bool closed_ = false;
  std::vector<Chunk> chunks_;
};

// A new file grows under its own name, so that a killed run leaves it there. One that replaces another grows beside it.
class ChunkWriter {
 public:
  explicit ChunkWriter(const std::string& path);
  // Until it is published, a file that was to be replaced stays as it is.
  ~ChunkWriter();

  void write(ChunkKind kind, std::string_view bytes, uint32_t events = 0);
  // Puts the file in its place as it is.
  void publish();
  // Also marks it as whole.
  void close();

 private:
  void append(std::string_view bytes);

  std::string path_;
  std::string growing_path_;
  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s*)> compressor_;
  FileDescriptor file_;
  std::string stored_;
  uint64_t length_ = 0;
};

}  // namespace ascemu
