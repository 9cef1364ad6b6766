#include "aclnn_plain_blend.h"

#include "aclnnInner_blend.h"
#include "aclnn_kernels/common/op_error_check.h"
#include "opdev/op_log.h"

aclnnStatus aclnnPlainBlendGetWorkspaceSize(aclTensor* total, const aclTensorList* terms, const aclTensor* count,
                                            uint64_t* workspace_bytes, aclOpExecutor** executor) {
  OP_CHECK_NULL(total, return ACLNN_ERR_PARAM_NULLPTR);
  OP_CHECK_SHAPE_NOT_EQUAL(total, (*terms)[0], return ACLNN_ERR_PARAM_INVALID);
  int32_t one = 1;
  const aclScalar* scale = aclCreateScalar(&one, ACL_INT32);
  const aclIntArray* none = aclCreateIntArray(nullptr, 0);
  const aclnnStatus status =
      aclnnInnerBlendGetWorkspaceSize(total, terms, scale, none, 0, none, nullptr, count, workspace_bytes, executor);
  aclDestroyScalar(scale);
  aclDestroyIntArray(none);
  return status;
}
