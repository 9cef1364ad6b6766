#pragma once

// What the callers of an operator's aclnn interface make and pass. See docs/aclnn.md.

#include "isa/host/acl.h"

#define ACL_FUNC_VISIBILITY __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

// Callers that declare these themselves test this macro.
#ifndef ACLNN_META
#define ACLNN_META
typedef struct aclOpExecutor aclOpExecutor;
typedef struct aclTensor aclTensor;
typedef struct aclScalar aclScalar;
typedef struct aclIntArray aclIntArray;
typedef struct aclFloatArray aclFloatArray;
typedef struct aclBoolArray aclBoolArray;
typedef struct aclTensorList aclTensorList;
typedef struct aclScalarList aclScalarList;
typedef int32_t aclnnStatus;
static const aclnnStatus OK = 0;
#endif

aclnnStatus aclnnInit(const char* config_path);
aclnnStatus aclnnFinalize(void);

// Strides and the offset count elements. Null strides are those of C order.
aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, aclDataType type, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* storage_shape, uint64_t storage_rank,
                           void* storage);
aclScalar* aclCreateScalar(void* value, aclDataType type);
aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t size);
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t size);
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t size);
// A list destroys its elements with itself.
aclTensorList* aclCreateTensorList(const aclTensor* const* tensors, uint64_t size);
aclScalarList* aclCreateScalarList(const aclScalar* const* scalars, uint64_t size);

aclnnStatus aclDestroyTensor(const aclTensor* tensor);
aclnnStatus aclDestroyScalar(const aclScalar* scalar);
aclnnStatus aclDestroyIntArray(const aclIntArray* array);
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array);
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array);
aclnnStatus aclDestroyTensorList(const aclTensorList* list);
aclnnStatus aclDestroyScalarList(const aclScalarList* list);

// The caller frees these three with delete[].
aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** shape, uint64_t* rank);
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** shape, uint64_t* rank);
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank);
aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset);
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type);
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** storage);
aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* storage);
aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size);
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size);
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size);
aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* size);
aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* size);

// Otherwise an executor ends with its second phase.
aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);
// Each moves a tensor that the first phase was given. The tensor itself says which, whatever the index.
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* storage);
aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* storage);
aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* storage);

// For the code that `ascemu package` generates.
typedef struct AscemuInterface {
  const char* folder;
  const char* op_type;
  // Ends with null.
  const char* const* flags;
  uint32_t version;
  // Inputs whose values the host code reads are tensors, not arrays.
  int takes_tensors;
  // As they were declared, to notice a definition that has changed.
  const char* parameters;
} AscemuInterface;

// `arguments` has the address of each parameter.
aclnnStatus ascemu_aclnn_prepare(const AscemuInterface* interface, const void* const* arguments,
                                 uint64_t* workspace_bytes, aclOpExecutor** executor);
aclnnStatus ascemu_aclnn_launch(void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif
