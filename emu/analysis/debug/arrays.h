#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "emu/analysis/debug/values.h"
#include "emu/data/compare.h"
#include "emu/data/npy.h"

// Buffers to and from .npy files. Both go row by row, with the layout undone. `bytes` is where the matrix starts.

namespace ascemu::debug {

// It has one dimension unless it is to have rows and the last is whole. An element narrower than a byte is widened.
NpyArray to_array(const Matrix& matrix, const std::byte* bytes, bool with_rows);

inline constexpr const char* kUnrecordedCaveat = "The trace lacks the values that no kernel reads; they count as 0.";

// What a buffer should hold.
class Expectation {
 public:
  // Throws std::runtime_error, naming the file.
  explicit Expectation(const std::filesystem::path& file);
  Expectation(std::string name, DType type, std::string bytes);

  const std::string& name() const { return name_; }
  int64_t size() const { return std::ssize(array_.bytes) / array_.type.bytes; }
  // Gives a matrix the array's row length if it has none, and its type if `type_known` is false. Throws if the array
  // has more elements than the matrix.
  void fit(Matrix& matrix, bool type_known) const;

  // By `row * columns + column`; nothing past the end of the array.
  std::optional<Value> at(int64_t position, DType actual) const;
  bool differs(int64_t position, Value actual) const;
  Tolerance tolerance;
  Limits limits_for(DType type) const;

  struct Summary {
    int64_t compared = 0;
    int64_t different = 0;
    std::optional<Matrix::Cell> first;
    // The furthest outside the tolerance.
    std::optional<Matrix::Cell> worst;
  };
  Summary compare(const Matrix& matrix, const std::byte* bytes) const;
  // The first difference after a cell, going round at the end.
  std::optional<Matrix::Cell> next_difference(const Matrix& matrix, const std::byte* bytes, Matrix::Cell after) const;

 private:
  Number excess(int64_t position, Value actual) const;

  std::string name_;
  NpyArray array_;
  std::optional<DType> type_;
};

}  // namespace ascemu::debug
