#include <fmt/format.h>

#include "emu/api/current.h"

namespace {

using ascemu::Status;
using ascemu::StreamId;
using ascemu::System;
using ascemu::api::call;
using ascemu::api::failure;
using ascemu::api::id_of;
// None for a call that does its work at once.
using OnStream = std::optional<StreamId>;

aclError allocate_with(void** pointer, size_t bytes, const std::function<Status(System&)>& allocate) {
  if (pointer == nullptr) return ascemu::api::null_result();
  if (bytes == 0) return failure(ACL_ERROR_INVALID_PARAM, "the size of an allocation must not be 0");
  *pointer = nullptr;
  return call(allocate);
}

aclError check_destination(const void* to, size_t capacity, size_t bytes) {
  if (to == nullptr) return failure(ACL_ERROR_INVALID_PARAM, "the destination is null");
  if (bytes > capacity || bytes > INT64_MAX) {
    return failure(ACL_ERROR_INVALID_PARAM, fmt::format("{} bytes do not fit in a destination of {}", bytes, capacity));
  }
  return ACL_SUCCESS;
}

// As on the card, the addresses decide the direction.
aclError copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                   OnStream stream) {
  if (width == 0 || height == 0) return ACL_SUCCESS;
  if (const aclError error = check_destination(to, to_pitch, width)) return error;
  if (from == nullptr) return failure(ACL_ERROR_INVALID_PARAM, "the source is null");
  if (width > from_pitch) return failure(ACL_ERROR_INVALID_PARAM, "a row is wider than the source's pitch");
  if (height > 1 && std::max(to_pitch, from_pitch) > INT64_MAX / height) {
    return failure(ACL_ERROR_INVALID_PARAM, "the rows span more than any memory");
  }
  const auto size = [](size_t bytes) { return static_cast<int64_t>(std::min<size_t>(bytes, INT64_MAX)); };
  return call([&](System& system) {
    return system.copy({to, from, size(width), size(height), size(to_pitch), size(from_pitch)}, stream);
  });
}

aclError copy_batch(void** targets, const size_t* capacities, void** sources, const size_t* sizes, size_t count,
                    size_t* failed, OnStream stream) {
  if (failed != nullptr) *failed = SIZE_MAX;
  if (targets == nullptr || capacities == nullptr || sources == nullptr || sizes == nullptr) {
    return failure(ACL_ERROR_INVALID_PARAM, "one of the arrays is null");
  }
  for (size_t i = 0; i < count; ++i) {
    const aclError error = copy_rows(targets[i], capacities[i], sources[i], sizes[i], sizes[i], 1, stream);
    if (error == ACL_SUCCESS) continue;
    if (failed != nullptr) *failed = i;
    return error;
  }
  return ACL_SUCCESS;
}

aclError fill_bytes(void* to, size_t capacity, int32_t value, size_t bytes, OnStream stream) {
  if (bytes == 0) return ACL_SUCCESS;
  if (const aclError error = check_destination(to, capacity, bytes)) return error;
  return call([=](System& system) { return system.fill(to, value, static_cast<int64_t>(bytes), stream); });
}

aclError refuse_virtual_memory() { return ascemu::api::unsupported("the mapping of physical memory to addresses"); }

}  // namespace

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  return allocate_with(pointer, bytes, [=](System& system) { return system.allocate(bytes, *pointer); });
}

aclError aclrtMallocAlign32(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  return allocate_with(pointer, bytes,
                       [=](System& system) { return system.allocate(bytes, *pointer, /*tight=*/true); });
}

aclError aclrtMallocCached(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(pointer, bytes, policy);
}

aclError aclrtMallocWithCfg(void** pointer, size_t bytes, aclrtMemMallocPolicy policy, aclrtMallocConfig* /*config*/) {
  return aclrtMalloc(pointer, bytes, policy);
}

aclError aclrtFree(void* pointer) {
  return call([=](System& system) { return system.free(pointer); });
}

aclError aclrtFreeWithDevSync(void* pointer) {
  const aclError waited = aclrtSynchronizeDevice();
  const aclError freed = aclrtFree(pointer);
  return waited != ACL_SUCCESS ? waited : freed;
}

aclError aclrtMallocHost(void** pointer, size_t bytes) {
  return allocate_with(pointer, bytes, [=](System& system) { return system.allocate_pinned(bytes, *pointer); });
}

