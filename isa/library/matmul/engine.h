#pragma once

#include <optional>

#include "isa/library/matmul/l1_cache.h"

namespace ascemu::mm {

// Carries out jobs on a cube core. All Matmul objects of a core share its memories through one of these.
class Engine {
 public:
  // That of the running block.
  static Engine& current();

  // Numbers come round again, so revisions start far apart.
  uint8_t new_object() { return objects_++ % kMaxObjects; }
  uint32_t first_revision() const { return objects_ << 20; }

  // False while the other vector core keeps sums in L0C that leave no room.
  bool has_room(const Job& job) const { return find_room(job).has_value(); }
  // Leaves a tile in L0C: at `sums` if the kernel manages that itself, or else where `store` finds it.
  void multiply(const Job& job, const Tile& tile, bool accumulate, const Ref* sums = nullptr);
  void store(const Job& job, const Tile& tile, const Target& target);
  // Gives up an object's sums, and orders the kernel's own use of the cube after ours.
  void end(uint8_t object, uint8_t client);

 private:
  struct Sums {
    int64_t begin = 0;
    int64_t end = 0;
    // They have not been stored yet.
    bool wanted = false;
    uint16_t rows = 0;
  };
  static constexpr int64_t kL0cParts = 16;

  std::optional<int64_t> find_room(const Job& job) const;
  Ref claim_sums(const Job& job, bool accumulate);
  void step(const Job& job, const Tile& tile, Span depth, MatMul& mmad);
  void load_bias(const Job& job, const Ref& row, const MatMul& mmad);
  template <class Visit>
  void for_each_part(const Sums& sums, Visit&& visit);

  L1Cache l1_;
  Backlink l0_freed_{Pipe::M, Pipe::MTE1};
  Backlink::Ticket l0_read_[2]{};
  Backlink::Ticket bias_read_ = 0;
  uint32_t l0_half_ = 0;
  Backlink l0c_freed_{Pipe::FIX, Pipe::M};
  Backlink::Ticket l0c_read_[kL0cParts]{};
  Sums sums_[2][kMaxObjects];
  bool unstored_ = false;
  uint32_t objects_ = 0;
};

}  // namespace ascemu::mm
