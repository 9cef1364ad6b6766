// Calls the packaged operators, and prints one line for each case.

#include <cstdio>
#include <cstring>
#include <numeric>
#include <vector>

#include "acl/acl.h"
#include "aclnn_blend.h"
#include "aclnn_plain_blend.h"
#include "aclnn_sub.h"

namespace {

using Sizes = std::vector<int64_t>;

aclrtStream stream = nullptr;
uint64_t workspace_bytes = 0;
aclOpExecutor* executor = nullptr;

template <class T>
void* on_device(const std::vector<T>& values) {
  void* memory = nullptr;
  aclrtMalloc(&memory, values.size() * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory, values.size() * sizeof(T), values.data(), values.size() * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE);
  return memory;
}

void* counting(size_t count, float first) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), first);
  return on_device(values);
}

aclTensor* tensor(void* memory, const Sizes& shape, aclDataType type = ACL_FLOAT, const Sizes& strides = {},
                  int64_t offset = 0) {
  return aclCreateTensor(shape.data(), shape.size(), type, strides.empty() ? nullptr : strides.data(), offset,
                         ACL_FORMAT_ND, shape.data(), shape.size(), memory);
}

template <class T>
void show(const char* name, const void* memory, size_t count) {
  std::vector<T> values(count);
  aclrtMemcpy(values.data(), count * sizeof(T), memory, count * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%s:", name);
  for (const T value : values) std::printf(" %g", static_cast<double>(value));
  std::printf("\n");
}

void launch(decltype(aclnnSub) second_phase) {
  void* workspace = nullptr;
  if (workspace_bytes != 0) aclrtMalloc(&workspace, workspace_bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  second_phase(workspace, workspace_bytes, executor, stream);
}

void run(decltype(aclnnSub) second_phase) {
  launch(second_phase);
  aclrtSynchronizeStream(stream);
}

void refused(const char* name, aclnnStatus status) {
  const char* message = aclGetRecentErrMsg();
  std::printf("%s: %d %s\n", name, status, message != nullptr ? message : "");
}

void subtract(bool waits) {
  void* y = counting(4, 0);
  aclTensor* x2 = tensor(counting(2, 1), {2});
  aclnnSubGetWorkspaceSize(tensor(counting(6, 8), {2, 2}, ACL_FLOAT, {}, 2), x2, tensor(y, {2, 2}), &workspace_bytes,
                           &executor);
  aclSetAclOpExecutorRepeatable(executor);
  waits ? run(aclnnSub) : launch(aclnnSub);
  show<float>("sub", y, 4);
  aclSetInputTensorAddr(executor, 1, x2, counting(2, 5));
  run(aclnnSub);
  show<float>("again", y, 4);
  aclDestroyAclOpExecutor(executor);

  aclTensor* whole = tensor(on_device<int32_t>({7, 9}), {2}, ACL_INT32);
  aclnnSubGetWorkspaceSize(whole, tensor(on_device<int32_t>({1}), {}, ACL_INT32), tensor(y, {2}, ACL_INT32),
                           &workspace_bytes, &executor);
  run(aclnnSub);
  show<int32_t>("integers", y, 2);
}

void blend() {
  void* total = counting(6, 0);
  void* count = on_device<int32_t>({0});
  aclTensor* columns = tensor(total, {2, 2}, ACL_FLOAT, {3, 2});
  const aclTensor* both[] = {tensor(counting(4, 1), {2, 2}), tensor(counting(4, 10), {2, 2}, ACL_FLOAT, {1, 2})};
  const aclTensorList* terms = aclCreateTensorList(both, 2);
  double two = 2;
  const Sizes steps = {100, 200};
  char word[] = "four";
  aclnnBlendGetWorkspaceSize(columns, terms, aclCreateScalar(&two, ACL_DOUBLE), aclCreateIntArray(steps.data(), 2), 0.5,
                             nullptr, word, tensor(count, {1}, ACL_INT32), &workspace_bytes, &executor);
  run(aclnnBlend);
  show<float>("blend", total, 6);
  show<int32_t>("count", count, 1);

  total = counting(4, 0);
  aclnnBlendV1TensorGetWorkspaceSize(tensor(total, {4}), aclCreateTensorList(both, 1),
                                     aclCreateScalar(&two, ACL_DOUBLE), tensor(on_device(steps), {2}, ACL_INT64),
                                     tensor(counting(4, 20), {4}), 0, aclCreateIntArray(steps.data(), 1), nullptr,
                                     tensor(count, {1}, ACL_INT32), &workspace_bytes, &executor);
  run(aclnnBlendV1);
  show<float>("biased", total, 4);

  total = counting(4, 0);
  aclnnPlainBlendGetWorkspaceSize(tensor(total, {2, 2}), terms, tensor(count, {1}, ACL_INT32), &workspace_bytes,
                                  &executor);
  run(aclnnBlend);
  show<float>("wrapped", total, 4);
  refused("used", aclnnBlend(total, workspace_bytes, executor, stream));
  aclnnPlainBlendGetWorkspaceSize(tensor(total, {2, 2}), terms, tensor(count, {1}, ACL_INT32), &workspace_bytes,
                                  &executor);
  refused("workspace", aclnnBlend(nullptr, 0, executor, stream));
  refused("wrapper", aclnnPlainBlendGetWorkspaceSize(tensor(total, {4}), terms, nullptr, &workspace_bytes, &executor));
  aclTensor* large = tensor(counting(65, 0), {65});
  refused("tiling", aclnnPlainBlendGetWorkspaceSize(large, aclCreateTensorList(&large, 1),
                                                    tensor(count, {1}, ACL_INT32), &workspace_bytes, &executor));
}

void misuse() {
  void* memory = counting(8, 0);
  aclTensor* good = tensor(memory, {4});
  const auto with = [good](const char* name, const aclTensor* x2) {
    refused(name, aclnnSubGetWorkspaceSize(good, x2, good, &workspace_bytes, &executor));
  };
  float on_host[4] = {};
  with("null", nullptr);
  with("type", tensor(memory, {4}, ACL_INT32));
  with("host", tensor(on_host, {4}));
  with("strided", tensor(memory, {4}, ACL_FLOAT, {2}));
  aclTensor* gone = tensor(memory, {4});
  aclDestroyTensor(gone);
  with("destroyed", gone);
}

}  // namespace

int main(int count, char** /*words*/) {
  aclnnInit(nullptr);
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
  subtract(/*waits=*/count == 1);
  if (count != 1) return 0;
  blend();
  misuse();
}
