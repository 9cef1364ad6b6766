#include "isa/library/matmul/setup.h"

#include <algorithm>
#include <cinttypes>

#include "isa/kernel/memory/buffers.h"
#include "isa/model/insn/diagnose.h"

namespace ascemu::mm {
namespace {

using shim::fail;

// What differs between A and B.
struct SideFacts {
  const char* name;
  const MatrixKind& kind;
  const Input& input;
  const Input& beside;
  // B is stored along k when it is transposed, and A when it is not.
  bool right;
  int32_t single_lines, whole_lines, whole_depth, base_lines;
  int32_t depth_in_l1, step_k, buffers_in_l0;
  bool by_callback;
};

int64_t pitch_of(const Storage& storage, int64_t lines, int64_t depth, DType type) {
  if (storage.nz) return round_up(storage.along_k ? lines : depth, kFractalRows);
  return round_up(storage.along_k ? depth : lines, storage.at.space == Space::GM ? 1 : line_elements(type));
}

void place_companion(Operand& operand, const SideFacts& side, const Extents& single) {
  const bool sparse = operand.companion == Companion::SparseIndex;
  if (!side.beside.given) {
    fail(FindingKind::BadOperand, "", "this Matmul object needs %s%s before it computes",
         sparse ? "SetSparseIndex" : "SetTensorScale", sparse ? "" : side.name);
  }
  if (sparse && !operand.values.along_k) fail(FindingKind::BadOperand, "", "a sparse matrix B must be transposed");
  Storage& beside = operand.beside;
  beside = {side.beside.at, sparse || side.kind.scale_format == CubeFormat::NZ, side.beside.transposed == side.right};
  const bool in_gm = beside.at.space == Space::GM;
  const int32_t pairs = ceil_div(in_gm ? side.whole_depth : single.k, kElementsPerScaleBlock);
  beside.pitch = beside.nz || beside.along_k ? pairs : in_gm ? side.whole_lines : side.single_lines;
  if (sparse) beside.pitch = round_up(side.whole_lines, kFractalRows);
  if (!in_gm && !beside.nz) shim::unsupported("Matmul scales on the chip that are not in the NZ format");
}

Operand make_operand(const SideFacts& side, const Job& job, bool large_copies) {
  const MatrixKind& kind = side.kind;
  if (!side.input.given && !side.by_callback) {
    fail(FindingKind::BadOperand, "", "this Matmul object needs SetTensor%s before it computes", side.name);
  }
  if (kind.format == CubeFormat::ZN || kind.format == CubeFormat::ZZ || kind.format == CubeFormat::NN) {
    shim::unsupported("Matmul operands in the ZN, ZZ and NN formats");
  }
  Operand operand{{side.input.at}, kind.type, side.input.uniform, side.input.pattern, kind.companion};
  Storage& values = operand.values;
  values.nz = kind.format == CubeFormat::NZ || values.at.space == Space::L1;
  values.along_k = operand.uniform || kind.format == CubeFormat::VECTOR ||
                   (side.input.transposed != (kind.format == CubeFormat::COLUMN_MAJOR)) == side.right;
  // A matrix on the chip is this core's part and no more.
  const bool in_gm = values.at.space == Space::GM;
  const int32_t depth = (in_gm ? side.whole_depth : job.single.k) / (kind.companion == Companion::SparseIndex ? 2 : 1);
  values.pitch = pitch_of(values, in_gm ? side.whole_lines : side.single_lines, depth, kind.type);
  if (kind.companion != Companion::None) place_companion(operand, side, job.single);

  const int32_t line_unit = values.nz ? operand.line_unit() : static_cast<int32_t>(kFractalRows);
  const bool whole_squares = values.along_k || kind.companion != Companion::None;
  const int32_t depth_unit = whole_squares ? operand.depth_unit() : static_cast<int32_t>(kFractalRows);
  if ((side.base_lines % line_unit != 0 && side.base_lines < side.single_lines) ||
      (job.base.k % depth_unit != 0 && job.base.k < job.single.k)) {
    fail(FindingKind::Misaligned, "round the base block up", "base%s x baseK is %d x %d, but matrix %s goes in %d x %d",
         side.right ? "N" : "M", side.base_lines, job.base.k, side.name, line_unit, depth_unit);
  }

  const Space l0 = side.right ? Space::L0B : Space::L0A;
  const int64_t bytes = operand.block_bytes(side.base_lines, job.base.k);
  const uint32_t room = this_block().chip->generation.bytes[l0];
  if (bytes > room) {
    fail(FindingKind::OutOfBounds, "choose a smaller baseK",
         "a base block of matrix %s, %d x %d, takes %" PRId64 " bytes, and %s has %u", side.name, side.base_lines,
         job.base.k, bytes, name_of(l0), room);
  }
  operand.double_in_l0 = side.buffers_in_l0 != 1 && 2 * bytes <= room;
  operand.panel_blocks = large_copies && !side.by_callback ? std::max(1, std::min(side.step_k, side.depth_in_l1)) : 1;
  operand.panels = std::max(1, side.depth_in_l1 / operand.panel_blocks);
  return operand;
}

void find_free_memory(Job& job) {
  const BlockState& block = this_block();
  job.l1_end = block.chip->generation.bytes[Space::L1];
  if (const auto* pipe = static_cast<const shim::PipeState*>(block.tpipe)) {
    job.l1_begin = pipe->arena(Space::L1).next;
    job.l1_end = pipe->arena(Space::L1).end;
    job.l0c_begin = round_up(pipe->arena(Space::L0C).next, cube_of(block.chip->generation).mmad_result_alignment);
  }
}

void check_memory(const Job& job, const Setup& setup, const TCubeTiling& tiling) {
  const Generation& generation = this_block().chip->generation;
  const int64_t l0c = int64_t{generation.bytes[Space::L0C]} - job.l0c_begin;
  if (setup.c.space != Space::L0C && job.sums_bytes() > l0c) {
    fail(FindingKind::OutOfBounds, "choose a smaller baseM or baseN",
         "a base block of the result, %d x %d, takes %" PRId64 " bytes of L0C, and %" PRId64 " are free", job.base.m,
         job.base.n, job.sums_bytes(), l0c);
  }
  if (job.has_bias && !generation.unified() && job.base.n * kSumBytes > generation.bytes[Space::BT]) {
    fail(FindingKind::OutOfBounds, "choose a smaller baseN", "baseN is %d, but the bias table holds %u elements",
         job.base.n, generation.bytes[Space::BT] / kSumBytes);
  }
  const auto stated = [&job](const Operand& operand, int64_t lines, int64_t blocks) {
    return operand.values.at.space == Space::L1 ? 0 : operand.block_bytes(lines, job.base.k) * blocks;
  };
  const int64_t l1 = stated(job.a, job.base.m, tiling.depthA1) + stated(job.b, job.base.n, tiling.depthB1);
  if (l1 > generation.bytes[Space::L1]) {
    shim::warn(FindingKind::OutOfBounds, "lower depthA1 or depthB1, with their steps",
               "the tiling keeps %" PRId64 " bytes of base blocks in L1, which has %u", l1,
               generation.bytes[Space::L1]);
  }
}

}  // namespace

Job make_job(const Setup& setup, const Settings& settings) {
  const TCubeTiling& tiling = settings.tiling;
  const MatmulConfig& config = setup.constants.cfg;
  if (!settings.has_tiling) {
    fail(FindingKind::BadOperand, "pass a TCubeTiling to REGIST_MATMUL_OBJ or Init",
         "this Matmul object has no tiling");
  }
  if (config.intraBlockPartSum) shim::unsupported("Matmul's intraBlockPartSum");
  Job job;
  job.single = settings.single;
  job.base = {tiling.baseM, tiling.baseN, tiling.baseK};
  if (std::min({job.single.m, job.single.n, job.single.k, job.base.m, job.base.n, job.base.k}) <= 0) {
    fail(FindingKind::BadOperand,
         "check the tiling and what GetTiling returned, and let a core with no work return early",
         "Matmul's sizes must be above 0, but this core's part is %d x %d x %d and the base block %d x %d x %d",
         job.single.m, job.single.n, job.single.k, job.base.m, job.base.n, job.base.k);
  }
  const auto or_single = [](int32_t whole, int32_t single) { return whole > 0 ? whole : single; };
  const bool large_copies = config.doMultiDataLoad || config.doSpecialMDL;
  job.a = make_operand({"A", setup.a, settings.a, settings.beside_a, false, job.single.m,
                        or_single(settings.whole_m, job.single.m), or_single(settings.whole_ka, job.single.k),
                        job.base.m, tiling.depthA1, tiling.stepKa, tiling.dbL0A, setup.callbacks.a != nullptr},
                       job, large_copies);
  job.b = make_operand({"B", setup.b, settings.b, settings.beside_b, true, job.single.n,
                        or_single(settings.whole_n, job.single.n), or_single(settings.whole_kb, job.single.k),
                        job.base.n, tiling.depthB1, tiling.stepKb, tiling.dbL0B, setup.callbacks.b != nullptr},
                       job, large_copies);
  job.has_bias = settings.bias.given;
  job.bias = settings.bias.at;
  job.bias_type = setup.bias.type;
  job.double_in_l0c = tiling.dbL0C == 2;
  job.columns_first = tiling.iterateOrder == 1;
  job.partial = config.isPartialOutput;
  job.policy = setup.policy;
  job.hf32 = settings.hf32;
  job.relu = config.enableRelu;
  job.scaling = settings.scaling;
  job.scale = settings.scale;
  job.scales = settings.scales;
  job.callbacks = setup.callbacks;
  job.callback_info = settings.callback_info;
  job.callback_data = settings.callback_data;
  find_free_memory(job);
  check_memory(job, setup, tiling);

  const bool needs_scale = is_float(job.a.type) ? bits_of(setup.c.type) == 8 : setup.c.type != DType::I32;
  if (needs_scale && job.scaling == Scaling::None) {
    fail(FindingKind::BadOperand, "call SetQuantScalar or SetQuantVector first",
         "a product of %s matrices needs a scale to become %s", spelling_of(job.a.type), spelling_of(setup.c.type));
  }
  return job;
}

Target make_target(const Setup& setup, const Settings& settings, const Ref& at, bool sequential, uint8_t atomic) {
  if (atomic >= kEnumSize<AtomicOp>) {
    fail(FindingKind::BadOperand, "", "enAtomic is %u, but must be 0 (none), 1 (add), 2 (max) or 3 (min)", atomic);
  }
  const CubeFormat format = setup.c.format;
  Target target{at, setup.c.type};
  target.aligned_rows = format == CubeFormat::ND_ALIGN;
  target.atomic = static_cast<AtomicOp>(atomic);
  if (format == CubeFormat::COLUMN_MAJOR) target.layout = ResultLayout::Dn;
  if (format == CubeFormat::NZ) {
    target.layout = setup.constants.cfg.isEnableChannelSplit ? ResultLayout::SplitNz : ResultLayout::Nz;
  }
  if (sequential) return target;

  const bool in_gm = at.space == Space::GM;
  const int32_t whole_n = settings.result_columns > 0 ? settings.result_columns : settings.whole_n;
  const int32_t rows = in_gm && settings.whole_m > 0 ? settings.whole_m : settings.single.m;
  const int32_t columns = in_gm && whole_n > 0 ? whole_n : settings.single.n;
  if (target.layout == ResultLayout::Nd) {
    target.pitch = round_up(columns, target.aligned_rows ? line_elements(target.type) : 1);
  } else {
    target.pitch = round_up(rows, target.layout == ResultLayout::Dn ? 1 : kFractalRows);
  }
  return target;
}

BatchPlace BatchAxes::place(LayoutMode layout, int64_t index, BatchPlace dense) const {
  if (layout == LayoutMode::NONE || layout == LayoutMode::NORMAL) return {index * dense.offset, dense.pitch};
  if (std::min({b, s, n, g, d}) <= 0) {
    fail(FindingKind::BadOperand, "call SetALayout, SetBLayout and SetCLayout before GetTiling",
         "the tiling does not say how the batch is laid out");
  }
  if (layout == LayoutMode::BNGS1S2) return {index * s * d, d};
  const int64_t heads = n * g;
  if (layout == LayoutMode::SBNGD) return {index * d, b * heads * d};
  return {(index / heads * s * heads + index % heads) * d, heads * d};
}

}  // namespace ascemu::mm
