// Set-up, devices and contexts.

#include <fmt/format.h>

#include <atomic>
#include <fstream>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "emu/api/current.h"

namespace {

using ascemu::ContextId;
using ascemu::CoreKind;
using ascemu::Status;
using ascemu::System;
using ascemu::api::call;
using ascemu::api::deliver;
using ascemu::api::failure;
using ascemu::api::id_of;

std::atomic<uint64_t> initialisations = 0;

// Only stored: results here are always deterministic, and accesses always checked.
struct SystemParameters {
  std::mutex mutex;
  // Those of the process have no context.
  std::map<std::pair<aclrtContext, aclSysParamOpt>, int64_t> values;
} system_parameters;

aclError set_parameter(aclrtContext context, aclSysParamOpt option, int64_t value) {
  const std::lock_guard lock(system_parameters.mutex);
  system_parameters.values[{context, option}] = value;
  return ACL_SUCCESS;
}

aclError get_parameter(aclrtContext context, aclSysParamOpt option, int64_t* value) {
  const std::lock_guard lock(system_parameters.mutex);
  if (context != nullptr && !system_parameters.values.contains({context, option})) {
    return failure(ACL_ERROR_RT_SYSPARAMOPT_NOT_SET, "the context has no value for this option");
  }
  return deliver(value, system_parameters.values[{context, option}]);
}

// Of its settings, only the default device changes what a program computes.
aclError configure(const char* path) {
  std::ifstream file(path);
  if (!file) return failure(ACL_ERROR_INVALID_FILE, fmt::format("cannot read {}", path));
  if (file.peek() == EOF) return ACL_SUCCESS;
  const auto config = nlohmann::json::parse(file, nullptr, /*allow_exceptions=*/false);
  if (config.is_discarded()) return failure(ACL_ERROR_PARSE_FILE, fmt::format("{} is not JSON", path));
  const nlohmann::json::json_pointer setting("/defaultDevice/default_device");
  if (!config.contains(setting)) return ACL_SUCCESS;
  return call([&](System& system) { return system.set_default_device(std::stoi(config[setting].get<std::string>())); });
}

aclError current_context(aclrtContext* context, int32_t* device) {
  if (context == nullptr || device == nullptr) return ascemu::api::null_result();
  return call([=](System& system) {
    ContextId id{};
    Status status = system.current_context(id, *device);
    *context = reinterpret_cast<aclrtContext>(id);
    return status;
  });
}

// Null, with the failure recorded, if the System cannot be set up.
const ascemu::Chip* current_chip() {
  const ascemu::Chip* chip = nullptr;
  call([&chip](System& system) { return chip = &system.chip(), Status{}; });
  return chip;
}

}  // namespace

aclError aclInit(const char* config_path) {
  // Bad options are reported now, before the program does any work.
  if (current_chip() == nullptr) return ACL_ERROR_INTERNAL_ERROR;
  if (initialisations++ != 0) return failure(ACL_ERROR_REPEAT_INITIALIZE, "aclInit has been called already");
  const aclError error = config_path == nullptr || *config_path == '\0' ? ACL_SUCCESS : configure(config_path);
  if (error != ACL_SUCCESS) initialisations = 0;
  return error;
}

aclError aclFinalize() {
  initialisations = 0;
  return ACL_SUCCESS;
}

aclError aclFinalizeReference(uint64_t* remaining) {
  uint64_t count = initialisations;
  while (count != 0 && !initialisations.compare_exchange_weak(count, count - 1)) {
  }
  if (count == 0) return failure(ACL_ERROR_REPEAT_FINALIZE, "each aclInit has had its aclFinalizeReference");
  return remaining == nullptr ? ACL_SUCCESS : deliver(remaining, count - 1);
}

aclError aclrtSetDevice(int32_t device) {
  return call([=](System& system) { return system.set_device(device); });
}

aclError aclrtResetDevice(int32_t device) {
  return call([=](System& system) { return system.reset_device(device, false); });
}

aclError aclrtResetDeviceForce(int32_t device) {
  return call([=](System& system) { return system.reset_device(device, true); });
}

