#pragma once

#include "aclnn/aclnn_base.h"

// total += the sum of terms.
extern "C" aclnnStatus aclnnPlainBlendGetWorkspaceSize(aclTensor* total, const aclTensorList* terms,
                                                       const aclTensor* count, uint64_t* workspace_bytes,
                                                       aclOpExecutor** executor);
