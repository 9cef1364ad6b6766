#pragma once

#include "emu/op/cases/case.h"
#include "emu/op/cases/subject.h"
#include "emu/op/loaded_operator.h"

namespace ascemu::op {

// The files of an operator's unit tests that call its tiling, for any chip. Those named for a chip come first.
std::vector<std::filesystem::path> tiling_test_files(const Subject& subject);

// A case for each call of the tiling function that the file's tests expect to succeed. A file that does not compile is
// one skipped case.
std::vector<Case> read_tiling_tests(const std::filesystem::path& file, const LoadedOperator& loaded,
                                    const Request& request);

}  // namespace ascemu::op
