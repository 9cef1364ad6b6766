#pragma once

#include "isa/kernel/memory/queue_state.h"
#include "isa/kernel/tensor.h"

namespace AscendC {

struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

constexpr TQueConfig GetTQueConfig(int32_t mask) { return {(mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0}; }
constexpr TQueConfig GetTQueConfig(const TQueConfig* config) { return *config; }

enum class TBufState : uint8_t { FREE, OCCUPIED, ENQUE, DEQUE };

}  // namespace AscendC

namespace ascemu::shim {

// Where the data of a TQue's buffers comes from.
constexpr AscendC::TPosition queue_source(AscendC::TPosition position) {
  using AscendC::TPosition;
  switch (position) {
    case TPosition::A2: return TPosition::A1;
    case TPosition::B2:
    case TPosition::C2PIPE2GM: return TPosition::B1;
    case TPosition::C2: return TPosition::C1;
    case TPosition::CO2: return kTarget.unified() ? position : TPosition::GM;
    case TPosition::VECOUT:
    case TPosition::VECCALC:
    case TPosition::CO1: return position;
    default: return TPosition::GM;
  }
}

constexpr AscendC::TPosition queue_destination(AscendC::TPosition position) {
  using AscendC::TPosition;
  return position == TPosition::VECOUT || position == TPosition::CO2 ? TPosition::GM
         : position == TPosition::CO1                                ? TPosition::CO2
                                                                     : position;
}

constexpr Route route_between(AscendC::TPosition from, AscendC::TPosition to) {
  // With no Fixpipe, the vector unit fills and empties L0C.
  if (kTarget.unified() && space_of(from) == Space::L0C) return {Pipe::M, Pipe::V};
  if (kTarget.unified() && space_of(to) == Space::L0C) return {Pipe::V, Pipe::M};
  return route_between(space_of(from), space_of(to));
}

inline AscendC::TBuffAddr address_of(AscendC::TPosition position, const Buffer& extent, Buffer* record) {
  return local_address(position, extent.begin, extent.bytes, extent.begin + extent.bytes,
                       reinterpret_cast<AscendC::TBufHandle>(record));
}

// What TQueBind and TBuf share: a place in memory, and the calls through which a pool lays them out.
template <AscendC::TPosition position>
class BufferUser {
 public:
  static constexpr AscendC::TPosition kPosition = position;

  void InitStartBufHandle(AscendC::TBufHandle first, uint8_t count, uint32_t /*bytes*/) {
    state_.attach(record_of(first), count);
  }
  template <class Pool>
  void InitBufHandle(Pool* /*pool*/, uint32_t index, AscendC::TBufHandle /*handle*/, uint32_t begin, uint32_t bytes) {
    state_.place(index, begin, bytes);
  }
  AscendC::TBuffAddr GetBufferAddr(AscendC::TBufHandle handle) const {
    const Buffer buffer = handle != nullptr ? *record_of(handle) : Buffer{};
    return {buffer.bytes, buffer.begin, handle, static_cast<uint8_t>(position)};
  }
  template <class T>
  AscendC::TBufState GetState(const AscendC::LocalTensor<T>& tensor) const {
    const Buffer* buffer = tensor.buffer();
    return buffer != nullptr ? static_cast<AscendC::TBufState>(buffer->state) : AscendC::TBufState::FREE;
  }

  QueueState& state() { return state_; }

 protected:
  explicit BufferUser(const QueueKind& kind) : state_(kind) {}

  static Buffer* record_of(AscendC::TBufHandle handle) { return reinterpret_cast<Buffer*>(handle); }
  static AscendC::TBufHandle handle_of(Buffer* record) { return reinterpret_cast<AscendC::TBufHandle>(record); }

  QueueState state_;
};

// A buffer lies where its data goes, unless that is GM or the data are the cube's results.
constexpr AscendC::TPosition buffer_position(AscendC::TPosition from, AscendC::TPosition to) {
  return space_of(to) == Space::GM || to == AscendC::TPosition::CO2 ? from : to;
}

}  // namespace ascemu::shim

namespace AscendC {

template <TPosition from, TPosition to, int32_t depth, auto mask = 0>
class TQueBind : public ascemu::shim::BufferUser<ascemu::shim::buffer_position(from, to)> {
  using Base = ascemu::shim::BufferUser<ascemu::shim::buffer_position(from, to)>;
  using Base::handle_of;
  using Base::record_of;
  using Base::state_;

 public:
  static constexpr TQueConfig config = GetTQueConfig(mask);

  TQueBind()
      : Base({ascemu::shim::kCoreKind, ascemu::BufferOwner::Queue, ascemu::shim::space_of(Base::kPosition), kRoute,
              depth, to != TPosition::TSCM || from == TPosition::GM, config.enableLoopQueue, kUsesMutexes}) {}

