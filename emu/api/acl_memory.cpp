#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "emu/api/acl_error.h"
#include "emu/system/session.h"

namespace {

namespace session = ascemu::session;
using ascemu::HostEvent;
using ascemu::acl::failure;

aclError check_allocation(void** pointer, size_t bytes) {
  if (pointer == nullptr) return failure(ACL_ERROR_INVALID_PARAM, "the pointer for the result is null");
  if (bytes == 0) return failure(ACL_ERROR_INVALID_PARAM, "the size of an allocation must not be 0");
  return ACL_SUCCESS;
}

aclError out_of_memory(size_t bytes) {
  return failure(ACL_ERROR_RT_MEMORY_ALLOCATION, fmt::format("there is no room for {} more bytes", bytes));
}

aclError allocate_on_device(void** pointer, size_t bytes, bool tight) {
  if (const aclError error = check_allocation(pointer, bytes)) return error;
  *pointer = session::allocate(bytes, tight);
  return *pointer != nullptr ? ACL_SUCCESS : out_of_memory(bytes);
}

aclError check_destination(const void* to, size_t capacity, size_t bytes) {
  if (to == nullptr) return failure(ACL_ERROR_INVALID_PARAM, "the destination is null");
  if (bytes > capacity || bytes > INT64_MAX) {
    return failure(ACL_ERROR_INVALID_PARAM, fmt::format("{} bytes do not fit in a destination of {}", bytes, capacity));
  }
  return ACL_SUCCESS;
}

aclError apply_to_gm(HostEvent event, void* read_into = nullptr) {
  event.site = session::host_site();
  if (session::apply(event, read_into)) return ACL_SUCCESS;
  return failure(ACL_ERROR_RT_PARAM_INVALID, "the address range is not inside a live device allocation");
}

}  // namespace

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  return allocate_on_device(pointer, bytes, /*tight=*/false);
}

aclError aclrtMallocAlign32(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  return allocate_on_device(pointer, bytes, /*tight=*/true);
}

aclError aclrtFree(void* pointer) {
  const std::optional<int64_t> offset = session::gm_offset(pointer);
  if (!offset) return failure(ACL_ERROR_INVALID_PARAM, "the pointer did not come from aclrtMalloc");
  return apply_to_gm({.kind = HostEvent::Kind::Free, .offset = *offset});
}

aclError aclrtMallocHost(void** pointer, size_t bytes) {
  if (const aclError error = check_allocation(pointer, bytes)) return error;
  // Programs come to rely on fresh pinned pages being zero.
  *pointer = std::calloc(bytes, 1);
  return *pointer != nullptr ? ACL_SUCCESS : out_of_memory(bytes);
}

aclError aclrtFreeHost(void* pointer) {
  if (pointer == nullptr || session::gm_offset(pointer)) {
    return failure(ACL_ERROR_INVALID_PARAM, "the pointer did not come from aclrtMallocHost");
  }
  std::free(pointer);
  return ACL_SUCCESS;
}

// As on the card, the addresses decide the direction.
aclError aclrtMemcpy(void* to, size_t capacity, const void* from, size_t bytes, aclrtMemcpyKind /*kind*/) {
  if (bytes == 0) return ACL_SUCCESS;
  if (const aclError error = check_destination(to, capacity, bytes)) return error;
  if (from == nullptr) return failure(ACL_ERROR_INVALID_PARAM, "the source is null");
  const std::optional<int64_t> target = session::gm_offset(to);
  const std::optional<int64_t> source = session::gm_offset(from);
  const auto size = static_cast<int64_t>(bytes);
  if (target && source) {
    return apply_to_gm({.kind = HostEvent::Kind::Move, .offset = *target, .bytes = size, .source = *source});
  }
  if (target) {
    const std::span data(static_cast<const std::byte*>(from), bytes);
    return apply_to_gm({.kind = HostEvent::Kind::Write, .offset = *target, .bytes = size, .data = data});
  }
  if (source) return apply_to_gm({.kind = HostEvent::Kind::Read, .offset = *source, .bytes = size}, to);
  std::memmove(to, from, bytes);
  return ACL_SUCCESS;
}

aclError aclrtMemcpyAsync(void* to, size_t capacity, const void* from, size_t bytes, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  if (const aclError error = aclrtSynchronizeStream(stream)) return error;
  return aclrtMemcpy(to, capacity, from, bytes, kind);
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
  for (size_t row = 0; row < height; ++row) {
    const aclError error = aclrtMemcpy(static_cast<std::byte*>(to) + row * to_pitch, to_pitch,
                                       static_cast<const std::byte*>(from) + row * from_pitch, width, kind);
    if (error != ACL_SUCCESS) return error;
  }
  return ACL_SUCCESS;
}

aclError aclrtMemset(void* to, size_t capacity, int32_t value, size_t bytes) {
  if (bytes == 0) return ACL_SUCCESS;
  if (const aclError error = check_destination(to, capacity, bytes)) return error;
  if (const std::optional<int64_t> target = session::gm_offset(to)) {
    return apply_to_gm({HostEvent::Kind::Fill, *target, static_cast<int64_t>(bytes), static_cast<uint8_t>(value)});
  }
  std::memset(to, value, bytes);
  return ACL_SUCCESS;
}

aclError aclrtMemsetAsync(void* to, size_t capacity, int32_t value, size_t bytes, aclrtStream stream) {
  if (const aclError error = aclrtSynchronizeStream(stream)) return error;
  return aclrtMemset(to, capacity, value, bytes);
}
