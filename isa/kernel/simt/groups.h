#pragma once

#include "isa/kernel/simt/c_api.h"

// Cooperative groups: a block, or some lanes of one warp.

#if ASCEMU_ARCH == 3510

namespace cooperative_groups {

enum class group_type : unsigned { thread_block_type, tiled_group_type, coalesced_group_type };

class thread_group {
 public:
  thread_group(group_type type, unsigned lanes, unsigned rank = 0, unsigned groups = 1)
      : type_(type), lanes_(lanes), rank_(rank), groups_(groups) {}

  group_type get_type() const { return type_; }
  unsigned long long size() const { return is_block() ? ascemu_simt_state()->threads : __popc(lanes_); }
  unsigned long long num_threads() const { return size(); }
  unsigned long long thread_rank() const {
    return is_block() ? ascemu_simt_state()->thread : __popc(lanes_ & lanemask_lt());
  }
  unsigned meta_group_rank() const { return rank_; }
  unsigned meta_group_size() const { return groups_; }
  ASCEMU_SIMT void sync() const {
    if (is_block()) return asc_syncthreads();
    asc_threadfence_block();
    ascemu::shim::warp_call(ascemu::WarpOp::Converge, 0);
  }

  // The part that the running thread is in, when it is cut into parts of `threads`.
  thread_group tile(unsigned threads, group_type type = group_type::tiled_group_type) const {
    if (threads > warpSize) ascemu::shim::unsupported("a tile of more than one warp");
    const unsigned part = thread_rank() / threads;
    const unsigned first = is_block() ? part * threads % warpSize : part * threads;
    unsigned lanes = 0;
    for (unsigned rank = first; rank < first + threads && rank < unsigned(__popc(lanes_)); ++rank)
      lanes |= 1U << lane_of(rank);
    return {type, lanes, part, static_cast<unsigned>(ascemu::ceil_div(size(), threads))};
  }

 protected:
  bool is_block() const { return type_ == group_type::thread_block_type; }
  unsigned lane_of(unsigned rank) const {
    unsigned rest = lanes_;
    while (rank-- > 0) rest &= rest - 1;
    return __ffs(rest) - 1;
  }

  group_type type_;
  unsigned lanes_;
  unsigned rank_;
  unsigned groups_;
};

using tiled_group = thread_group;

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(group_type::thread_block_type, ~0U) {}

  ASCEMU_SIMT static void sync() { asc_syncthreads(); }
  static unsigned thread_rank() { return ascemu_simt_state()->thread; }
  static unsigned size() { return ascemu_simt_state()->threads; }
  static unsigned num_threads() { return size(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(const thread_group& lanes) : thread_group(lanes) {}

  // A thread whose source lies outside the group keeps its own value.
  template <class T>
  ASCEMU_SIMT T shfl(T value, int rank) const {
    return from_rank(value, rank % size());
  }
  template <class T>
  ASCEMU_SIMT T shfl_up(T value, unsigned delta) const {
    return from_rank(value, thread_rank() - delta);
  }
  template <class T>
  ASCEMU_SIMT T shfl_down(T value, unsigned delta) const {
    return from_rank(value, thread_rank() + delta);
  }
  template <class T>
  ASCEMU_SIMT T shfl_xor(T value, unsigned mask) const {
    return from_rank(value, thread_rank() ^ mask);
  }
  ASCEMU_SIMT int any(int predicate) const { return (asc_ballot(predicate) & lanes_) != 0 ? 1 : 0; }
  ASCEMU_SIMT int all(int predicate) const { return 1 - any(predicate == 0 ? 1 : 0); }
  // By rank.
  ASCEMU_SIMT unsigned ballot(int predicate) const {
    const unsigned lanes = asc_ballot(predicate);
    unsigned ranks = 0;
    for (unsigned rank = 0; rank < size(); ++rank) ranks |= (lanes >> lane_of(rank) & 1) << rank;
    return ranks;
  }
  // The threads that agree with the running one.
  ASCEMU_SIMT coalesced_group side(bool predicate) const {
    const unsigned lanes = asc_ballot(predicate ? 1 : 0);
    return coalesced_group(
        {group_type::coalesced_group_type, (predicate ? lanes : ~lanes) & lanes_, predicate ? 1U : 0U, 2});
  }

 private:
  template <class T>
  ASCEMU_SIMT T from_rank(T value, unsigned long long rank) const {
    return asc_shfl(value, rank < size() ? lane_of(rank) : laneid());
  }
};

template <unsigned kSize, class Parent = void>
class thread_block_tile : public coalesced_group {
 public:
  static_assert(kSize <= warpSize, "ascemu does not model a tile of more than one warp");

  thread_block_tile(const thread_group& parent) : coalesced_group(parent.tile(kSize)) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<kSize, Other>& same) : coalesced_group(same) {}

  static constexpr unsigned long long size() { return kSize; }
  static constexpr unsigned long long num_threads() { return kSize; }
};

// Only tiles of several warps need it.
template <unsigned kMostThreads = 1024>
struct block_tile_memory {
  unsigned long long storage[kMostThreads / warpSize + 5];
};

inline thread_block this_thread_block() { return {}; }
template <unsigned kMostThreads>
inline thread_block this_thread_block(block_tile_memory<kMostThreads>& /*scratch*/) {
  return {};
}
ASCEMU_SIMT coalesced_group coalesced_threads() {
  return coalesced_group({group_type::coalesced_group_type, asc_activemask()});
}
template <unsigned kSize, class Parent>
inline thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  return {static_cast<const thread_group&>(parent)};
}
inline thread_group tiled_partition(const thread_group& parent, unsigned threads) { return parent.tile(threads); }
inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned threads) {
  return coalesced_group(parent.tile(threads, group_type::coalesced_group_type));
}
ASCEMU_SIMT coalesced_group binary_partition(const coalesced_group& group, bool predicate) {
  return group.side(predicate);
}

}  // namespace cooperative_groups

#endif