  template <class T>
  LocalTensor<T> AllocTensor() {
    static_assert(depth != 0, "a queue of depth 0 takes AllocTensor(tensor)");
    return tensor_in<T>(state_.allocate(ascemu::shim::kDType<T>));
  }
  template <class T>
  void AllocTensor(LocalTensor<T>& tensor) {
    tensor = tensor_in<T>(state_.allocate(ascemu::shim::kDType<T>));
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    return EnQue<from, to>(tensor);
  }
  template <TPosition source, TPosition destination, class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    constexpr ascemu::shim::Route kChosen = ascemu::shim::route_between(source, destination);
    state_.enqueue(tensor.buffer(), ascemu::shim::kDType<T>, kChosen);
    return true;
  }

  template <class T>
  LocalTensor<T> DeQue() {
    return DeQue<from, to, T>();
  }
  template <TPosition source, TPosition destination, class T>
  LocalTensor<T> DeQue() {
    static_assert(depth != 0, "a queue of depth 0 takes DeQue(tensor)");
    constexpr ascemu::shim::Route kChosen = ascemu::shim::route_between(source, destination);
    return tensor_in<T>(state_.dequeue(ascemu::shim::kDType<T>, kChosen));
  }
  template <class T>
  void DeQue(LocalTensor<T>& tensor) {
    static_assert(depth == 0, "only a queue of depth 0 takes DeQue(tensor)");
    state_.dequeue_in_place(tensor.buffer(), ascemu::shim::kDType<T>);
  }

  template <class T>
  void FreeTensor(const LocalTensor<T>& tensor) {
    state_.release(tensor.buffer(), ascemu::shim::kDType<T>);
  }
  void FreeAllEvent() { state_.await_all_free(); }

  // The old, untyped forms.
  TBufHandle AllocBuffer() { return handle_of(state_.allocate(ascemu::DType::U8)); }
  bool EnQue(TBufHandle handle) {
    state_.enqueue(record_of(handle), ascemu::DType::U8, kRoute);
    return true;
  }
  TBufHandle DeQue() { return handle_of(state_.dequeue(ascemu::DType::U8, kRoute)); }
  void FreeBuffer(TBufHandle handle) { state_.release(record_of(handle), ascemu::DType::U8); }

  int32_t GetTensorCountInQue() const { return state_.enqueued(); }
  bool HasTensorInQue() const { return GetTensorCountInQue() > 0; }
  bool VacantInQue() const { return GetTensorCountInQue() < depth; }
  bool HasIdleBuffer() const { return state_.has_free_buffer(); }

 private:
  static constexpr ascemu::shim::Route kRoute = ascemu::shim::route_between(from, to);
  static constexpr bool kUsesMutexes =
      ascemu::shim::kTarget.has_mutexes &&
      (ascemu::shim::kOnVector || (config.enableStaticEvtId && PhyPosIsL1(Base::kPosition)));

  template <class T>
  static LocalTensor<T> tensor_in(ascemu::shim::Buffer* buffer) {
    if (buffer == nullptr) return {Base::kPosition, 0, 0};
    return LocalTensor<T>(ascemu::shim::address_of(Base::kPosition, *buffer, buffer));
  }
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue
    : public TQueBind<ascemu::shim::queue_source(position), ascemu::shim::queue_destination(position), depth, mask> {};

template <TPosition source, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<source, TPosition::TSCM, depth, mask>;

template <TPosition position = TPosition::LCM>
class TBuf : public ascemu::shim::BufferUser<position> {
 public:
  TBuf()
      : ascemu::shim::BufferUser<position>({ascemu::shim::kCoreKind,
                                            ascemu::BufferOwner::Buf,
                                            ascemu::shim::space_of(position),
                                            {},
                                            0,
                                            false,
                                            false}) {}

  template <class T>
  LocalTensor<T> Get() const {
    return LocalTensor<T>(ascemu::shim::address_of(position, this->state_.first(), this->state_.buffers()));
  }
  template <class T>
  LocalTensor<T> Get(uint32_t elements) const {
    return GetWithOffset<T>(elements, 0);
  }
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t elements, uint32_t byte_offset) const {
    LocalTensor<T> tensor = Get<uint8_t>()[byte_offset].template ReinterpretCast<T>();
    tensor.SetSize(elements);
    return tensor;
  }

  // A TBuf can stand in for a queue, and then orders nothing.
  template <class T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <class T>
  void EnQue(const LocalTensor<T>& /*tensor*/) const {}
  template <class T>
  LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <class T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}
};

}  // namespace AscendC
