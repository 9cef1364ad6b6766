#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace ascemu {

// A kernel that streams through GM would have the host wait for memory during each load, and leave memory idle during
// everything else. This asks for the next tile of each stream a little at a time, between pieces of other work.
class ReadAhead {
 public:
  // What a vector instruction should write between two steps.
  static constexpr size_t kPieceBytes = 1024;

  struct Tile {
    int64_t row_bytes = 0;
    int64_t rows = 1;
    int64_t pitch = 0;

    bool operator==(const Tile&) const = default;
  };

  void note_load(const std::byte* from, const Tile& tile);

  bool busy() const { return busy_; }
  void step() {
    if (busy_) ask_for_lines();
  }

 private:
  struct Stream {
    Tile tile;
    int64_t last = 0;
    int64_t last_jump = 0;
    // The jump that is expected.
    int64_t stride = 0;
    int64_t next = 0;
    int64_t row_end = 0;
    int64_t rows_left = 0;
  };

  void ask_for_lines();

  std::array<Stream, 4> streams_;
  uint32_t oldest_ = 0;
  bool busy_ = false;
};

}  // namespace ascemu
