// Loads a binary with the calls that pyasc makes. Its arguments: the file, and how many bytes of arguments to pass.

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

#include "experiment/runtime/runtime/rt.h"
#include "show.h"

int main(int /*count*/, char** words) {
  char chip[32];
  int64_t cores = 0;
  rtStream_t stream = nullptr;
  rtSetDevice(0);
  rtStreamCreate(&stream, 0);
  rtGetSocVersion(chip, sizeof chip);
  rtGetDeviceInfo(0, 7, 3, &cores);
  std::printf("%s has %d vector cores\n", chip, static_cast<int>(cores));

  std::ifstream file(words[1], std::ios::binary);
  const std::string image(std::istreambuf_iterator<char>(file), {});
  const rtDevBinary_t binary{RT_DEV_BINARY_MAGIC_ELF, 0, image.data(), image.size()};
  void* handle = nullptr;
  static char stub;
  if (rtDevBinaryRegister(&binary, &handle) != RT_ERROR_NONE) return 1;
  std::printf("absent: %d\n", rtFunctionRegister(handle, &stub, "absent", "absent", 0));
  rtFunctionRegister(handle, &stub, "mixed", "mixed", 0);
  show("mixed", {0, 32, 64}, [&](float* in, float* out) {
    struct {
      int32_t place;
      float *in, *out;
      int32_t factor;
    } arguments{10, in, out, 2};
    rtKernelLaunch(&stub, 1, &arguments, std::atoi(words[2]), nullptr, stream);
    rtStreamSynchronize(stream);
  });
  rtDevBinaryUnRegister(handle);
  std::printf("unloaded: %d\n", rtKernelLaunch(&stub, 1, nullptr, 0, nullptr, stream));
  rtStreamDestroy(stream);
}
