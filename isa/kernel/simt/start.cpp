// How a block of threads is started: from a kernel, or as the whole of one.

#include "isa/kernel/simt/start.h"

#include "isa/kernel/arrays.h"
#include "isa/model/insn/diagnose.h"
#include "isa/model/insn/origin.h"

namespace ascemu::shim {
namespace {

uint32_t end_of_own_ub() {
  const BlockState& block = this_block();
  const uint32_t most = block.chip->generation.usable_ub_bytes() - kLeastSimtCacheBytes;
  const uint32_t asked = arrays_end(Space::UB) + block.dynamic_ub_bytes;
  if (asked > most) {
    report_error(FindingKind::OutOfBounds, "ask for less dynamic UB, in the launch or with SetLocalMemorySize",
                 "the kernel has %u bytes of static and dynamic UB, but threads need a data cache, which leaves it %u",
                 asked, most);
  }
  // A kernel with a TPipe need not say how much it uses.
  return block.dynamic_ub_bytes == 0 && block.tpipe != nullptr ? most : asked;
}

void start_threads(SimtCall call) {
  const auto [x, y, z] = call.block_size;
  if (x == 0 || y == 0 || z == 0) {
    return warn(FindingKind::BadOperand, "skip the call if there is no work",
                "a SIMT function is started with no threads, and does nothing here");
  }
  if (1.0 * x * y * z > kMostSimtThreads) {
    fail(FindingKind::BadOperand, "start fewer, and let each loop over more elements",
         "a block of %u x %u x %u threads is started, and one has at most %u", x, y, z, kMostSimtThreads);
  }
  const BlockState& block = this_block();
  for (const LocalArray* array = block.arrays; array != block.arrays_end; ++array) {
    if (array->space != index_of(Space::UB)) continue;
    note_ub_pointer(within_array(raw_ref(Space::UB, static_cast<int64_t>(array->begin))), array->end - array->begin);
  }
  call.ub_bytes = end_of_own_ub();
  run_simt_block(call);
}

}  // namespace

void run_simt_function(SimtIndex block_size, SimtEntry entry, const void* arguments) {
  const BlockState& block = this_block();
  start_threads({block_size,
                 {block.block * block.sub_blocks + block.sub_block, 0, 0},
                 {block.blocks * block.sub_blocks},
                 entry,
                 arguments});
}

}  // namespace ascemu::shim

void ascemu_simt_kernel(ascemu::SimtEntry entry, const void* arguments) {
  using namespace ascemu;
  const BlockState& block = this_block();
  if (block.thread_grid == nullptr) {
    shim::fail(FindingKind::BadOperand,
               "launch it as kernel<<<grid, block, 0, stream>>>, from a file with --enable-simt",
               "this kernel was compiled with --enable-simt, and its launch gives no number of threads");
  }
  const auto& [grid, threads] = *block.thread_grid;
  shim::start_threads({threads,
                       {block.block % grid.x, block.block / grid.x % grid.y, block.block / grid.x / grid.y},
                       grid,
                       entry,
                       arguments});
}
