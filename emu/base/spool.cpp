#include "emu/base/spool.h"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <utility>

#include "emu/base/per_thread.h"

namespace ascemu {

SpoolStore::~SpoolStore() {
  if (file_ >= 0) close(file_);
}

SpoolStore::Chunk SpoolStore::put(std::span<const std::byte> data) {
  const auto& context =
      per_thread([] { return std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)>(ZSTD_createCCtx(), ZSTD_freeCCtx); });
  std::vector<std::byte> packed(ZSTD_compressBound(data.size()));
  const size_t bytes = ZSTD_compressCCtx(context.get(), packed.data(), packed.size(), data.data(), data.size(), 1);
  if (ZSTD_isError(bytes) != 0) throw std::bad_alloc();
  Chunk chunk{{packed.data(), packed.data() + bytes}, 0, bytes};

  const std::lock_guard lock(mutex_);
  if (bytes <= room_) {
    room_ -= bytes;
  } else if (write(chunk)) {
    chunk.held = std::vector<std::byte>();
  }
  return chunk;
}

bool SpoolStore::write(Chunk& chunk) {
  if (file_ < 0) {
    std::error_code ignored;
    std::string name = std::filesystem::temp_directory_path(ignored) / "ascemu-spool-XXXXXX";
    file_ = mkostemp(name.data(), O_CLOEXEC);
    if (file_ < 0) return false;
    unlink(name.c_str());
  }
  if (std::cmp_not_equal(pwrite(file_, chunk.held.data(), chunk.bytes, file_bytes_), chunk.bytes)) return false;
  chunk.offset = std::exchange(file_bytes_, file_bytes_ + chunk.bytes);
  return true;
}

void SpoolStore::get(const Chunk& chunk, std::span<std::byte> data) const {
  const auto& context =
      per_thread([] { return std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)>(ZSTD_createDCtx(), ZSTD_freeDCtx); });
  std::vector<std::byte> packed = chunk.held;
  bool whole = true;
  if (packed.empty()) {
    packed.resize(chunk.bytes);
    whole = std::cmp_equal(pread(file_, packed.data(), chunk.bytes, chunk.offset), chunk.bytes);
  }
  if (!whole ||
      ZSTD_decompressDCtx(context.get(), data.data(), data.size(), packed.data(), chunk.bytes) != data.size()) {
    throw std::runtime_error("cannot read back a temporary file");
  }
}

void SpoolStore::release(const Chunk& chunk) {
  const std::lock_guard lock(mutex_);
  room_ += chunk.held.size();
  if (chunk.held.empty())
    fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, chunk.offset, static_cast<off_t>(chunk.bytes));
}

}  // namespace ascemu
