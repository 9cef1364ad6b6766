#pragma once

#include "host.h"

// The problem that both convolution examples solve: a 3 x 3 filter with a border of zeros, one image for each block.
// Images are C1 x H x W x C0 and filters are C1 x 3 x 3 x outputs x C0, where C0 is 16 channels.

namespace conv {

constexpr uint32_t kImages = 2;
constexpr uint32_t kHeight = 12, kWidth = 10;
constexpr uint32_t kInputs = 32, kOutputs = 48;
constexpr uint32_t kTaps = 3, kPad = 1;
constexpr uint32_t kC0 = 16;
constexpr uint32_t kFractal = 16 * kC0;

// Unfolded, an image is kPixels x kDepth. It is multiplied in tiles of rows, the last of them ragged.
constexpr uint32_t kPixels = kHeight * kWidth;
constexpr uint32_t kDepth = kInputs * kTaps * kTaps;
constexpr uint32_t kTileRows = 48;

inline float output_at(const half* image, const std::vector<half>& filter, uint32_t pixel, uint32_t output) {
  float sum = 0;
  for (uint32_t channel = 0; channel < kInputs; ++channel) {
    for (uint32_t tap = 0; tap < kTaps * kTaps; ++tap) {
      const uint32_t y = pixel / kWidth + tap / kTaps - kPad, x = pixel % kWidth + tap % kTaps - kPad;
      if (y >= kHeight || x >= kWidth) continue;
      const uint32_t plane = channel / kC0, lane = channel % kC0;
      sum += static_cast<float>(image[(plane * kPixels + y * kWidth + x) * kC0 + lane]) *
             static_cast<float>(filter[((plane * kTaps * kTaps + tap) * kOutputs + output) * kC0 + lane]);
    }
  }
  return sum;
}

// `launch` takes the images, the filter, the result and a stream.
template <class Launch>
int run(const char* name, Launch launch) {
  const auto images = host::small_numbers<half>(kImages * kPixels * kInputs, 1);
  const auto filter = host::small_numbers<half>(kDepth * kOutputs, 2);
  std::vector<float> expected(kImages * kPixels * kOutputs);
  for (uint32_t i = 0; i < expected.size(); ++i) {
    const half* image = &images[i / (kPixels * kOutputs) * kPixels * kInputs];
    expected[i] = output_at(image, filter, i / kC0 % kPixels, i / (kC0 * kPixels) * kC0 % kOutputs + i % kC0);
  }

  const host::Device device;
  const host::Array<half> images_gm(images), filter_gm(filter);
  const host::Array<float> result_gm(expected.size());
  launch(images_gm.address(), filter_gm.address(), result_gm.address(), device.stream());
  device.wait();
  return host::verify(name, result_gm.read(), expected);
}

}  // namespace conv