aclError aclrtGetDevice(int32_t* device) {
  aclrtContext context = nullptr;
  return current_context(&context, device);
}

aclError aclrtGetDeviceCount(uint32_t* count) { return deliver(count, System::device_count()); }

aclError aclrtGetRunMode(aclrtRunMode* mode) { return deliver(mode, ACL_HOST); }

aclError aclrtSynchronizeDevice() { return call(&System::synchronize_device); }

aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*timeout*/) { return aclrtSynchronizeDevice(); }

const char* aclrtGetSocName() {
  static const auto& names = *new std::vector<std::string>([] {
    std::vector<std::string> all;
    for (const ascemu::Chip& chip : ascemu::kChips) all.push_back(fmt::format("Ascend{}", chip.name));
    return all;
  }());
  const ascemu::Chip* chip = current_chip();
  return chip != nullptr ? names[chip - ascemu::kChips].c_str() : nullptr;
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value) {
  if (const aclError error = call([=](System& system) { return system.find_device(static_cast<int32_t>(device)); })) {
    return error;
  }
  const ascemu::Chip& chip = *current_chip();
  switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: return deliver(value, chip.cores(CoreKind::AIC));
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return deliver(value, chip.cores(CoreKind::AIV));
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: return deliver(value, chip.generation.usable_ub_bytes());
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return deliver(value, chip.gm_bytes());
    case ACL_DEV_ATTR_L2_CACHE_SIZE: return deliver(value, int64_t{chip.l2_mib} << 20);
    case ACL_DEV_ATTR_IS_VIRTUAL: return deliver(value, 0);
    case ACL_DEV_ATTR_NPU_ARCH: return deliver(value, chip.generation.npu_arch);
    default: return ascemu::api::unsupported(fmt::format("device attribute {}", static_cast<int>(attribute)));
  }
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo info, int64_t* value) {
  switch (info) {
    case ACL_DEVICE_INFO_AI_CORE_NUM: return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_AICORE_CORE_NUM, value);
    case ACL_DEVICE_INFO_VECTOR_CORE_NUM: return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_VECTOR_CORE_NUM, value);
    case ACL_DEVICE_INFO_L2_SIZE: return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_L2_CACHE_SIZE, value);
    default: return failure(ACL_ERROR_INVALID_PARAM, "there is no such device capability");
  }
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* count) {
  int32_t device = 0;
  int64_t cores = 0;
  if (const aclError error = aclrtGetDevice(&device)) return error;
  aclrtGetDeviceInfo(
      device, type == ACL_RT_DEV_RES_CUBE_CORE ? ACL_DEV_ATTR_CUBE_CORE_NUM : ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores);
  return deliver(count, cores);
}

// Kernels only hand this to SetSyncBaseAddr, which needs no memory behind it.
aclError aclrtGetHardwareSyncAddr(void** address) { return deliver(address, nullptr); }

aclError aclrtSetSysParamOpt(aclSysParamOpt option, int64_t value) { return set_parameter(nullptr, option, value); }

aclError aclrtGetSysParamOpt(aclSysParamOpt option, int64_t* value) { return get_parameter(nullptr, option, value); }

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value) {
  aclrtContext context = nullptr;
  if (const aclError error = aclrtGetCurrentContext(&context)) return error;
  return set_parameter(context, option, value);
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
  aclrtContext context = nullptr;
  if (const aclError error = aclrtGetCurrentContext(&context)) return error;
  return get_parameter(context, option, value);
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  if (context == nullptr) return ascemu::api::null_result();
  ContextId id{};
  if (const aclError error = call([&](System& system) { return system.create_context(device, id); })) return error;
  return deliver(context, reinterpret_cast<aclrtContext>(id));
}

aclError aclrtDestroyContext(aclrtContext context) {
  return call([=](System& system) { return system.destroy_context(id_of<ContextId>(context)); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return call([=](System& system) { return system.set_context(id_of<ContextId>(context)); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  int32_t device = 0;
  return current_context(context, &device);
}
