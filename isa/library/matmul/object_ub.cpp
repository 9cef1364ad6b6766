// How a Matmul object's operands leave UB, and how its results get there.

#include <algorithm>

#include "isa/kernel/state.h"
#include "isa/library/matmul/object.h"
#include "isa/model/insn/diagnose.h"

namespace ascemu::mm {
namespace {

// The bytes of some adjacent matrices, with offsets from their start.
Bursts bursts_of(const Storage& storage, DType type, int64_t lines, int64_t depth, int64_t matrices) {
  const int64_t rows = storage.along_k ? lines : depth;
  const int64_t row_bytes = bytes_in(storage.along_k ? depth : lines, type);
  const auto pitch = static_cast<uint64_t>(storage.nz ? storage.pitch * kBlockBytes : bytes_in(storage.pitch, type));
  const auto count = static_cast<uint32_t>(matrices * (storage.nz ? ceil_div(row_bytes, kBlockBytes) : rows));
  const auto bytes = static_cast<uint32_t>(storage.nz ? rows * kBlockBytes : row_bytes);
  if (bytes == pitch) return {{}, {}, 1, count * bytes};
  return {{}, {}, count, bytes, pitch, pitch};
}

}  // namespace

void Object::stage_inputs(Job& job, int64_t a_matrices, int64_t b_matrices, int64_t biases) {
  const bool unified = this_block().chip->generation.unified();
  const auto stage = [&](Ref& at, Bursts store) {
    if (at.space != Space::UB || unified) return;
    if (role_ != Role::Client) {
      shim::fail(FindingKind::BadOperand, "drive the object from the vector cores, without ASCENDC_CUBE_ONLY",
                 "a Matmul object on the cube core cannot read UB");
    }
    store.src = at;
    store.dst = at = link_->staging(at);
    shim::order_pipes(Pipe::V, Pipe::MTE3);
    issue(BurstCopy{store});
  };
  const auto stage_operand = [&](Operand& operand, int32_t lines, int64_t matrices) {
    stage(operand.values.at, bursts_of(operand.values, operand.type, lines, job.single.k, matrices));
    const auto scale_bytes = static_cast<uint32_t>(ceil_div(lines, kFractalRows) * operand.beside.pitch * kBlockBytes);
    if (operand.companion == Companion::Scales) stage(operand.beside.at, {{}, {}, 1, scale_bytes});
  };
  stage_operand(job.a, job.single.m, a_matrices);
  stage_operand(job.b, job.single.n, b_matrices);
  if (job.has_bias) stage(job.bias, {{}, {}, 1, static_cast<uint32_t>(bytes_in(biases * job.single.n, job.bias_type))});
}

// Where the cube core is to put a result that the kernel wants at `target`.
Target Object::route(const Target& target, bool sync) {
  const Generation& generation = this_block().chip->generation;
  Target routed = target;
  if (target.at.space == Space::L1) routed.at = raw_ref(Space::L1, target.at.offset);
  if (target.at.space != Space::UB || generation.unified()) return routed;
  if (target.atomic != AtomicOp::None) shim::unsupported("an atomic Matmul result in UB");
  if (role_ != Role::Client && !generation.linked_cores) {
    shim::fail(FindingKind::BadOperand, "drive the object from the vector cores, without ASCENDC_CUBE_ONLY",
               "the cube core of %s cannot write UB", generation.name);
  }
  if (generation.linked_cores)
    routed.at = raw_ref(ub_of_aiv(role_ == Role::Client ? this_block().sub_block : 0), target.at.offset);
  if (role_ != Role::Client) return routed;

  // The request goes behind MTE3, and must not overtake earlier use of the buffer, or of its copy.
  shim::order_pipes(Pipe::MTE2, Pipe::MTE3);
  if (sync || generation.linked_cores) shim::order_pipes(Pipe::V, Pipe::MTE3);
  if (!generation.linked_cores) routed.at = link_->staging(target.at);
  return routed;
}

// `staged` is laid out as `target` is.
void Object::fetch(const Ref& staged, const Target& target, const Tile& tile, bool sync) const {
  const Tile corner{{tile.rows.first, 1}, {tile.columns.first, 1}};
  const bool rows = target.layout == ResultLayout::Nd;
  const FixpipeCopy shape = target.placement(target.pitch == 0 ? tile : corner);
  const int64_t offset = shape.dst.offset - target.at.offset;
  const int64_t pitch = rows ? bytes_in(shape.dst_stride, target.type) : int64_t{shape.dst_stride} * kBlockBytes;
  const int64_t count = rows ? tile.rows.count : ceil_div(tile.columns.count, shape.group_columns());
  const int64_t elements = rows ? tile.columns.count : int64_t{tile.rows.count} * shape.group_columns();
  const int64_t bytes = round_up(bytes_in(elements, target.type), kBlockBytes);

  if (bytes == pitch || pitch % kBlockBytes != 0) {
    const int64_t begin = offset / kBlockBytes * kBlockBytes;
    const int64_t end = offset + (count - 1) * pitch + bytes_in(elements, target.type);
    return fetch_bytes(staged + begin, target.at + begin, end - begin, sync);
  }
  fetch_bursts({target.at + offset, staged + offset, static_cast<uint32_t>(count), static_cast<uint32_t>(bytes),
                static_cast<uint64_t>(pitch), static_cast<uint64_t>(pitch)},
               sync);
}

void Object::fetch_bytes(const Ref& staged, const Ref& to, int64_t bytes, bool sync) const {
  fetch_bursts({to, staged, 1, static_cast<uint32_t>(round_up(bytes, kBlockBytes))}, sync);
}

void Object::fetch_bursts(const Bursts& load, bool sync) const {
  if (sync) shim::order_pipes(Pipe::V, Pipe::MTE2);
  issue(BurstCopy{load});
  if (sync) await_fetch();
}

void Object::await_fetch() const {
  if (role_ != Role::Client) return;
  shim::order_pipes(Pipe::MTE2, Pipe::V);
  shim::order_pipes(Pipe::MTE2, Pipe::MTE3);
}

}  // namespace ascemu::mm
