#pragma once

#include "isa/library/values.h"

// Moving elements between lanes. Indices are floats, which count any tensor exactly.

namespace ascemu::library {

// The elements of the single row `source` at each index.
Matrix take(const Matrix& source, const Matrix& index);
// `rows` x `columns` indices that start at 0.
Matrix index_grid(Call& call, int64_t rows, int64_t row_step, int64_t columns, int64_t column_step);
// Divides indices by `size`, and returns the remainders.
Matrix split_off(Matrix& index, int64_t size);

// The same elements in rows that start on blocks, as other operations need them.
Matrix realigned(const Matrix& value);
Matrix transposed(const Matrix& value);
// Turns one row into a column that stands for any number of columns.
Matrix spread(const Matrix& line);
// As `store` for one row, but a `dst` of half or float need not start on a block.
void store_anywhere(const Matrix& dst, const Matrix& line);

}  // namespace ascemu::library
