#pragma once

#include "isa/kernel/tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
  T* GetDataPtr() const { return data_; }
  GlobalTensor<T> GetDataObj() const {
    uint64_t elements = 1;
    for (uint32_t axis = 0; axis < rank_; ++axis) elements *= shape_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, elements);
    return tensor;
  }

 private:
  friend class ListTensorDesc;
  uint64_t* shape_ = nullptr;
  T* data_ = nullptr;
  uint32_t rank_ = 0;
  uint32_t index_ = 0;
};

// A list of tensors in GM, in 64-bit words: the byte offset of the pointers; per tensor, its rank (low half) with the
// length of the list or its own index (high half), then its dimensions; then one pointer per tensor.
class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(const void* data, uint32_t /*bytes*/ = ~0U, uint32_t /*tensors*/ = ~0U) { Init(data); }

  void Init(const void* data, uint32_t /*bytes*/ = ~0U, uint32_t /*tensors*/ = ~0U) {
    words_ = ascemu::shim::gm_ref(data);
    pointers_ = word(0) / sizeof(uint64_t);
  }

  uint32_t GetSize() const {
    const uint32_t stated = word(1) >> 32;
    return stated != 0 ? stated : (word(pointers_ - entry_words()) >> 32) + 1;
  }

  template <class T>
  T* GetDataPtr(uint32_t index) const {
    return reinterpret_cast<T*>(word(pointers_ + index));
  }

  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
    desc.data_ = GetDataPtr<T>(index);
    desc.rank_ = rank();
    desc.index_ = index;
    const uint64_t entry = 1 + index * entry_words();
    for (uint32_t axis = 0; axis < desc.rank_; ++axis) desc.shape_[axis] = word(entry + 1 + axis);
  }

 private:
  uint64_t word(uint64_t index) const { return ascemu::shim::load_element<uint64_t>(words_, index); }
  uint32_t rank() const { return word(1); }
  // A list without shapes still has one word in their place.
  uint64_t entry_words() const { return rank() == 0 ? 2 : 1 + rank(); }

  ascemu::Ref words_;
  uint64_t pointers_ = 0;
};

}  // namespace AscendC
