#pragma once

#include <string>

#include "emu/system/system.h"
#include "isa/host/acl.h"

// What the calls of a user's program have in common.

namespace ascemu::api {

// The System that this thread has chosen, or else that of the process. Throws if that cannot be set up.
System& system();

// Records a failed call for aclGetRecentErrMsg and aclrtGetLastError, and returns `code`.
aclError failure(aclError code, std::string message);
// Makes a call of the System, and gives its status as acl does.
aclError call(const std::function<Status(System&)>& work);
// Reports a call that we lack.
aclError unsupported(const std::string& what);

aclError null_result();

// Stores a call's result through the caller's pointer.
template <class T, class Value>
aclError deliver(T* result, Value value) {
  if (result == nullptr) return null_result();
  *result = static_cast<T>(value);
  return ACL_SUCCESS;
}

template <class Id>
Id id_of(const void* handle) {
  return static_cast<Id>(reinterpret_cast<uintptr_t>(handle));
}

// Launches a kernel as <<<>>> does, with this thread's settings.
aclError launch(PackedCall packed, int64_t blocks, int64_t dynamic_ub_bytes, aclrtStream stream);

}  // namespace ascemu::api
