#pragma once

#include <cstddef>
#include <cstdint>

// An enumeration that knows its own names, for messages, disassembly and traces. Traces store the names, so
// enumerators may be added and reordered, but not renamed.
#define ASCEMU_ENUM(Name, ...)               \
  enum class Name : uint8_t { __VA_ARGS__ }; \
  constexpr const char* enumerator_list(Name) { return #__VA_ARGS__; }

namespace ascemu {

constexpr size_t count_enumerators(const char* list) {
  size_t count = 1;
  for (; *list != '\0'; ++list) count += *list == ',' && list[1] != '\0' ? 1 : 0;
  return count;
}

template <class Enum>
inline constexpr size_t kEnumSize = count_enumerators(enumerator_list(Enum{}));

// The names in an enumerator list, kept for the life of the process.
const char* const* split_enumerators(const char* list);

template <class Enum>
constexpr size_t index_of(Enum value) {
  return static_cast<size_t>(value);
}

template <class Enum>
const char* name_of(Enum value) {
  static const char* const* const names = split_enumerators(enumerator_list(value));
  return index_of(value) < kEnumSize<Enum> ? names[index_of(value)] : "?";
}

template <class Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  template <class... Rest>
  constexpr EnumSet(Enum first, Rest... rest) : bits_((bit(first) | ... | bit(rest))) {}

  constexpr bool contains(Enum value) const { return (bits_ & bit(value)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr EnumSet operator|(EnumSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  static constexpr uint64_t bit(Enum value) { return index_of(value) < 64 ? uint64_t{1} << index_of(value) : 0; }
  uint64_t bits_ = 0;
};

// An array indexed by an enumeration.
template <class Enum, class Value>
struct EnumArray {
  Value values[kEnumSize<Enum>]{};

  constexpr Value& operator[](Enum key) { return values[index_of(key)]; }
  constexpr const Value& operator[](Enum key) const { return values[index_of(key)]; }
  constexpr Value* begin() { return values; }
  constexpr Value* end() { return values + kEnumSize<Enum>; }
  constexpr const Value* begin() const { return values; }
  constexpr const Value* end() const { return values + kEnumSize<Enum>; }
};

// Every enumerator in order: for (Pipe pipe : kAll<Pipe>).
template <class Enum>
inline constexpr EnumArray<Enum, Enum> kAll = [] {
  EnumArray<Enum, Enum> all;
  for (size_t i = 0; i < kEnumSize<Enum>; ++i) all.values[i] = static_cast<Enum>(i);
  return all;
}();

}  // namespace ascemu
