#include "emu/trace/chunk_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "emu/base/file_kind.h"
#include "emu/trace/bytes.h"

namespace ascemu {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kFileHeaderBytes = 24;
constexpr size_t kChunkHeaderBytes = 24;

[[noreturn]] void refuse_with_errno() { throw TraceError(std::strerror(errno)); }

template <class... Int>
std::string fixed_numbers(Int... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

std::string file_header(uint32_t version, uint64_t length) {
  const std::string header = std::string(kTraceMagic) + fixed_numbers(version, length);
  return header + fixed_numbers(static_cast<uint32_t>(XXH3_64bits(header.data(), header.size())));
}

std::string chunk_sizes(const Chunk& chunk) {
  return fixed_numbers(chunk.kind, chunk.events, chunk.bytes, chunk.stored_bytes);
}

// It covers the offset too, so that a chunk in the wrong place shows.
uint64_t checksum_of(const Chunk& chunk, std::string_view stored) {
  const std::string sizes = chunk_sizes(chunk);
  return XXH3_64bits_withSeed(stored.data(), stored.size(), XXH3_64bits(sizes.data(), sizes.size()) + chunk.offset);
}

std::string past_links(const std::string& path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::canonical(path, error);
  return error ? path : target.string();
}

std::string growing_path_for(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return path;
  check_replaceable("the trace", path, FileKind::Trace);
  return fmt::format("{}.{}.partial", path, getpid());
}

}  // namespace

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) ::close(number_);
}

// Opening a named pipe must not wait for a writer.
ChunkReader::ChunkReader(const std::string& path) : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status = {};
  if (file_.number() < 0 || fstat(file_.number(), &status) != 0) refuse_with_errno();
  if (!S_ISREG(status.st_mode)) throw TraceError("not an ascemu trace: it is not a regular file");
  const auto length = static_cast<uint64_t>(status.st_size);
  check_header(length);

  uint64_t offset = kFileHeaderBytes;
  while (length - offset >= kChunkHeaderBytes) {
    char bytes[kChunkHeaderBytes];
    read_at(offset, bytes, sizeof bytes);
    ByteReader header({bytes, sizeof bytes});
    const Chunk chunk{header.fixed<ChunkKind>(), header.fixed<uint32_t>(), header.fixed<uint32_t>(),
                      header.fixed<uint32_t>(),  header.fixed<uint64_t>(), offset};
    if (chunk.kind < ChunkKind::Run || chunk.kind > ChunkKind::Expected || chunk.bytes > kMostChunkBytes ||
        chunk.stored_bytes > ZSTD_compressBound(chunk.bytes)) {
      refuse_corrupt(fmt::format("there is no chunk at byte {}", offset));
    }
    if (chunk.stored_bytes > length - offset - kChunkHeaderBytes) break;
    chunks_.push_back(chunk);
    offset += kChunkHeaderBytes + chunk.stored_bytes;
  }
  if (closed_ && offset != length) refuse_corrupt(fmt::format("the chunk at byte {} runs past the end", offset));
}

void ChunkReader::check_header(uint64_t file_bytes) {
  if (file_bytes == 0) throw TraceError("not an ascemu trace: the file is empty");
  std::string bytes(std::min<uint64_t>(file_bytes, kFileHeaderBytes), '\0');
  read_at(0, bytes.data(), bytes.size());
  if (!kTraceMagic.starts_with(std::string_view(bytes).substr(0, kTraceMagic.size()))) {
    throw TraceError("not an ascemu trace: it does not begin as one");
  }
  if (bytes.size() < kFileHeaderBytes) throw TraceError("the trace is truncated: it ends inside its header");
  ByteReader header(std::string_view(bytes).substr(kTraceMagic.size()));
  const auto version = header.fixed<uint32_t>();
  const auto length = header.fixed<uint64_t>();
  if (version > kTraceVersion) refuse_newer(fmt::format("format version {}, only up to {}", version, kTraceVersion));
  if (version == 0 || bytes != file_header(version, length)) refuse_corrupt("its header fails its checksum");
  closed_ = length != 0;
  if (file_bytes < length) {
    throw TraceError(fmt::format("the trace is truncated: it has {} of its {} bytes", file_bytes, length));
  }
  if (closed_ && file_bytes > length) refuse_corrupt(fmt::format("{} bytes follow its end", file_bytes - length));
}

