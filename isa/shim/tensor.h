#pragma once

#include "isa/shim/lower.h"
#include "isa/shim/position.h"

namespace AscendC {

template <class T>
using PrimT = T;

template <class T>
class LocalTensor {
 public:
  LocalTensor() = default;
  LocalTensor(TPosition position, uint32_t address, uint32_t elements)
      : position_(position), bytes_(static_cast<uint32_t>(ascemu::shim::bytes_for<T>(elements))) {
    at_ = {ascemu::shim::space_of(position), ascemu::shim::kAutoSync, address, address + bytes_, address};
  }

  LocalTensor operator[](uint32_t offset) const {
    LocalTensor tail = *this;
    const auto skipped = static_cast<uint32_t>(ascemu::shim::bytes_for<T>(offset));
    tail.at_ = at_ + skipped;
    tail.bytes_ -= skipped;
    return tail;
  }
  T GetValue(uint32_t index) const { return ascemu::shim::load<T>((*this)[index].at_); }
  void SetValue(uint32_t index, T value) const { ascemu::shim::store<T>((*this)[index].at_, value); }
  uint32_t GetSize() const { return static_cast<uint32_t>(ascemu::shim::elements_in<T>(bytes_)); }
  int32_t GetPosition() const { return static_cast<int32_t>(position_); }

  // The tensor as an instruction operand.
  const ascemu::Ref& ref() const { return at_; }

 private:
  ascemu::Ref at_;
  TPosition position_ = TPosition::MAX;
  uint32_t bytes_ = 0;
};

template <class T>
class GlobalTensor {
 public:
  void SetGlobalBuffer(T* buffer, uint64_t elements = 0) {
    address_ = buffer;
    elements_ = elements;
  }
  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor tail;
    tail.SetGlobalBuffer(address_ + offset, elements_ - offset);
    return tail;
  }

  // The tensor as an instruction operand.
  ascemu::Ref ref() const {
    ascemu::Ref at = ascemu::shim::gm_ref(address_);
    at.auto_sync = ascemu::shim::kAutoSync;
    return at;
  }

 private:
  T* address_ = nullptr;
  uint64_t elements_ = 0;
};

}  // namespace AscendC
