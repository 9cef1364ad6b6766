#pragma once

#include "isa/kernel/memory/queue.h"
#include "isa/kernel/sync/flags.h"
#include "isa/kernel/system/std.h"
#include "isa/kernel/system/system.h"

namespace ascemu::shim {

constexpr uint64_t whole_blocks(uint64_t bytes) { return round_up(bytes, kBlockBytes); }

// The state of a TBufPool, or of a kernel's own pool class.
template <AscendC::TPosition position, uint32_t capacity>
struct PoolState {
  static constexpr Space kSpace = space_of(position);

  PoolState() = default;
  PoolState(const PoolState&) = delete;
  PoolState& operator=(const PoolState&) = delete;

  void place(uint32_t begin, uint32_t bytes) {
    arena = {begin, begin, static_cast<uint32_t>(begin + whole_blocks(bytes))};
  }
  uint32_t carve(uint64_t bytes) { return carve_from_pool(kCoreKind, kSpace, arena, bytes); }
  void reset() {
    buffers.clear();
    arena.next = arena.begin;
  }

  Arena arena;
  Buffer slots[capacity];
  BufferTable buffers{slots, capacity};
};

}  // namespace ascemu::shim

// Gives a kernel's own pool class the members that TPipe::InitBufPool and its own InitBuffer need.
#define EXTERN_IMPL_BUFPOOL(Pool, position, capacity)                             \
 public:                                                                          \
  static constexpr AscendC::TPosition poolPos = position;                         \
  ~Pool() { Reset(); }                                                            \
  void Init() { pool_state.place(0, 0); }                                         \
  void Reset() { pool_state.reset(); }                                            \
  AscendC::TBufHandle GetBufHandle(uint8_t index) {                               \
    return reinterpret_cast<AscendC::TBufHandle>(pool_state.buffers.slot(index)); \
  }                                                                               \
  uint32_t GetCurAddr() { return pool_state.arena.next; }                         \
  void SetCurAddr(uint32_t address) { pool_state.arena.next = address; }          \
  uint8_t GetCurBufSize() { return pool_state.buffers.size(); }                   \
  void SetCurBufSize(uint8_t count) { pool_state.buffers.resize(count); }         \
  ::ascemu::shim::PoolState<position, capacity> pool_state

namespace AscendC {

template <TPosition position, uint32_t capacity = 4>
class TBufPool {
 public:
  template <class Queue>
  bool InitBuffer(Queue& queue, uint8_t count, uint32_t bytes) {
    const uint64_t each = ascemu::shim::whole_blocks(bytes);
    queue.state().lay_out(pool_state.buffers.add(count), count, pool_state.carve(count * each), each);
    return true;
  }
  template <TPosition where>
  bool InitBuffer(TBuf<where>& buffer, uint32_t bytes) {
    return InitBuffer(buffer, 1, bytes);
  }

  template <class Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes) {
    pool.pool_state.place(pool_state.carve(ascemu::shim::whole_blocks(bytes)), bytes);
    return true;
  }
  template <class Pool, class Shared>
  bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shared) {
    pool.pool_state.place(ascemu::shim::share_pool(shared.pool_state.arena, bytes), bytes);
    return true;
  }

  EXTERN_IMPL_BUFPOOL(TBufPool, position, capacity);
};

class TPipe : public ascemu::shim::PipeState {
 public:
  TPipe() : PipeState(ascemu::shim::kCoreKind) { Init(); }
  TPipe(const TPipe&) = default;
  TPipe& operator=(const TPipe&) = default;
  ~TPipe() {
    Destroy();
    if (ascemu::this_block().tpipe == this) ascemu::this_block().tpipe = nullptr;
  }

  void Init() {
    InitSocState();
    open();
  }
  void Reset() {
    reset();
    if constexpr (ascemu::shim::kIs3510 && ascemu::shim::kOnVector) {
      using ascemu::Pipe;
      ascemu::shim::order_pipes(Pipe::V, Pipe::MTE3);
      for (const Pipe pipe : {Pipe::MTE2, Pipe::MTE3}) ascemu::shim::order_pipes(pipe, pipe);
    }
    InitSocState();
  }
  void DestroyWithoutPipeAll() { close(); }
  void Destroy() {
    if (!close()) return;
    ascemu::shim::drain_all_pipes();
    if constexpr (ascemu::shim::kIs2002) ascemu::issue(ascemu::CacheFlush{{}, /*entire=*/true});
  }

