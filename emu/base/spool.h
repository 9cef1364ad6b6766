#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

namespace ascemu {

// Holds compressed chunks: the first in memory, the rest in a nameless temporary file. Safe to use from any thread.
class SpoolStore {
 public:
  struct Chunk {
    // Empty if it is in the file.
    std::vector<std::byte> held;
    int64_t offset = 0;
    size_t bytes = 0;
  };

  explicit SpoolStore(size_t memory_bytes = size_t{16} << 20) : room_(memory_bytes) {}
  ~SpoolStore();
  SpoolStore(const SpoolStore&) = delete;
  SpoolStore& operator=(const SpoolStore&) = delete;

  // A chunk that the disk has no room for stays in memory.
  Chunk put(std::span<const std::byte> data);
  void get(const Chunk& chunk, std::span<std::byte> data) const;
  // Gives back the room of a chunk that will not be read again.
  void release(const Chunk& chunk);

 private:
  bool write(Chunk& chunk);

  std::mutex mutex_;
  size_t room_;
  int file_ = -1;
  int64_t file_bytes_ = 0;
};

// A list that only grows, and takes little memory however long it is. Reading is quick in either direction.
// Loops compress to almost nothing if records hold differences rather than positions, and have no padding.
template <class Record>
class Spool {
 public:
  uint64_t size() const { return chunks_.size() * kPerChunk + tail_.size(); }

  void push(SpoolStore& store, const Record& record) {
    tail_.push_back(record);
    if (tail_.size() < kPerChunk) return;
    store_ = &store;
    chunks_.push_back(store.put(std::as_bytes(std::span(tail_))));
    tail_.clear();
  }

  Record operator[](uint64_t index) {
    const uint64_t chunk = index / kPerChunk;
    if (chunk == chunks_.size()) return tail_[index % kPerChunk];
    if (open_.empty() || chunk != open_chunk_) {
      open_.resize(kPerChunk);
      store_->get(chunks_[chunk], std::as_writable_bytes(std::span(open_)));
      open_chunk_ = chunk;
    }
    return open_[index % kPerChunk];
  }

  // For reading once from the start.
  bool done() const { return next_ == size(); }
  Record peek() { return (*this)[next_]; }
  Record take() { return (*this)[next_++]; }

 private:
  static constexpr size_t kPerChunk = (size_t{32} << 10) / sizeof(Record);

  const SpoolStore* store_ = nullptr;
  std::vector<SpoolStore::Chunk> chunks_;
  std::vector<Record> tail_;
  std::vector<Record> open_;
  uint64_t open_chunk_ = 0;
  uint64_t next_ = 0;
};

}  // namespace ascemu
