#pragma once

#include "emu/op/cases/case.h"

namespace ascemu::op {

// The cases of a ttk_kernel_*.csv that are meant for this generation, one for each row. A row that cannot be read is a
// settled case, and so is a file. With `by_op_name`, only the rows that name this operator count.
std::vector<Case> read_table(const std::filesystem::path& file, const ops::OpDef& definition,
                             const Generation& generation, bool by_op_name);

}  // namespace ascemu::op