  template <class Queue>
  bool InitBuffer(Queue& queue, uint8_t count, uint32_t bytes) {
    const uint64_t each = ascemu::shim::whole_blocks(bytes);
    queue.state().lay_out(buffers().add(count), count, carve_for(queue, count * each), each);
    return true;
  }
  template <TPosition position>
  bool InitBuffer(TBuf<position>& buffer, uint32_t bytes) {
    return InitBuffer(buffer, 1, bytes);
  }
  // Each tuple is the address and the length of one buffer.
  template <class Queue, class Address, class Length, class... Rest>
  bool InitBuffer(Queue& queue, const Std::tuple<Address, Length>& first, const Rest&... rest) {
    constexpr uint32_t kCount = 1 + sizeof...(rest);
    queue.state().attach(buffers().add(kCount), kCount);
    uint32_t index = 0;
    const auto place = [&](const auto& range) { queue.state().place(index++, Std::get<0>(range), Std::get<1>(range)); };
    (place(first), ..., place(rest));
    return true;
  }

  template <class Pool>
  bool InitBufPool(Pool& pool, uint32_t bytes) {
    pool.pool_state.place(carve(pool.pool_state.kSpace, ascemu::shim::whole_blocks(bytes)), bytes);
    return true;
  }
  template <class Pool, class Shared>
  bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shared) {
    pool.pool_state.place(ascemu::shim::share_pool(shared.pool_state.arena, bytes), bytes);
    return true;
  }

  // Kernels reach these through GetTPipePtr(), which is null if there is no TPipe; `current` reports that.
  template <HardEvent event>
  static TEventID AllocEventID() {
    return current().events().reserve(ascemu::shim::route_of(event));
  }
  template <HardEvent event>
  static void ReleaseEventID(TEventID id) {
    current().events().release(ascemu::shim::route_of(event), id);
  }
  template <HardEvent event>
  static TEventID FetchEventID() {
    return FetchEventID(event);
  }
  static TEventID FetchEventID(HardEvent event) { return current().events().peek(ascemu::shim::route_of(event)); }

  template <TPosition position>
  TBuffAddr GetAbsAddr(int32_t offset, int32_t bytes) const {
    return {static_cast<uint32_t>(bytes), static_cast<uint32_t>(offset), nullptr, static_cast<uint8_t>(position)};
  }
  template <TPosition position, class T>
  LocalTensor<T> GetAbsAddr(int32_t offset, int32_t elements) const {
    return LocalTensor<T>(position, offset, elements);
  }

  template <class... Args>
  void InitSpmBuffer(const Args&... /*args*/) {
    static_assert(ascemu::shim::kHostOnly<Args...>, "ascemu does not model the SPM buffer");
  }
  template <class... Args>
  void WriteSpmBuffer(const Args&... /*args*/) {
    static_assert(ascemu::shim::kHostOnly<Args...>, "ascemu does not model the SPM buffer");
  }
  template <class... Args>
  void ReadSpmBuffer(const Args&... /*args*/) {
    static_assert(ascemu::shim::kHostOnly<Args...>, "ascemu does not model the SPM buffer");
  }

 private:
  template <TPosition position>
  uint32_t carve_for(const ascemu::shim::BufferUser<position>& /*user*/, uint64_t bytes) {
    return carve(ascemu::shim::space_of(position), bytes);
  }
  template <TPosition source, int32_t depth, auto mask>
  uint32_t carve_for(const TSCM<source, depth, mask>& queue, uint64_t bytes) {
    return carve_from_top(bytes, queue.config.scmBlockGroup);
  }
};

// Lends all that the TPipe has not handed out. The next call lends the same bytes again.
template <class T, TPosition position>
inline bool PopStackBuffer(LocalTensor<T>& tensor) {
  const ascemu::shim::Arena rest = TPipe::current().lend_rest(ascemu::shim::space_of(position));
  tensor = LocalTensor<T>(ascemu::shim::local_address(position, rest.begin, rest.end - rest.begin, rest.end));
  return rest.end > rest.begin;
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() {
  return static_cast<AscendC::TPipe*>(static_cast<ascemu::shim::PipeState*>(ascemu::this_block().tpipe));
}

namespace AscendC {
using ::GetTPipePtr;
}
