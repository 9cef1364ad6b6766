#pragma once

#include <gtest/gtest.h>

#include "tests/support/workspace.h"

namespace ascemu::test {

// Holds the sources of tests/api/programs, and what the first call has built of `name`.
inline const Workspace& workspace_with(const std::string& name, const std::string& product) {
  static const Workspace workspace;
  if (!std::filesystem::exists(workspace / "kernels.h")) workspace.copy("tests/api/programs");
  if (!std::filesystem::exists(workspace / product)) {
    const Outcome built = workspace.ascemu({"cc", name, "-o", product, product.ends_with(".so") ? "-shared" : "-O1"});
    EXPECT_EQ(built.status, 0) << built;
  }
  return workspace;
}

}  // namespace ascemu::test
