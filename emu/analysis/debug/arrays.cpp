#include "emu/analysis/debug/arrays.h"

#include <fmt/core.h>

#include <bit>
#include <stdexcept>

#include "emu/data/element_type.h"

namespace ascemu::debug {
namespace {

// NumPy has no complex32, so that is saved as four bytes.
NpyType npy_type_of(DType type) { return type == DType::C32 ? NpyType{'V', 4} : element_type_of(type).npy; }

}  // namespace

NpyArray to_array(const Matrix& matrix, const std::byte* bytes, bool with_rows) {
  const bool narrow = bits_of(matrix.type) < 8;
  const DType stored = !narrow ? matrix.type : is_float(matrix.type) ? DType::F32 : DType::I8;
  NpyArray array{npy_type_of(stored), {matrix.rows(), matrix.columns}};
  for (int64_t row = 0; row < array.shape[0]; ++row) {
    for (int64_t column = 0; column < matrix.columns; ++column) {
      const std::optional<int64_t> index = matrix.index_at(row, column);
      if (!index) continue;
      Value value = Value::read(bytes, matrix.type, *index);
      if (narrow) {
        value.bits = stored == DType::F32 ? std::bit_cast<uint32_t>(static_cast<float>(value.number()))
                                          : static_cast<int64_t>(value.number());
      }
      array.bytes.append(reinterpret_cast<const char*>(&value.bits), bytes_of(stored));
    }
  }
  const int64_t elements = std::ssize(array.bytes) / bytes_of(stored);
  if (elements != array.shape[0] * matrix.columns || !with_rows) array.shape = {elements};
  return array;
}

Expectation::Expectation(const std::filesystem::path& file) : name_(file.filename()), array_(read_npy(file)) {
  for (const DType type : kAll<DType>) {
    if (!type_ && npy_type_of(type) == array_.type) type_ = type;
  }
  if (array_.type.kind == 'b') type_ = DType::U8;
  if (!type_) throw std::runtime_error(fmt::format("{} holds {}, which no buffer does", name_, name_of(array_.type)));
}

Expectation::Expectation(std::string name, DType type, std::string bytes)
    : name_(std::move(name)), array_{npy_type_of(type), {}, std::move(bytes)}, type_(type) {}

void Expectation::fit(Matrix& matrix, bool type_known) const {
  Matrix fitted = matrix;
  if (!type_known) fitted.type = *type_;
  if (size() > fitted.elements()) {
    throw std::runtime_error(fmt::format("{} has {} elements, but the buffer holds only {} of {}", name_, size(),
                                         fitted.elements(), spelling_of(fitted.type)));
  }
  if (fitted.columns == 0 && array_.shape.size() > 1) fitted.columns = array_.shape.back();
  matrix = fitted;
}

std::optional<Value> Expectation::at(int64_t position, DType actual) const {
  if (position >= size()) return std::nullopt;
  // NumPy does not tell the 8-bit floats apart.
  const DType type = npy_type_of(actual) == array_.type && bits_of(actual) >= 8 ? actual : *type_;
  return Value::read(reinterpret_cast<const std::byte*>(array_.bytes.data()), type, position);
}

Limits Expectation::limits_for(DType type) const { return tolerance.for_type(type); }

Number Expectation::excess(int64_t position, Value actual) const {
  const std::optional<Value> expected = at(position, actual.type);
  return expected ? excess_of(actual, *expected, limits_for(actual.type)) : 0;
}

bool Expectation::differs(int64_t position, Value actual) const { return excess(position, actual) > 0; }

Expectation::Summary Expectation::compare(const Matrix& matrix, const std::byte* bytes) const {
  Summary summary;
  Number most = 0;
  for (int64_t position = 0; position < std::min(size(), matrix.rows() * matrix.columns); ++position) {
    const Matrix::Cell cell{position / matrix.columns, position % matrix.columns};
    const std::optional<int64_t> index = matrix.index_at(cell.row, cell.column);
    if (!index) continue;
    const Value actual = Value::read(bytes, matrix.type, *index);
    ++summary.compared;
    const Number outside = excess(position, actual);
    if (outside > 0 && summary.different++ == 0) summary.first = cell;
    if (outside > most) std::tie(most, summary.worst) = std::pair(outside, cell);
  }
  return summary;
}

std::optional<Matrix::Cell> Expectation::next_difference(const Matrix& matrix, const std::byte* bytes,
                                                         Matrix::Cell after) const {
  const int64_t count = std::min(size(), matrix.rows() * matrix.columns);
  for (int64_t distance = 1; distance <= count; ++distance) {
    const int64_t position = (after.row * matrix.columns + after.column + distance) % count;
    const Matrix::Cell cell{position / matrix.columns, position % matrix.columns};
    const std::optional<int64_t> index = matrix.index_at(cell.row, cell.column);
    if (index && differs(position, Value::read(bytes, matrix.type, *index))) return cell;
  }
  return std::nullopt;
}

}  // namespace ascemu::debug
