#pragma once

#include <cstdint>

namespace AscendC {
struct ShapeInfo;
}

namespace ascemu::shim {

inline constexpr uint32_t kMaxShapeRank = 8;

// Few tensors ever have a shape, so a tensor carries only a number that stands for it. 0 is the empty shape.
uint32_t intern_shape(const AscendC::ShapeInfo& shape);
AscendC::ShapeInfo interned_shape(uint32_t number);
void copy_dimensions(uint32_t* to, const uint32_t* from, uint32_t rank);

}  // namespace ascemu::shim

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t dims[], uint8_t original_rank, const uint32_t original_dims[],
            DataFormat format)
      : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
    ascemu::shim::copy_dimensions(shape, dims, rank);
    ascemu::shim::copy_dimensions(originalShape, original_dims, original_rank);
  }
  ShapeInfo(uint8_t rank, const uint32_t dims[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, dims, rank, dims, format) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[ascemu::shim::kMaxShapeRank]{};
  uint32_t originalShape[ascemu::shim::kMaxShapeRank]{};
  DataFormat dataFormat = DataFormat::ND;
};

inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t elements = 1;
  for (uint32_t i = 0; i < info.shapeDim; ++i) elements *= info.shape[i];
  return elements;
}

}  // namespace AscendC
