#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "emu/trace/error.h"

namespace ascemu {

// Small differences of either sign become small numbers.
constexpr uint64_t zigzag(uint64_t value) { return value << 1 ^ (0 - (value >> 63)); }
constexpr uint64_t unzigzag(uint64_t value) { return value >> 1 ^ (0 - (value & 1)); }

// Seven bits a byte, lowest first.
inline char* put_number(char* to, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *to++ = static_cast<char>(value | 0x80);
  *to++ = static_cast<char>(value);
  return to;
}

inline constexpr size_t kMostNumberBytes = 10;

inline void put_number(std::string& to, uint64_t value) {
  char bytes[kMostNumberBytes];
  to.append(bytes, put_number(bytes, value));
}

inline void put_text(std::string& to, std::string_view text) {
  put_number(to, text.size());
  to += text;
}

// Reads what a file claims, and throws TraceError if that is not there.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  size_t left() const { return rest_.size(); }

  std::string_view take(uint64_t count) {
    if (count > rest_.size()) refuse_corrupt("a chunk ends too soon");
    const std::string_view taken(rest_.begin(), count);
    rest_.remove_prefix(count);
    return taken;
  }
  std::string_view text() { return take(number()); }

  uint64_t number() {
    if (rest_.empty() || static_cast<uint8_t>(rest_.front()) >= 0x80) return long_number();
    return static_cast<uint8_t>(take(1).front());
  }
  uint64_t number_up_to(uint64_t most) { return at_most(number(), most); }

  template <class Int>
  Int fixed() {
    Int value;
    std::memcpy(&value, take(sizeof value).begin(), sizeof value);
    return value;
  }

  static uint64_t at_most(uint64_t value, uint64_t most) {
    if (value > most) refuse_corrupt("a number is out of range");
    return value;
  }

 private:
  [[gnu::noinline]] uint64_t long_number() {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(take(1).front());
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    refuse_corrupt("a number is too long");
  }

  std::string_view rest_;
};

}  // namespace ascemu
