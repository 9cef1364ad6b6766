#include "isa/library/matmul/engine.h"

#include <algorithm>

#include "isa/library/matmul/through_ub.h"
#include "isa/model/chip/copy_table.h"
#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/diagnose.h"

namespace ascemu::mm {
namespace {

const Generation& engine_generation() { return this_block().chip->generation; }

bool results_saturate() {
  return engine_generation().always_saturates || (shim::get_register(Register::Ctrl) & kCtrlKeepInfNan) == 0;
}

MatMul mmad_for(const Job& job, const Tile& tile, const Ref& sums) {
  MatMul mmad{sums};
  mmad.type = job.a.type;
  mmad.m = lines_in_l0(job.a, tile.rows.count);
  mmad.n = lines_in_l0(job.b, tile.columns.count);
  mmad.left_order = cube_of(engine_generation()).left_order;
  mmad.pad_k_to_16 = job.a.type == DType::F32 && !job.a.values.along_k;
  mmad.sparse = job.b.companion == Companion::SparseIndex;
  mmad.scaled = job.b.companion == Companion::Scales;
  mmad.mixed = job.a.type != job.b.type;
  mmad.hf32 = job.a.type == DType::F32 ? job.hf32 : Hf32Rounding::Off;
  mmad.saturate = results_saturate();
  return mmad;
}

// The kernel's own atomic mode applies unless the call names one.
AtomicMode atomic_mode_for(const Target& target) {
  if (target.atomic != AtomicOp::None) return {target.atomic, target.type};
  if (target.at.space != Space::GM) return {};
  return {static_cast<AtomicOp>(shim::get_register(Register::AtomicOp)),
          static_cast<DType>(shim::get_register(Register::AtomicType))};
}

[[noreturn]] void refuse_lost_sums() {
  shim::fail(FindingKind::BadOperand,
             "call Iterate first; if other Matmul objects run in between, choose base blocks that fit in L0C together",
             "this Matmul object has no sums in L0C to store or add to");
}

}  // namespace

Engine& Engine::current() {
  static const Engine fresh{};
  return *static_cast<Engine*>(ascemu_block_local(&fresh, sizeof(Engine), alignof(Engine)));
}

std::optional<int64_t> Engine::find_room(const Job& job) const {
  const Sums& own = sums_[job.client][job.object];
  std::optional<int64_t> best;
  int least = INT32_MAX;
  const auto consider = [&](int64_t begin) {
    const int64_t end = begin + job.sums_bytes();
    if (begin < job.l0c_begin || end > engine_generation().bytes[Space::L0C]) return;
    int harm = 0;
    for (uint32_t client = 0; client < 2; ++client) {
      for (const Sums& other : sums_[client]) {
        if (other.begin >= end || other.end <= begin) continue;
        if (other.wanted && client != job.client) return;
        harm += &other == &own ? static_cast<int>(job.double_in_l0c) : other.wanted ? 100 : 2;
      }
    }
    if (harm < least) least = harm, best = begin;
  };
  consider(job.l0c_begin);
  for (const auto& of_client : sums_) {
    for (const Sums& other : of_client) {
      if (other.end != 0) consider(other.end);
    }
  }
  return best;
}

template <class Visit>
void Engine::for_each_part(const Sums& sums, Visit&& visit) {
  const int64_t part_bytes = engine_generation().bytes[Space::L0C] / kL0cParts;
  for (int64_t part = sums.begin / part_bytes; part * part_bytes < sums.end; ++part) visit(l0c_read_[part]);
}

Ref Engine::claim_sums(const Job& job, bool accumulate) {
  Sums& own = sums_[job.client][job.object];
  if (accumulate && own.end == 0) refuse_lost_sums();
  if (!accumulate) {
    const std::optional<int64_t> begin = find_room(job);
    if (!begin) {
      shim::fail(FindingKind::OutOfBounds, "pass the kernel's own CO1 tensor to Iterate",
                 "L0C has no room for a base block of the result");
    }
    const Sums room{*begin, *begin + job.sums_bytes()};
    for (auto& of_client : sums_) {
      for (Sums& other : of_client) other = other.begin < room.end && other.end > room.begin ? Sums{} : other;
    }
    own = room;
    if (unstored_) shim::order_pipes(Pipe::M, Pipe::M);
  }
  own.wanted = unstored_ = true;
  for_each_part(own, [this](Backlink::Ticket read) { l0c_freed_.await(read); });
  return raw_ref(Space::L0C, own.begin);
}

void Engine::multiply(const Job& job, const Tile& tile, bool accumulate, const Ref* sums) {
  l1_.prepare(job);
  MatMul mmad = mmad_for(job, tile, sums != nullptr ? *sums : claim_sums(job, accumulate));
  if (sums == nullptr) sums_[job.client][job.object].rows = round_up(mmad.m, kFractalRows);
  const bool adds_bias = job.has_bias && tile.depth.first == 0;
  mmad.start = accumulate ? MmadStart::Result : adds_bias ? MmadStart::Bias : MmadStart::Zero;
  if (mmad.start == MmadStart::Bias && engine_generation().unified()) {
    spread_bias(job, tile.columns, mmad);
    mmad.start = MmadStart::Result;
  }
  const int32_t end = tile.depth.first + tile.depth.count;
  for (int32_t first = tile.depth.first; first < end; first += job.base.k) {
    step(job, tile, {first, std::min(job.base.k, end - first)}, mmad);
    mmad.start = MmadStart::Result;
    mmad.bias = {};
  }
}

void Engine::load_bias(const Job& job, const Ref& row, const MatMul& mmad) {
  l0_freed_.await(bias_read_);
  const uint32_t unit = kCopyTables[engine_generation().arch].length_unit[Space::BT];
  const uint32_t bytes = round_up(mmad.n * kSumBytes, unit);
  if (bytes_of(job.bias_type) == kSumBytes) return issue(BurstCopy{{mmad.bias, row, 1, bytes}});
  issue(WideningCopy{{mmad.bias, row, 1, bytes / 2}, job.bias_type});
}

void Engine::step(const Job& job, const Tile& tile, Span depth, MatMul& mmad) {
  const Panel left = l1_.panel(job, Side::Left, tile.rows, depth.first);
  const Panel right = l1_.panel(job, Side::Right, tile.columns, depth.first);
  const bool adds_bias = mmad.start == MmadStart::Bias;
  const Ref bias_row = adds_bias ? l1_.bias(job, tile.columns) : Ref{};
  l1_.hand_over();

  const bool alternates = job.a.double_in_l0 && job.b.double_in_l0;
  l0_half_ = alternates ? l0_half_ ^ 1 : 0;
  l0_freed_.await(alternates ? l0_read_[l0_half_] : std::max(l0_read_[0], l0_read_[1]));
  mmad.a = raw_ref(Space::L0A, l0_half_ * engine_generation().bytes[Space::L0A] / 2);
  mmad.b = raw_ref(Space::L0B, l0_half_ * engine_generation().bytes[Space::L0B] / 2);
  load_block(job.a, left, depth, mmad.a);
  load_block(job.b, right, depth, mmad.b);
  if (adds_bias) {
    mmad.bias = raw_ref(Space::BT, 0);
    load_bias(job, bias_row, mmad);
  }
  const auto ends = [&depth](const Panel& panel) {
    return depth.first + depth.count == panel.depth.first + panel.depth.count;
  };
  if (ends(left) || ends(right)) l1_.panel_read();

  shim::order_pipes(Pipe::MTE1, Pipe::M);
  mmad.k = mmad.scaled ? round_up(depth.count, kElementsPerScaleBlock) : depth.count;
  issue(mmad);
  if (!mmad.orders_next_accumulation()) shim::order_pipes(Pipe::M, Pipe::M);
  const Backlink::Ticket read = l0_freed_.mark();
  l0_read_[l0_half_] = read;
  if (!alternates) l0_read_[1] = read;
  if (adds_bias) bias_read_ = read;
}

void Engine::store(const Job& job, const Tile& tile, const Target& target) {
  Sums& own = sums_[job.client][job.object];
  if (own.end == 0) refuse_lost_sums();
  own.wanted = unstored_ = false;

  FixpipeCopy copy = target.placement(tile);
  copy.src = raw_ref(Space::L0C, own.begin);
  copy.src_type = job.sum_type();
  copy.src_stride = own.rows;
  copy.activation = job.relu ? Activation::Relu : Activation::None;
  copy.saturate = results_saturate();
  copy.atomic = atomic_mode_for(target);
  copy.scaling = job.scaling;
  copy.parameter = job.scale;
  if (engine_generation().unified()) return store_through_ub(job, tile.columns, copy);

  if (job.scaling == Scaling::PerColumn) {
    l1_.prepare(job);
    copy.parameters = l1_.scales(job, tile.columns);
  }
  const bool to_l1 = target.at.space == Space::L1;
  if (to_l1) shim::order_pipes(Pipe::MTE1, Pipe::FIX);
  shim::order_pipes(Pipe::M, Pipe::FIX);
  // An earlier result may have gone to the same place.
  shim::order_pipes(Pipe::FIX, Pipe::FIX);
  job.callbacks.c != nullptr ? job.callbacks.c(copy, job.callback_info, job.callback_data) : issue(copy);
  if (to_l1) shim::order_pipes(Pipe::FIX, Pipe::MTE1);
  const Backlink::Ticket read = l0c_freed_.mark();
  for_each_part(own, [read](Backlink::Ticket& part) { part = read; });
}

void Engine::end(uint8_t object, uint8_t client) {
  sums_[client][object].wanted = false;
  l1_.drain();
  l0_freed_.await_marked();
  l0c_freed_.await_marked();
}

}  // namespace ascemu::mm
