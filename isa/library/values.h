#pragma once

#include <optional>
#include <vector>

#include "isa/library/operand.h"
#include "isa/model/lane_op.h"

// Vector programs are written as expressions over matrices. Each operation here issues its instructions at once, and
// its result lies in Space::WORK for as long as something refers to it.

namespace ascemu::library {

inline constexpr DTypeSet kHalfAndFloat{DType::F16, DType::F32};
inline constexpr DTypeSet kIntegers = kSignedTypes | kUnsignedTypes;
inline constexpr DTypeSet kNumbers = kIntegers | kHalfAndFloat | DType::BF16;

class Call;

struct Tile {
  int64_t row = 0;
  int64_t rows = 1;
  int64_t column = 0;
  int64_t columns = 1;
};

struct View {
  Ref at;
  DType type = DType::F32;
  int64_t rows = 1;
  int64_t columns = 0;
  // Bytes from one row to the next.
  int64_t pitch = 0;
  // Each row is one block of equal elements, which stands for any number of columns.
  bool spread = false;

  int64_t bytes(int64_t elements) const { return (elements * bits_of(type) + 7) / 8; }
  // The pitch in elements.
  int64_t stride() const { return pitch / bytes(1); }
  int64_t extent() const { return (rows - 1) * pitch + bytes(columns); }
  bool overlaps(const View& other) const {
    return columns > 0 && other.columns > 0 && at.offset < other.at.offset + other.extent() &&
           other.at.offset < at.offset + extent();
  }
  // A single row stands for any number of rows.
  int64_t row_step() const { return rows == 1 ? 0 : pitch; }
  Ref address(int64_t row, int64_t column = 0) const { return at + (row * row_step() + (spread ? 0 : bytes(column))); }
  bool contiguous() const { return !spread && (rows == 1 || pitch == bytes(columns)); }
  bool aligned() const { return (at.offset | row_step()) % kBlockBytes == 0; }
};

// A view of a kernel's tensor, or a share in an intermediate result.
class Matrix : public View {
 public:
  Matrix(const Matrix& other);
  Matrix& operator=(const Matrix& other);
  ~Matrix();

  Call& call() const { return *call_; }
  // It is all of an intermediate result, so the bytes up to the end of its last repeat may be read.
  bool is_result() const { return is_result_; }

  Matrix operator[](const Tile& tile) const;
  Matrix row(int64_t index) const { return (*this)[{index, 1, 0, columns}]; }
  // Of every row.
  Matrix slice(int64_t column, int64_t count) const { return (*this)[{0, rows, column, count}]; }
  // The same bytes.
  Matrix as(DType other) const;
  // One row, with the padding between the rows.
  Matrix flat() const;

 private:
  friend class Call;
  static constexpr int kNoLease = -1;
  Matrix(Call& call, const View& view, int lease);

  Call* call_;
  int lease_;
  bool is_result_;
};

// One call of a high-level function.
class Call {
 public:
  // Without `tmp`, the function borrows the UB that the TPipe has left.
  Call(const char* name, const Operand& tmp);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  const char* name() const { return name_; }
  const Generation& generation() const { return generation_; }
  // The library of these chips keeps its values in registers, and takes more types.
  bool on_registers() const { return generation_.has_vector_registers; }

  // These end the launch with a finding.
  void accept(const Operand& operand, DTypeSet types, DTypeSet more_on_registers = {}) const;
  void require(bool condition, const char* rule) const;
  [[noreturn]] void refuse(const char* what) const;

  // `stride` is the number of elements from one row to the next.
  Matrix tensor(const Operand& operand, int64_t rows, int64_t columns, int64_t stride);
  Matrix tensor(const Operand& operand, int64_t count) { return tensor(operand, 1, count, count); }
  // Uninitialised, with rows of whole blocks.
  Matrix result(DType type, int64_t rows, int64_t columns);

  // For a documented rule that our own computation does not depend on.
  void warn(const char* fix, const char* what) const;

