#pragma once

#include "isa/kernel/global_bounds.h"
#include "isa/kernel/keywords.h"
#include "isa/kernel/local_address.h"
#include "isa/kernel/lower.h"
#include "isa/kernel/memory/buffers.h"
#include "isa/kernel/memory/shape_info.h"
#include "isa/kernel/position.h"
#include "isa/kernel/typed_ref.h"

namespace ascemu::shim {

// Element `index` of the tensor that starts at `base`, through the scalar unit.
template <class T>
inline T load_element(const Ref& base, int64_t index) {
  const Ref at = base + bytes_for<T>(index);
  if constexpr (std::is_same_v<std::remove_cv_t<T>, int4b_t>) {
    return load<uint8_t>(at) >> (index % 2 * 4);
  } else if constexpr (sizeof(T) <= sizeof(uint64_t)) {
    return load<T>(at);
  } else {
    std::remove_cv_t<T> value;
    for (uint32_t i = 0; i < sizeof(T); ++i) {
      reinterpret_cast<uint8_t*>(&value)[i] = load_scalar({{at + i, 1}, /*bulk=*/true});
    }
    return value;
  }
}

template <class T>
inline void store_element(const Ref& base, int64_t index, const T& value) {
  const Ref at = base + bytes_for<T>(index);
  if constexpr (std::is_same_v<std::remove_cv_t<T>, int4b_t>) {
    const int shift = index % 2 * 4;
    store<uint8_t>(at, (load_scalar({{at, 1}, /*bulk=*/true}) & (0xf0 >> shift)) | value.storage << shift);
  } else if constexpr (sizeof(T) <= sizeof(uint64_t)) {
    store(at, value);
  } else {
    for (uint32_t i = 0; i < sizeof(T); ++i) store(at + i, reinterpret_cast<const uint8_t*>(&value)[i]);
  }
}

// Tells one call in the kernel's source from another.
struct CallPlace {
#ifdef __clang__
  constexpr CallPlace(uint32_t line = __builtin_LINE(), uint32_t column = __builtin_COLUMN())
      : key((line << 12 | column) * 0x9e3779b1 >> 8) {}
#endif
  uint32_t key = 0;
};

// The same two for UB, where a call that walks up a tensor of `bytes` soon needs no more help from the emulator.
template <class T>
inline constexpr bool kWalkable = kDType<T> != DType::I4 && sizeof(T) <= sizeof(uint64_t);

template <class T, bool kStores>
constexpr uint32_t run_key(CallPlace place) {
  return place.key | sizeof(T) << 24 | kStores << 28;
}

// Out of line, so that the rest of GetValue and SetValue is small enough to be inlined into a loop.
template <class T>
[[gnu::noinline]] T load_and_offer_run(Ref base, uint32_t bytes, int64_t index, CallPlace place) {
  const T value = load_element<T>(base, index);
  if constexpr (kWalkable<T>) offer_element_run(run_key<T, false>(place), base.offset + bytes);
  return value;
}

template <class T>
[[gnu::noinline]] void store_and_offer_run(Ref base, uint32_t bytes, int64_t index, T value, CallPlace place) {
  store_element(base, index, value);
  if constexpr (kWalkable<T>) offer_element_run(run_key<T, true>(place), base.offset + bytes);
}

template <class T>
[[gnu::always_inline]] inline T load_walking(const Ref& base, uint32_t bytes, int64_t index, CallPlace place) {
  if constexpr (kWalkable<T>) {
    const uint32_t key = run_key<T, false>(place);
    const int64_t offset = base.offset + index * sizeof(T);
    std::byte* ub = host_ub();
    ElementRun& run = this_block().runs[key % kElementRuns];
    if (run.take(key, offset, sizeof(T))) return *reinterpret_cast<const T*>(ub + offset);
  }
  return load_and_offer_run<T>(base, bytes, index, place);
}

template <class T>
[[gnu::always_inline]] inline void store_walking(const Ref& base, uint32_t bytes, int64_t index, const T& value,
                                                 CallPlace place) {
  if constexpr (kWalkable<T>) {
    const uint32_t key = run_key<T, true>(place);
    const int64_t offset = base.offset + index * sizeof(T);
    std::byte* ub = host_ub();
    ElementRun& run = this_block().runs[key % kElementRuns];
    if (run.take(key, offset, sizeof(T))) {
      *reinterpret_cast<T*>(ub + offset) = value;
      return;
    }
  }
  store_and_offer_run(base, bytes, index, value, place);
}

// A real reference, since kernels bind it, take its address and deduce types from it.
template <class T>
inline T& element_reference(T* address) {
  if constexpr (kAutoSync) this_block().tensor_elements.note(address);
  return *address;
}

template <template <class> class Tensor, class T>
inline TypedRef typed_ref(const Tensor<T>& tensor) {
  return {tensor.ref(), kDType<T>};
}

// The right-hand side of `z = x + y`: `compute` takes the destination.
template <class Compute>
struct TensorExpression {
  Compute compute;
};

}  // namespace ascemu::shim

