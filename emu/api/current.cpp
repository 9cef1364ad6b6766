#include "emu/api/current.h"

#include <utility>

#include "emu/api/process/process.h"
#include "emu/base/per_thread.h"
#include "isa/host/embedding.h"
#include "isa/kernel/simt/keywords.h"

namespace ascemu::api {
namespace {

constexpr EnumArray<Failure, aclError> kAclErrors{
    {ACL_SUCCESS, ACL_ERROR_INVALID_PARAM, ACL_ERROR_RT_PARAM_INVALID, ACL_ERROR_RT_INVALID_HANDLE,
     ACL_ERROR_RT_CONTEXT_NULL, ACL_ERROR_RT_INVALID_DEVICEID, ACL_ERROR_RT_MEMORY_ALLOCATION,
     ACL_ERROR_RT_AICORE_EXCEPTION, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, ACL_ERROR_RT_AICORE_TIMEOUT,
     ACL_ERROR_RT_VECTOR_CORE_TIMEOUT, ACL_ERROR_RT_DEVICE_TASK_ABORT}};

std::atomic<AscemuLocator> locator = nullptr;

thread_local aclError last_error = ACL_SUCCESS;
thread_local shim::LaunchSettings settings_of_thread;

std::string& message_slot(bool unread) {
  return per_thread([] { return std::array<std::string, 2>(); })[unread ? 1 : 0];
}

}  // namespace

System& system() { return System::chosen() != nullptr ? System::current() : process::run().system(); }

aclError failure(aclError code, std::string message) {
  message_slot(true) = std::move(message);
  return last_error = code;
}

aclError call(const std::function<Status(System&)>& work) {
  try {
    // Before any lock of ours, since the locator may wait for that of an interpreter.
    std::optional<ScriptCaller> script;
    const AscemuLocator locate = ScriptCaller::exists() ? nullptr : locator.load();
    if (AscemuPlace place{}; locate != nullptr && locate(&place) != 0) {
      script.emplace(Frame{place.function, place.file, place.line, true});
    }
    Status status = work(system());
    return status.ok() ? ACL_SUCCESS : failure(kAclErrors[status.failure], std::move(status.message));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ascemu: error: %s\n", error.what());
    return failure(ACL_ERROR_INTERNAL_ERROR, error.what());
  }
}

aclError unsupported(const std::string& what) {
  const std::string message = "ascemu does not model " + what;
  call([&](System& system) { return system.report(FindingKind::Unsupported, message, ""), Status{}; });
  return failure(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, message);
}

aclError null_result() { return failure(ACL_ERROR_INVALID_PARAM, "the pointer for the result is null"); }

aclError launch(PackedCall packed, int64_t blocks, int64_t dynamic_ub_bytes, aclrtStream stream) {
  return call([&](System& system) {
    return system.launch(std::move(packed), {blocks, dynamic_ub_bytes, id_of<StreamId>(stream), settings_of_thread});
  });
}

}  // namespace ascemu::api

namespace ascemu {

shim::LaunchSettings& shim::launch_settings() { return api::settings_of_thread; }

void shim::launch(int64_t blocks, DynamicUbBytes dynamic_ub, void* stream) {
  api::launch(take_packed_call(), blocks, dynamic_ub.value, stream);
}

void shim::launch(dim3 blocks, dim3 threads, DynamicUbBytes dynamic_ub, void* stream) {
  PackedCall call = take_packed_call();
  call.thread_grid = {{blocks.x, blocks.y, blocks.z}, {threads.x, threads.y, threads.z}};
  // Too many either way, without an overflow.
  const uint64_t plane = std::min<uint64_t>(uint64_t{blocks.x} * blocks.y, INT32_MAX);
  api::launch(std::move(call), static_cast<int64_t>(plane * blocks.z), dynamic_ub.value, stream);
}

}  // namespace ascemu

void ascemu_start(uint64_t npu_arch) {
  if (const ascemu::Generation* generation = ascemu::generation_numbered(npu_arch)) {
    ascemu::set_default_chip(*ascemu::default_chip_of(generation->name));
  }
  ascemu::process::begin();
}

void ascemu_locate_with(AscemuLocator locate) { ascemu::api::locator = locate; }

const char* aclGetRecentErrMsg() {
  using ascemu::api::message_slot;
  const std::string& message = message_slot(false) = std::exchange(message_slot(true), {});
  return message.empty() ? nullptr : message.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return std::exchange(ascemu::api::last_error, ACL_SUCCESS); }

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) { return ascemu::api::last_error; }