  // Orders the next instruction after the earlier ones.
  void barrier() const;
  // Reports a temporary buffer below the vendor's documented minimum, which is at least `documented`. Below `needed`
  // the vendor's function cannot work at all.
  void require_tmp(int64_t needed, int64_t documented) const;
  // Warns if the first `bytes` of the temporary buffer, which the vendor's function writes, hold an operand.
  void require_tmp_apart(int64_t bytes) const;
  // With isReuseSource the vendor's function computes in its source. The results keep their bytes.
  void overwrite_source(const View& src, std::initializer_list<View> results) const;
  // Overwrites the first bytes of the temporary buffer, as the vendor's function would, and leaves the documented
  // state.
  void finish(int64_t tmp_bytes);

 private:
  friend class Matrix;
  struct Range {
    int64_t begin = 0;
    int64_t end = 0;
    int users = 0;
  };

  int64_t find_room(int64_t bytes) const;
  // Nothing if it is not known.
  std::optional<int64_t> tmp_room() const;
  void overwrite_tmp(int64_t bytes) const;

  const char* name_;
  Operand tmp_;
  const Generation& generation_;
  std::vector<Range> leases_;
  std::vector<Range> operands_;
};

// An instruction over all of `dst`. A source of one row, or a spread one, is repeated.
void apply(LaneOp op, const Matrix& dst, const Matrix* a, const Matrix* b = nullptr, uint32_t scalar = 0);
Matrix apply(LaneOp op, const Matrix& a, const Matrix& b);
Matrix apply(LaneOp op, const Matrix& a, uint32_t scalar = 0);
bool has_op(const Call& call, LaneOp op, DType type);

// Copies, or converts to the type of `dst`.
void store(const Matrix& dst, const Matrix& value, CastMode mode = CastMode::Rint);
// `value` itself if it has that type.
Matrix convert(const Matrix& value, DType type, CastMode mode = CastMode::Rint);
Matrix to_float(const Matrix& value);
// `value` itself if it is a result.
Matrix as_result(const Matrix& value);
Matrix filled(Call& call, DType type, uint64_t bits, int64_t rows, int64_t columns);
// Floats, in the shape of `like`.
Matrix constant(const Matrix& like, float value);
// One row of floats.
Matrix counting(Call& call, int64_t first, int64_t count);
uint32_t bits_of_float(float value);

Matrix operator+(const Matrix& a, const Matrix& b);
Matrix operator-(const Matrix& a, const Matrix& b);
Matrix operator*(const Matrix& a, const Matrix& b);
Matrix operator/(const Matrix& a, const Matrix& b);
Matrix max(const Matrix& a, const Matrix& b);
Matrix min(const Matrix& a, const Matrix& b);
// These take any type.
Matrix operator&(const Matrix& a, const Matrix& b);
Matrix operator|(const Matrix& a, const Matrix& b);
Matrix operator^(const Matrix& a, const Matrix& b);
Matrix operator~(const Matrix& a);
Matrix operator&(const Matrix& a, uint32_t bits);
// These take 32-bit types, and shift zeros in.
Matrix operator<<(const Matrix& a, uint32_t distance);
Matrix operator>>(const Matrix& a, uint32_t distance);

// The rest take floats.
Matrix operator+(const Matrix& a, float b);
Matrix operator-(const Matrix& a, float b);
Matrix operator*(const Matrix& a, float b);
Matrix operator/(const Matrix& a, float b);
Matrix operator-(float a, const Matrix& b);
Matrix operator/(float a, const Matrix& b);
Matrix operator-(const Matrix& a);
Matrix max(const Matrix& a, float b);
Matrix min(const Matrix& a, float b);
Matrix abs(const Matrix& a);
Matrix sqrt(const Matrix& a);
Matrix exp(const Matrix& a);
Matrix ln(const Matrix& a);
Matrix rounded(const Matrix& a, CastMode mode);

// One bit for each element. It is clear for NaN.
struct Condition {
  Matrix bits;
};
Condition operator<(const Matrix& a, const Matrix& b);
Condition operator==(const Matrix& a, const Matrix& b);
Condition operator<(const Matrix& a, float b);
Condition operator>(const Matrix& a, float b);
Condition operator==(const Matrix& a, float b);

// Of single rows the values may have any type of 16 or 32 bits.
Matrix select(const Condition& condition, const Matrix& chosen, const Matrix& otherwise);
Matrix select(const Condition& condition, const Matrix& chosen, float otherwise);
Matrix select(const Condition& condition, float chosen, const Matrix& otherwise);

}  // namespace ascemu::library
