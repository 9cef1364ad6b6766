#pragma once

#include "isa/kernel/memory/layout.h"
#include "isa/kernel/tensor.h"

// Tensors that carry a layout. Calls take them as tensors of their elements, and ignore the layout.

namespace AscendC {

template <class T, TPosition position = TPosition::GM, class LayoutType = Layout<Shape<>, Stride<>>>
struct TensorTrait {
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = position;

  constexpr TensorTrait(const LayoutType& layout = {}) { SetLayout(layout); }

  constexpr LayoutType& GetLayout() { return held_; }
  constexpr const LayoutType& GetLayout() const { return held_; }
  constexpr void SetLayout(const LayoutType& layout) {
    if constexpr (kHasLayout) held_ = layout;
  }
  constexpr const auto& GetShape() const { return GetLayout().GetShape(); }
  constexpr const auto& GetStride() const { return GetLayout().GetStride(); }

 private:
  static constexpr bool kHasLayout = !std::is_same_v<LayoutType, Layout<Shape<>, Stride<>>>;
  // Without a layout it is as large as its element, so that it can stand for that anywhere.
  std::conditional_t<kHasLayout, LayoutType, T> held_{};
};

template <class T, TPosition position, class LayoutType>
constexpr TensorTrait<T, position, LayoutType> MakeTensorTrait(const LayoutType& layout) {
  return {layout};
}

template <class T>
struct is_tensorTrait : Std::false_type {};
template <class T, TPosition position, class LayoutType>
struct is_tensorTrait<TensorTrait<T, position, LayoutType>> : Std::true_type {};
template <class T>
inline constexpr bool is_tensorTrait_v = is_tensorTrait<T>::value;

}  // namespace AscendC

namespace ascemu::shim {

template <class T, AscendC::TPosition position, class LayoutType>
struct ElementOf<AscendC::TensorTrait<T, position, LayoutType>> {
  using Type = T;
};

template <template <class> class Tensor, class Trait>
class TensorWithTrait : public Tensor<typename Trait::LiteType> {
  using Plain = Tensor<typename Trait::LiteType>;

 public:
  using Plain::Plain;
  using Plain::operator=;

  Trait& GetTensorTrait() { return trait_; }
  const Trait& GetTensorTrait() const { return trait_; }
  void SetTensorTrait(const Trait& trait) { trait_ = trait; }
  const auto& GetLayout() const { return trait_.GetLayout(); }
  const auto& GetShape() const { return trait_.GetShape(); }
  const auto& GetStride() const { return trait_.GetStride(); }

  Tensor<Trait> operator[](uint64_t offset) const {
    Tensor<Trait> tail;
    static_cast<Plain&>(tail) = Plain::operator[](offset);
    tail.SetTensorTrait(trait_);
    return tail;
  }

 private:
  Trait trait_;
};

}  // namespace ascemu::shim

namespace AscendC {

template <class T, TPosition position, class LayoutType>
class LocalTensor<TensorTrait<T, position, LayoutType>>
    : public ascemu::shim::TensorWithTrait<LocalTensor, TensorTrait<T, position, LayoutType>> {
  using Base = ascemu::shim::TensorWithTrait<AscendC::LocalTensor, TensorTrait<T, position, LayoutType>>;

 public:
  using Base::Base;
  using Base::operator=;
};

template <class T, TPosition position, class LayoutType>
class GlobalTensor<TensorTrait<T, position, LayoutType>>
    : public ascemu::shim::TensorWithTrait<GlobalTensor, TensorTrait<T, position, LayoutType>> {};

}  // namespace AscendC
