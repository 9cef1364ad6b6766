#pragma once

#include <string>

#include "isa/host/acl.h"

namespace ascemu::acl {

// Records a failed call for aclGetRecentErrMsg and aclrtGetLastError, and returns `code`.
aclError failure(aclError code, std::string message);

// Stores a call's result through the caller's pointer.
template <class T, class Value>
aclError deliver(T* result, Value value) {
  if (result == nullptr) return failure(ACL_ERROR_INVALID_PARAM, "the pointer for the result is null");
  *result = static_cast<T>(value);
  return ACL_SUCCESS;
}

}  // namespace ascemu::acl
