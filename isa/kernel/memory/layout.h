#pragma once

#include "isa/kernel/system/std.h"

namespace ascemu::shim {

template <class Coordinate, class Step>
constexpr auto linear_index(const Coordinate& coordinate, const Step& step);

template <class Coordinates, class Steps, size_t... kAxis>
constexpr auto sum_over_axes(const Coordinates& coordinates, const Steps& steps,
                             std::index_sequence<kAxis...> /*axes*/) {
  return (linear_index(std::get<kAxis>(coordinates), std::get<kAxis>(steps)) + ... + 0);
}

template <class Coordinate, class Step>
constexpr auto linear_index(const Coordinate& coordinate, const Step& step) {
  if constexpr (AscendC::Std::is_tuple_v<Coordinate>) {
    return sum_over_axes(coordinate, step, std::make_index_sequence<std::tuple_size_v<Coordinate>>());
  } else {
    return coordinate * step;
  }
}

}  // namespace ascemu::shim

namespace AscendC {

template <class... Axes>
using Shape = Std::tuple<Axes...>;
template <class... Axes>
using Stride = Std::tuple<Axes...>;
template <class... Axes>
using Coord = Std::tuple<Axes...>;

template <class... Axes>
constexpr Shape<Axes...> MakeShape(const Axes&... axes) {
  return {axes...};
}
template <class... Axes>
constexpr Stride<Axes...> MakeStride(const Axes&... axes) {
  return {axes...};
}
template <class... Axes>
constexpr Coord<Axes...> MakeCoord(const Axes&... axes) {
  return {axes...};
}

template <class ShapeType, class StrideType>
class Layout {
 public:
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

  constexpr const Layout& layout() const { return *this; }
  constexpr const ShapeType& GetShape() const { return shape_; }
  constexpr const StrideType& GetStride() const { return stride_; }
  // The coordinate must be nested as the stride is.
  template <class Coordinate>
  constexpr auto operator()(const Coordinate& coordinate) const {
    return ascemu::shim::linear_index(coordinate, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <class ShapeType, class StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return {shape, stride};
}

template <class T>
struct is_layout : Std::false_type {};
template <class ShapeType, class StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};
template <class T>
inline constexpr bool is_layout_v = is_layout<T>::value;

}  // namespace AscendC
