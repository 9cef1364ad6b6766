#include <utility>

#include "emu/api/acl_error.h"
#include "emu/execute/convert.h"

namespace ascemu::acl {
namespace {

thread_local aclError last_error = ACL_SUCCESS;
thread_local std::string unread_message;

}  // namespace

aclError failure(aclError code, std::string message) {
  unread_message = std::move(message);
  return last_error = code;
}

}  // namespace ascemu::acl

const char* aclGetRecentErrMsg() {
  thread_local std::string message;
  message = std::exchange(ascemu::acl::unread_message, {});
  return message.empty() ? nullptr : message.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return std::exchange(ascemu::acl::last_error, ACL_SUCCESS); }

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) { return ascemu::acl::last_error; }

size_t aclDataTypeSize(aclDataType type) {
  switch (type) {
    case ACL_BOOL:
    case ACL_INT8:
    case ACL_UINT8: return 1;
    case ACL_BF16:
    case ACL_FLOAT16:
    case ACL_INT16:
    case ACL_UINT16: return 2;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32: return 4;
    case ACL_COMPLEX64:
    case ACL_DOUBLE:
    case ACL_INT64:
    case ACL_UINT64: return 8;
    case ACL_COMPLEX128: return 16;
    default: return 0;
  }
}

float aclFloat16ToFloat(aclFloat16 value) { return ascemu::float_from_bits(ascemu::DType::F16, value); }

aclFloat16 aclFloatToFloat16(float value) { return ascemu::round_to_float(ascemu::DType::F16, value); }
