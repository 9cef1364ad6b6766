#include "aclrtlaunch_put_two.h"
#include "show.h"

void launch_put_one(void* out);

int main() {
  show("void pointer", {0}, [](float*, float* out) { launch_put_one(out); });
  show("guarded", {0}, [](float*, float* out) { ACLRT_LAUNCH_KERNEL(put_two)(1, nullptr, out); });
  show("binary", {0, 32, 64}, [](float* in, float* out) {
    aclrtBinHandle binary = nullptr;
    aclrtFuncHandle function = nullptr;
    aclrtArgsHandle arguments = nullptr;
    aclrtParamHandle parameter = nullptr;
    int32_t place = 7, factor = 0;
    aclrtBinaryLoadFromFile("build/binary.o", nullptr, &binary);
    aclrtBinaryGetFunction(binary, "mixed", &function);
    aclrtKernelArgsInit(function, &arguments);
    aclrtKernelArgsAppend(arguments, &place, sizeof place, &parameter);
    aclrtKernelArgsAppend(arguments, &in, sizeof in, &parameter);
    aclrtKernelArgsAppend(arguments, &out, sizeof out, &parameter);
    aclrtKernelArgsAppend(arguments, &factor, sizeof factor, &parameter);
    factor = 5;
    aclrtKernelArgsParaUpdate(arguments, parameter, &factor, sizeof factor);
    aclrtKernelArgsFinalize(arguments);
    aclrtLaunchKernelWithConfig(function, 1, nullptr, nullptr, arguments, nullptr);
    aclrtSynchronizeDevice();
    aclrtBinaryUnLoad(binary);
  });
}