void ChunkReader::read_at(uint64_t offset, void* to, size_t bytes) const {
  const ssize_t count = TEMP_FAILURE_RETRY(pread(file_.number(), to, bytes, static_cast<off_t>(offset)));
  if (count < 0) refuse_with_errno();
  if (static_cast<size_t>(count) != bytes) throw TraceError("the trace was truncated while it was being read");
}

std::string ChunkReader::read(const Chunk& chunk) const {
  std::string stored(chunk.stored_bytes, '\0');
  read_at(chunk.offset + kChunkHeaderBytes, stored.data(), stored.size());
  if (checksum_of(chunk, stored) != chunk.checksum) {
    refuse_corrupt(fmt::format("the chunk at byte {} fails its checksum", chunk.offset));
  }
  std::string bytes(chunk.bytes, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), stored.data(), stored.size()) != bytes.size()) {
    refuse_corrupt(fmt::format("the chunk at byte {} does not decompress", chunk.offset));
  }
  return bytes;
}

ChunkWriter::ChunkWriter(const std::string& path)
    : path_(past_links(path)),
      growing_path_(growing_path_for(path_)),
      compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      file_(open(growing_path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
  if (file_.number() < 0) refuse_with_errno();
  // A trace holds source and data, so it stays as private as the one that it replaces.
  if (struct stat old = {}; growing_path_ != path_ && stat(path_.c_str(), &old) == 0) {
    fchmod(file_.number(), old.st_mode);
  }
}

ChunkWriter::~ChunkWriter() {
  if (growing_path_ != path_) unlink(growing_path_.c_str());
}

void ChunkWriter::write(ChunkKind kind, std::string_view bytes, uint32_t events) {
  // Numbers compress little, and there may be gigabytes of them.
  const int level = kind == ChunkKind::Data ? 1 : ZSTD_CLEVEL_DEFAULT;
  if (bytes.size() > kMostChunkBytes) {
    throw TraceError(fmt::format("a chunk would exceed the format's limit of {} MiB", kMostChunkBytes >> 20));
  }
  if (length_ == 0) append(file_header(kTraceVersion, 0));
  stored_.resize(std::max(stored_.size(), ZSTD_compressBound(bytes.size())));
  const size_t stored_bytes =
      ZSTD_compressCCtx(compressor_.get(), stored_.data(), stored_.size(), bytes.data(), bytes.size(), level);
  if (ZSTD_isError(stored_bytes) != 0) throw TraceError(ZSTD_getErrorName(stored_bytes));
  const std::string_view stored(stored_.data(), stored_bytes);
  const Chunk chunk{kind, events, static_cast<uint32_t>(bytes.size()), static_cast<uint32_t>(stored_bytes), 0, length_};
  append(chunk_sizes(chunk) + fixed_numbers(checksum_of(chunk, stored)));
  append(stored);
}

void ChunkWriter::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(file_.number(), bytes.data(), bytes.size()));
    if (count < 0) refuse_with_errno();
    bytes.remove_prefix(count);
    length_ += count;
  }
}

void ChunkWriter::close() {
  const std::string header = file_header(kTraceVersion, length_);
  if (pwrite(file_.number(), header.data(), header.size(), 0) < 0 && errno != ESPIPE) refuse_with_errno();
  publish();
}

void ChunkWriter::publish() {
  if (growing_path_ == path_) return;
  // Some file systems report a full disk only now.
  if (fdatasync(file_.number()) != 0 || rename(growing_path_.c_str(), path_.c_str()) != 0) refuse_with_errno();
  growing_path_ = path_;
}

}  // namespace ascemu
