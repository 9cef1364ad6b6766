#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

namespace AscendC {
namespace Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_volatile, std::add_volatile_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::add_pointer, std::add_pointer_t, std::remove_pointer, std::remove_pointer_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::void_t;
using std::decay, std::decay_t, std::remove_reference, std::remove_reference_t;
using std::declval, std::forward, std::move;
using std::forward_as_tuple, std::get, std::make_tuple, std::tie, std::tuple;
using std::is_array, std::is_array_v, std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v, std::is_same, std::is_same_v;
using std::is_const, std::is_const_v, std::is_void, std::is_void_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_volatile, std::remove_volatile_t;
using std::tuple_element, std::tuple_element_t, std::tuple_size, std::tuple_size_v;

// Unlike the standard's, a sequence names itself as its `type`.
template <class T, T... kValues>
struct IntegerSequence : std::integer_sequence<T, kValues...> {
  using type = IntegerSequence;
  using valueType = T;
};
template <class T, T... kValues>
IntegerSequence<T, kValues...> as_sequence(std::integer_sequence<T, kValues...>);
template <class T, T kCount>
using MakeIntegerSequence = decltype(Std::as_sequence(std::make_integer_sequence<T, kCount>()));
template <size_t... kValues>
using index_sequence = IntegerSequence<size_t, kValues...>;
template <size_t kCount>
using make_index_sequence = MakeIntegerSequence<size_t, kCount>;

template <class T>
using remove_cvref = remove_cv<remove_reference_t<T>>;
template <class T>
using remove_cvref_t = typename remove_cvref<T>::type;

template <class T, class... Choices>
inline constexpr bool is_one_of_v = (is_same_v<T, Choices> || ...);
template <class T, class... Choices>
using is_one_of = bool_constant<is_one_of_v<T, Choices...>>;

// Int<n> counts as an integer.
template <class T>
struct is_integral : std::is_integral<T> {};
template <class T, T kValue>
struct is_integral<integral_constant<T, kValue>> : std::is_integral<T> {};
template <class T>
inline constexpr bool is_integral_v = is_integral<remove_cv_t<T>>::value;

template <class T>
inline constexpr bool is_floating_point_v = std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, _Float16>;
template <class T>
using is_floating_point = bool_constant<is_floating_point_v<T>>;

template <class T>
struct is_tuple : false_type {};
template <class... Members>
struct is_tuple<tuple<Members...>> : true_type {};
template <class T>
inline constexpr bool is_tuple_v = is_tuple<remove_cv_t<T>>::value;

template <size_t value>
using Int = integral_constant<size_t, value>;

template <class T, class U>
constexpr auto min(const T& a, const U& b) {
  return a < b ? a : b;
}

template <class T, class U>
constexpr auto max(const T& a, const U& b) {
  return a > b ? a : b;
}

template <class T>
constexpr T abs(T value) {
  return value <= T(0) ? T(0) - value : value;
}

template <class T>
inline T sqrt(T value) {
  return static_cast<T>(__builtin_sqrt(static_cast<double>(value)));
}

template <class T, class U>
using IsSame = is_same<T, U>;

}  // namespace Std

using TrueType = Std::true_type;
using FalseType = Std::false_type;

template <class T, class U>
struct IsSameType : Std::is_same<T, U> {};

template <bool condition, class IfTrue, class IfFalse>
struct Conditional : Std::conditional<condition, IfTrue, IfFalse> {};

// Groups types for SupportType.
template <class... Types>
struct Tuple {};

template <class T, class... Choices>
constexpr bool SupportType() {
  return Std::is_one_of_v<T, Choices...>;
}

}  // namespace AscendC
