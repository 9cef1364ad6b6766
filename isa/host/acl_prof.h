#pragma once

// Annotations for the vendor's profiler. As on a card with no profiler attached, they do nothing. The calls that start
// one are refused.

#include "isa/host/acl.h"

#define ACL_PROF_TENSOR_DATA_SHAPE_LEN 8
typedef enum { ACL_PROF_MESSAGE_TYPE_TENSOR_INFO } aclprofMessageType;

// Programs that are older than these types have their own.
#ifndef ACL_PROF_TENSOR_INFO_DEFINED
#define ACL_PROF_TENSOR_INFO_DEFINED
#define ACL_PROF_EVENT_ATTR_VERSION 1

typedef struct aclprofTensor {
  uint32_t type, format, dataType, shapeDim;
  uint32_t shape[ACL_PROF_TENSOR_DATA_SHAPE_LEN];
} aclprofTensor;

typedef struct aclprofTensorInfo {
  uint64_t opNameId, opTypeId;
  uint32_t resv, tensorNum, kernelType, blockNums;
  void* stream;
  aclprofTensor* tensors;
} aclprofTensorInfo;

typedef struct aclprofEventAttributes {
  uint16_t version, size;
  uint32_t messageType;
  union Message {
    aclprofTensorInfo* tensorInfo;
  } message;
} aclprofEventAttributes;
#endif

// Only the calls below take such an id.
static inline uint64_t aclprofStr2Id(const char* text) { return (uintptr_t)text; }
static inline aclError aclprofRangePushEx(const aclprofEventAttributes* range) {
  return range != NULL ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}
static inline aclError aclprofRangePop(void) { return ACL_SUCCESS; }

__attribute__((unavailable("ascemu does not model the vendor's profiler; see docs/timing.md"))) aclError
aclprofInit(const char* folder, size_t length);