namespace AscendC {

using TTagType = int32_t;

enum class CacheMode { CACHE_MODE_DISABLE = 0, CACHE_MODE_NORMAL = 1, CACHE_MODE_LAST = 2, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

template <class T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() = default;
  explicit LocalTensor(const TBuffAddr& address) : address_(address) {}
  // The size is only the kernel's word, and correct kernels go past it, so it is not enforced.
  LocalTensor(TPosition position, uint32_t address, uint32_t elements)
      : address_(ascemu::shim::local_address(position, address, bytes_for(elements), 0)) {}
  void InitBuffer(uint32_t address, uint32_t elements) {
    address_ = ascemu::shim::local_address(static_cast<TPosition>(address_.logicPos), address, bytes_for(elements), 0);
  }

  template <class Compute>
  void operator=(const ascemu::shim::TensorExpression<Compute>& expression) {
    expression.compute(*this);
  }
  // Defined in tensor_operators.h.
  auto operator+(const LocalTensor& y) const;
  auto operator-(const LocalTensor& y) const;
  auto operator*(const LocalTensor& y) const;
  auto operator/(const LocalTensor& y) const;
  auto operator&(const LocalTensor& y) const;
  auto operator|(const LocalTensor& y) const;
  auto operator<(const LocalTensor& y) const;
  auto operator>(const LocalTensor& y) const;
  auto operator<=(const LocalTensor& y) const;
  auto operator>=(const LocalTensor& y) const;
  auto operator==(const LocalTensor& y) const;
  auto operator!=(const LocalTensor& y) const;

  LocalTensor operator[](uint32_t offset) const {
    LocalTensor tail = *this;
    // Addresses are 32 bits wide, so a negative offset steps back.
    const int64_t skipped = ascemu::shim::bytes_for<T>(static_cast<int32_t>(offset));
    tail.address_.bufferAddr += skipped;
    tail.address_.bounds.address += skipped;
    tail.address_.dataLen -= skipped;
    return tail;
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(address_);
  }

  [[gnu::always_inline]] T GetValue(uint32_t index, ascemu::shim::CallPlace place = {}) const {
    if (on_other_core()) return T{};
    return ascemu::shim::load_walking<T>(ref(), walkable_bytes(), static_cast<int32_t>(index), place);
  }
  template <class Value>
  [[gnu::always_inline]] void SetValue(uint32_t index, Value value, ascemu::shim::CallPlace place = {}) const {
    if (on_other_core()) return;
    ascemu::shim::store_walking(ref(), walkable_bytes(), static_cast<int32_t>(index), static_cast<T>(value), place);
  }
  T& operator()(uint32_t index) const {
    if constexpr (ascemu::shim::kNoVector) {
      static __BLOCK_LOCAL__ T unused;
      if (on_other_core()) return unused;
    }
    return ascemu::shim::element_reference(reinterpret_cast<T*>((*this)[index].ref().offset));
  }

  uint64_t GetPhyAddr() const {
    if constexpr (ascemu::shim::kIs3510 && ascemu::shim::kOnVector) ascemu::note_ub_pointer(ref(), address_.dataLen);
    return ref().offset;
  }
  uint64_t GetPhyAddr(uint32_t offset) const { return (*this)[offset].GetPhyAddr(); }
  int32_t GetPosition() const { return address_.logicPos; }
  uint32_t GetSize() const { return ascemu::shim::elements_in<T>(address_.dataLen); }
  void SetSize(uint32_t elements) { address_.dataLen = bytes_for(elements); }
  uint32_t GetLength() const { return address_.dataLen; }
  void SetBufferLen(uint32_t bytes) { address_.dataLen = bytes; }
  void SetShapeInfo(const ShapeInfo& shape) { address_.shape = ascemu::shim::intern_shape(shape); }
  ShapeInfo GetShapeInfo() const { return ascemu::shim::interned_shape(address_.shape); }
  void SetUserTag(TTagType tag) { tagged_buffer().user_tag = tag; }
  TTagType GetUserTag() const { return tagged_buffer().user_tag; }
  TBufHandle GetBufferHandle() const { return address_.bufferHandle; }

