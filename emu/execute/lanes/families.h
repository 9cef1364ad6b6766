#pragma once

#include "emu/execute/lanes/kernel.h"

// The kernels that choice.cpp chooses among, by the operation and types in `args`.

namespace ascemu {

// In SIMD, for the best instruction set. They are null for what they lack.
LaneKernel float_kernel(const KernelArgs& args, bool on_registers, bool keeps_subnormals);
LaneKernel integer_kernel(const KernelArgs& args);
LaneKernel cast_kernel(const KernelArgs& args);
LaneKernel float_compare_kernel(Relation relation, DType type);
LaneKernel integer_compare_kernel(DType type);

// The rare cases go lane by lane in wide types, on at most this many lanes and with a whole array for src1.
inline constexpr size_t kPieceLanes = 128;

namespace wide {

void cast_integers(const KernelArgs& args);
void cast_floats_to_integers(const KernelArgs& args);
void cast_floats(const KernelArgs& args);
void cast_floats_keeping_nan(const KernelArgs& args);
void cast_hybrid(const KernelArgs& args);
void cast_doubles(const KernelArgs& args);
void compare_floats(const KernelArgs& args);
void compute_complex(const KernelArgs& args);
void compute_saturating(const KernelArgs& args);
void take_logarithms(const KernelArgs& args);
void take_logarithms_of_normals(const KernelArgs& args);
void add_dequantize_relu(const KernelArgs& args);
void count_lanes(const KernelArgs& args);

}  // namespace wide
}  // namespace ascemu
