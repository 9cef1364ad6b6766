// The calls of a Matmul object that multiply many pairs of matrices.

#include <algorithm>

#include "isa/kernel/state.h"
#include "isa/library/matmul/object.h"
#include "isa/model/insn/diagnose.h"

namespace ascemu::mm {
namespace {

bool has_batch_axes(LayoutMode layout) { return layout != LayoutMode::NONE && layout != LayoutMode::NORMAL; }

void select_matrix(Operand& operand, LayoutMode layout, const BatchAxes& axes, int64_t index, int64_t lines,
                   int64_t depth, uint32_t stride, bool was_in_gm) {
  Storage& values = operand.values;
  const int64_t rows = round_up(values.along_k ? lines : depth, values.nz ? kFractalRows : 1);
  const int64_t columns =
      round_up(values.along_k ? depth : lines, values.nz || !was_in_gm ? line_elements(operand.type) : 1);
  const BatchPlace dense{stride != 0 ? stride : rows * columns, values.nz ? rows : columns};
  const BatchPlace place = axes.place(values.nz || !was_in_gm ? LayoutMode::NORMAL : layout, index, dense);
  values.at = values.at + bytes_in(place.offset, operand.type);
  values.pitch = place.pitch;
  if (operand.companion != Companion::Scales) return;
  Storage& scales = operand.beside;
  const int64_t pairs = ceil_div(depth, kElementsPerScaleBlock);
  scales.at = scales.at + bytes_in(index * pairs * round_up(lines, scales.nz ? kFractalRows : 1), DType::U16);
  scales.pitch = scales.nz || scales.along_k ? pairs : lines;
}

}  // namespace

// A result with no G axis is the sum over that axis of the operands.
int64_t Object::summed_per_result(const BatchCall& call) const {
  const TCubeTiling& tiling = settings_.tiling;
  if (!has_batch_axes(setup_->a.layout) || tiling.CLayoutInfoG != 1) return 1;
  return std::clamp<int64_t>(std::max(tiling.ALayoutInfoG, tiling.BLayoutInfoG), 1, std::max(call.a, call.b));
}

BatchPlace Object::result_place(const Job& job, const Target& target, const BatchCall& call, int64_t index) const {
  const TCubeTiling& tiling = settings_.tiling;
  const BatchAxes axes{tiling.CLayoutInfoB, tiling.CLayoutInfoS1, tiling.CLayoutInfoN, tiling.CLayoutInfoG,
                       tiling.CLayoutInfoS2};
  const bool rows = target.layout == ResultLayout::Nd;
  const int64_t m = round_up(job.single.m, rows ? 1 : kFractalRows);
  const int64_t n = round_up(job.single.n, !rows                 ? kStripColumns
                                           : target.aligned_rows ? line_elements(target.type)
                                                                 : 1);
  const bool dense = call.sequential || !rows || (target.aligned_rows && setup_->c.layout == LayoutMode::BNGS1S2);
  return axes.place(dense ? LayoutMode::NORMAL : setup_->c.layout, index, {m * n, rows ? n : m});
}

void Object::compute_round(const Job& job, const Target& target, const BatchCall& call, int64_t round, uint8_t answer) {
  const TCubeTiling& t = settings_.tiling;
  const BatchAxes a_axes{t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD};
  const BatchAxes b_axes{t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD};
  const int64_t products = std::max(call.a, call.b);
  const int64_t terms = summed_per_result(call);
  const auto job_of = [&](int64_t product) {
    Job one = job;
    select_matrix(one.a, setup_->a.layout, a_axes, product / (products / call.a), job.single.m, job.single.k,
                  call.a_stride, settings_.a.at.space == Space::GM);
    select_matrix(one.b, setup_->b.layout, b_axes, product / (products / call.b), job.single.n, job.single.k,
                  call.b_stride, settings_.b.at.space == Space::GM);
    if (setup_->constants.cfg.isBiasBatch)
      one.bias = job.bias + bytes_in(product / terms * job.single.n, job.bias_type);
    one.revision = ++revision_;
    return one;
  };

  const int64_t end = (round + 1) * products;
  for (int64_t first = round * products; first < end; first += terms) {
    const BatchPlace place = result_place(job, target, call, first / terms);
    Target result = target;
    result.at = target.at + bytes_in(place.offset, target.type);
    result.pitch = place.pitch;
    const uint8_t own_answer = first + terms >= end ? answer : kNoAnswer;
    if (terms == 1) {
      submit({Request::Kind::Whole, job_of(first), {}, call.accumulate, result, own_answer});
      continue;
    }
    for (int64_t number = 0; number < job.tiles(); ++number) {
      const Tile tile = job.tile(number);
      for (int64_t product = first; product < std::min(end, first + terms); ++product) {
        submit({Request::Kind::Multiply, job_of(product), tile, product != first});
      }
      submit({Request::Kind::Store, job, tile, false, result, number + 1 == job.tiles() ? own_answer : kNoAnswer});
    }
  }
}

Job Object::batch_job(const BatchCall& call) {
  require_plain_role("IterateBatch");
  if (std::min(call.a, call.b) == 0 || std::max(call.a, call.b) % std::min(call.a, call.b) != 0) {
    shim::fail(FindingKind::BadOperand, "on the cube core, call SetBatchNum first",
               "batchA is %u and batchB is %u, but one must be a multiple of the other, and neither 0", call.a, call.b);
  }
  Job job = make_job(*setup_, settings_);
  job.object = number();
  if (call.accumulate && (std::max(call.a, call.b) > 1 || job.tiles() > 1)) {
    shim::unsupported("enPartialSum in a batch of more than one base block");
  }
  const int64_t biases = setup_->constants.cfg.isBiasBatch ? std::max(call.a, call.b) / summed_per_result(call) : 1;
  stage_inputs(job, int64_t{call.rounds} * call.a, int64_t{call.rounds} * call.b, call.rounds * biases);
  change_inputs();
  return job;
}

void Object::iterate_batch(const Ref& to, const BatchCall& call, Return returns) {
  if (role_ == Role::Idle) return;
  const Job job = batch_job(call);
  const Target target = make_target(*setup_, settings_, to, false, call.atomic);
  const Target routed = route(target, true);
  compute_round(job, routed, call, 0, answer_for(to.space == Space::UB ? Return::Finished : returns));
  if (routed.at.space != Space::GM || to.space != Space::UB) return;

  const int64_t results = std::max(call.a, call.b) / summed_per_result(call);
  const BatchPlace last = result_place(job, target, call, results - 1);
  const int64_t elements = target.layout == ResultLayout::Nd
                               ? last.offset + (job.single.m - 1) * last.pitch + job.single.n
                               : result_place(job, target, call, results).offset;
  fetch_bytes(routed.at, to, bytes_in(elements, target.type), true);
}

void Object::iterate_batches(const BatchCall& given, Return returns) {
  if (role_ == Role::Idle) return;
  if (!workspace_.given) {
    shim::fail(FindingKind::BadOperand, "call SetWorkspace first", "IterateNBatch has no workspace for its results");
  }
  BatchCall call = given;
  call.sequential = call.sequential || setup_->c.space != Space::GM;
  const Job job = batch_job(call);
  const Target target = make_target(*setup_, settings_, workspace_.at, false, 0);
  const bool in_pieces = returns == Return::Early && role_ == Role::Client;
  await_pieces();
  if (role_ == Role::Client) shim::order_pipes(Pipe::MTE2, Pipe::MTE3);
  for (int64_t round = 0; round < call.rounds; ++round) {
    const uint8_t last_answer = round + 1 == call.rounds ? answer_for(returns) : kNoAnswer;
    compute_round(job, target, call, round, in_pieces ? piece_answers(number_) : last_answer);
  }
  pieces_due_ = in_pieces ? call.rounds : 0;
  call.sequential = true;
  const int64_t round_elements =
      result_place(job, target, call, std::max(call.a, call.b) / summed_per_result(call)).offset;
  ahead_ = {false, {}, call.rounds, true, workspace_.at, bytes_in(round_elements, target.type)};
}

void* Object::get_batch(const Ref* to, bool sync) {
  if (role_ == Role::Idle) return nullptr;
  // Between IterateNBatch and the next Iterate, the cursor counts the rounds that are left.
  if (ahead_.active || ahead_.cursor-- <= 0) {
    shim::fail(FindingKind::Deadlock, "call it once for each round of IterateNBatch",
               "GetBatchTensorC waits for a result that no IterateNBatch will give");
  }
  await_piece();
  const Ref stored = ahead_.next;
  ahead_.next = stored + ahead_.stride;
  if (to != nullptr) fetch_bytes(stored, *to, ahead_.stride, sync);
  return reinterpret_cast<void*>(ascemu_gm_base + stored.offset);
}

}  // namespace ascemu::mm