  void SetAddr(const TBuffAddr& address) { address_ = address; }
  template <class U>
  void SetAddrWithOffset(const LocalTensor<U>& source, uint32_t offset) {
    address_ = source[offset].address_;
  }

  // The tensor as an instruction operand.
  [[gnu::always_inline]] ascemu::Ref ref() const { return ascemu::shim::ref_of(address_); }
  ascemu::shim::Buffer* buffer() const { return reinterpret_cast<ascemu::shim::Buffer*>(address_.bufferHandle); }

  // Public in the vendor's class, and written by kernels.
  TBuffAddr address_;

 private:
  static uint32_t bytes_for(uint32_t elements) { return ascemu::shim::bytes_for<T>(elements); }
  uint32_t walkable_bytes() const {
    const ascemu::Ref at = ref();
    return at.buffer_end != 0 ? at.buffer_end - at.offset : address_.dataLen;
  }
  bool on_other_core() const { return ascemu::shim::kNoVector && ref().space == ascemu::Space::UB; }
  ascemu::shim::Buffer& tagged_buffer() const {
    if (buffer() != nullptr) return *buffer();
    ascemu::shim::fail(ascemu::FindingKind::BadOperand, "", "only a tensor from a queue or a TBuf has a user tag");
  }
};

template <class T>
class GlobalTensor {
 public:
  using PrimType = T;

  [[gnu::always_inline]] void SetGlobalBuffer(T* buffer) {
    SetGlobalBuffer(buffer, 0);
    lacks_size_ = buffer != nullptr;
  }
  [[gnu::always_inline]] void SetGlobalBuffer(T* buffer, uint64_t elements) {
    lacks_size_ = false;
    address_ = buffer;
    elements_ = elements;
    const int64_t bytes =
        elements <= UINT32_MAX ? ascemu::shim::bytes_for<T>(elements + ascemu::shim::kHalfByte<T>) : 0;
    bounds_ = ascemu::shim::GlobalBounds(buffer, bytes);
  }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor tail = *this;
    tail.address_ = GetPhyAddr(offset);
    tail.bounds_.address += reinterpret_cast<uintptr_t>(tail.address_) - reinterpret_cast<uintptr_t>(address_);
    if (elements_ != 0) tail.elements_ -= offset;
    return tail;
  }

  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> other;
    other.address_ = reinterpret_cast<PrimT<U>*>(address_);
    other.elements_ = ascemu::shim::elements_in<U>(ascemu::shim::bytes_for<T>(elements_));
    other.bounds_ = bounds_;
    other.lacks_size_ = lacks_size_;
    return other;
  }

  T GetValue(uint64_t index) const { return ascemu::shim::load_element<T>(ref(), index); }
  // Auto sync does not cover this call.
  void SetValue(uint64_t index, T value) const { ascemu::shim::store_element(bounds_.ref_to(address_), index, value); }
  T& operator()(uint64_t index) const { return ascemu::shim::element_reference(GetPhyAddr(index)); }

  const T* GetPhyAddr() const { return address_; }
  T* GetPhyAddr(uint64_t offset) const { return address_ + (ascemu::shim::kHalfByte<T> ? offset / 2 : offset); }
  uint64_t GetSize() const {
    if (lacks_size_ && ascemu::shim::kOnDevice) {
      ascemu::shim::warn(ascemu::FindingKind::BadOperand, "pass the number of elements to SetGlobalBuffer",
                         "SetGlobalBuffer gave this tensor no size, so GetSize returns 0");
    }
    return elements_;
  }
  void SetShapeInfo(const ShapeInfo& shape) { shape_ = ascemu::shim::intern_shape(shape); }
  ShapeInfo GetShapeInfo() const { return ascemu::shim::interned_shape(shape_); }
  // L2 is coherent, so a hint changes only the estimated time.
  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    bypass_l2_ = mode == CacheMode::CACHE_MODE_DISABLE;
  }

  // The tensor as an instruction operand.
  ascemu::Ref ref() const {
    ascemu::Ref at = bounds_.ref_to(address_);
    at.bypass_l2 = bypass_l2_;
    at.auto_sync = ascemu::shim::kAutoSync;
    return at;
  }

  // Public in the vendor's class, and read by kernels.
  T* address_ = nullptr;

 private:
  template <class>
  friend class GlobalTensor;

  uint64_t elements_ = 0;
  ascemu::shim::GlobalBounds bounds_;
  uint32_t shape_ = 0;
  bool bypass_l2_ = false;
  bool lacks_size_ = false;
};

}  // namespace AscendC