aclError aclrtMallocHostWithCfg(void** pointer, uint64_t bytes, aclrtMallocConfig* /*config*/) {
  return aclrtMallocHost(pointer, bytes);
}

aclError aclrtFreeHost(void* pointer) {
  return call([=](System& system) { return system.free_pinned(pointer); });
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attribute*/, size_t* free, size_t* total) {
  if (free == nullptr || total == nullptr) return ascemu::api::null_result();
  return call([=](System& system) {
    *total = system.chip().gm_bytes();
    system.between_calls([&] { *free = *total - system.machine().gm().bytes_in_use(); });
    return Status{};
  });
}

aclError aclrtMemcpy(void* to, size_t capacity, const void* from, size_t bytes, aclrtMemcpyKind /*kind*/) {
  return copy_rows(to, capacity, from, bytes, bytes, 1, {});
}

aclError aclrtMemcpyAsync(void* to, size_t capacity, const void* from, size_t bytes, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  if (kind == ACL_MEMCPY_HOST_TO_HOST) {
    return failure(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a stream cannot copy from host to host");
  }
  return copy_rows(to, capacity, from, bytes, bytes, 1, id_of<StreamId>(stream));
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       aclrtMemcpyKind /*kind*/) {
  return copy_rows(to, to_pitch, from, from_pitch, width, height, {});
}

aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
  if (kind == ACL_MEMCPY_HOST_TO_HOST)
    return failure(ACL_ERROR_INVALID_PARAM, "a stream cannot copy from host to host");
  return copy_rows(to, to_pitch, from, from_pitch, width, height, id_of<StreamId>(stream));
}

aclError aclrtMemcpyBatch(void** targets, size_t* capacities, void** sources, size_t* sizes, size_t count,
                          aclrtMemcpyBatchAttr* /*places*/, size_t* /*firsts*/, size_t /*place_count*/,
                          size_t* failed) {
  return copy_batch(targets, capacities, sources, sizes, count, failed, {});
}

aclError aclrtMemcpyBatchAsync(void** targets, size_t* capacities, void** sources, size_t* sizes, size_t count,
                               aclrtMemcpyBatchAttr* /*places*/, size_t* /*firsts*/, size_t /*place_count*/,
                               size_t* failed, aclrtStream stream) {
  return copy_batch(targets, capacities, sources, sizes, count, failed, id_of<StreamId>(stream));
}

aclError aclrtMemset(void* to, size_t capacity, int32_t value, size_t bytes) {
  return fill_bytes(to, capacity, value, bytes, {});
}

aclError aclrtMemsetAsync(void* to, size_t capacity, int32_t value, size_t bytes, aclrtStream stream) {
  return fill_bytes(to, capacity, value, bytes, id_of<StreamId>(stream));
}

// L2 changes no value.
aclError aclrtCmoAsync(void* start, size_t /*bytes*/, aclrtCmoType /*operation*/, aclrtStream stream) {
  if (start == nullptr) return failure(ACL_ERROR_INVALID_PARAM, "the address is null");
  int32_t number = 0;
  return aclrtStreamGetId(stream, &number);
}

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* /*properties*/, aclrtMemGranularityOptions /*option*/,
                                          size_t* /*bytes*/) {
  return refuse_virtual_memory();
}

aclError aclrtReserveMemAddress(void** /*address*/, size_t /*bytes*/, size_t /*alignment*/, void* /*wanted*/,
                                uint64_t /*flags*/) {
  return refuse_virtual_memory();
}

aclError aclrtReleaseMemAddress(void* /*address*/) { return refuse_virtual_memory(); }

aclError aclrtMallocPhysical(aclrtDrvMemHandle* /*handle*/, size_t /*bytes*/,
                             const aclrtPhysicalMemProp* /*properties*/, uint64_t /*flags*/) {
  return refuse_virtual_memory();
}

aclError aclrtFreePhysical(aclrtDrvMemHandle /*handle*/) { return refuse_virtual_memory(); }

aclError aclrtMapMem(void* /*address*/, size_t /*bytes*/, size_t /*offset*/, aclrtDrvMemHandle /*handle*/,
                     uint64_t /*flags*/) {
  return refuse_virtual_memory();
}

aclError aclrtUnmapMem(void* /*address*/) { return refuse_virtual_memory(); }
