#include "isa/library/matmul/object.h"

#include <algorithm>
#include <utility>

#include "isa/library/matmul/engine.h"
#include "isa/model/insn/diagnose.h"

namespace ascemu::mm {

using shim::fail;

namespace {

// The block's object that has finished an IterateAll, and has had no End since.
const void*& unended_object() {
  static const void* const kNone = nullptr;
  return *static_cast<const void**>(ascemu_block_local(static_cast<const void*>(&kNone), sizeof kNone, alignof(void*)));
}

}  // namespace

void Registration::add(Object& object) {
  const BlockState& block = this_block();
  if (block.cube_ratio == 0 && !on_cube_) {
    fail(FindingKind::BadOperand, "mark the kernel __mix__(1, 2)",
         "a Matmul object needs an AIC, and this kernel has none");
  }
  // With no vector cores, the kernel goes on as if it were cube-only.
  if (block.vector_ratio == 0) return;
  if (count_ == kMaxObjects) fail(FindingKind::BadOperand, "", "a kernel can have %u Matmul objects", kMaxObjects);
  dual_master_ = object.setup().constants.cfg.enableMixDualMaster;
  callbacks_[count_] = object.setup().callbacks;
  object.join(count_++, on_cube_ ? nullptr : &link_);
}

bool Registration::run() {
  if (count_ == 0 || dual_master_) return false;
  on_cube_ ? serve(callbacks_) : link_.open(workspace_, count_);
  return on_cube_;
}

void Object::join(uint8_t number, Link* link) {
  number_ = number;
  numbered_ = true;
  link_ = link;
  if (setup_->constants.cfg.enableMixDualMaster) {
    role_ = link != nullptr ? Role::Follower : Role::Leader;
  } else {
    role_ = link != nullptr ? Role::Client : Role::Worker;
  }
}

void Object::set_tiling(const TCubeTiling* given) {
  Settings& settings = change_inputs();
  TCubeTiling& tiling = settings.tiling;
  const MatmulApiStaticTiling& constants = setup_->constants;
  tiling = given != nullptr ? *given : TCubeTiling{};
#define ASCEMU_FIELD(name) tiling.name = constants.name != -1 ? constants.name : tiling.name;
  ASCEMU_CUBE_TILING_FIELDS(ASCEMU_FIELD)
#undef ASCEMU_FIELD
  settings.has_tiling = given != nullptr || constants.baseM != -1;
  settings.single = {tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK};
  settings.whole_m = tiling.M, settings.whole_n = tiling.N;
  settings.whole_ka = tiling.Ka, settings.whole_kb = tiling.Kb;
  settings.result_columns = 0;
}

Settings& Object::change_inputs() {
  cursor_ = 0;
  return change_settings();
}

void Object::set_operand(Input Settings::* which, const Ref& at, bool transposed) {
  const MatrixKind& kind = which == &Settings::a ? setup_->a : setup_->b;
  const bool is_matrix = which == &Settings::a || which == &Settings::b;
  // A 16-bit matrix takes the same room either way, and the vendor's examples rely on that.
  if (is_matrix && transposed && !kind.may_transpose && bits_of(kind.type) != 16 && computes()) {
    shim::warn(FindingKind::BadOperand, "pass true as the fourth argument of its MatmulType",
               "this matrix is transposed, but its MatmulType says that it never is; the card's result may be wrong");
  }
  // A buffer in L1 may have been defined on the other core.
  change_inputs().*which = {true, at.space == Space::L1 ? raw_ref(Space::L1, at.offset) : at, transposed};
}

void Object::set_bias(const Ref& at) {
  if (settings_.has_tiling && settings_.tiling.isBias == 0 && computes()) {
    shim::warn(FindingKind::BadOperand, "call EnableBias(true) before GetTiling",
               "SetBias needs a tiling with isBias set, or the card may leave the bias out");
  }
  change_settings().bias = {true, at.space == Space::L1 ? raw_ref(Space::L1, at.offset) : at};
}

void Object::set_single(int32_t m, int32_t n, int32_t k) {
  Extents& single = change_inputs().single;
  single = {m == -1 ? single.m : m, n == -1 ? single.n : n, k == -1 ? single.k : k};
}

void Object::require_plain_role(const char* call) const {
  if (role_ != Role::Leader && role_ != Role::Follower) return;
  fail(FindingKind::BadOperand, "use IterateAll", "%s cannot be used with enableMixDualMaster", call);
}

void Object::check_others_ended() const {
  const void* other = std::exchange(unended_object(), nullptr);
  if (other == nullptr || other == this) return;
  shim::warn(FindingKind::BadOperand, "call End() on the other object first",
             "the kernel turns to this Matmul object from another that has had no End, so their buffers may clash");
}

uint8_t Object::number() {
  if (!numbered_) {
    number_ = Engine::current().new_object();
    revision_ = Engine::current().first_revision();
  }
  numbered_ = true;
  return number_;
}

const Job& Object::job() {
  if (job_is_current_) return job_;
  job_ = make_job(*setup_, settings_);
  job_.object = number();
  job_.revision = ++revision_;
  stage_inputs(job_, 1, 1, 1);
  job_is_current_ = true;
  return job_;
}

void Object::submit(const Request& request) { role_ == Role::Client ? link_->send(request) : carry_out(request); }

uint8_t Object::answer_for(Return returns) {
  if (role_ == Role::Worker || returns == Return::Early) return kNoAnswer;
  if (returns == Return::Finished) return kAnswerAtOnce;
  ++wholes_due_;
  return whole_answers(number_);
}

Tile Object::own_part(const Job& job, Tile tile) const {
  if (role_ != Role::Client || !job.halves_tiles()) return tile;
  Span& span = job.policy == Policy::SplitRows ? tile.rows : tile.columns;
  const int32_t first_half = ceil_div(span.count, 2);
  span = this_block().sub_block == 0 ? Span{span.first, first_half}
                                     : Span{span.first + first_half, span.count - first_half};
  return tile;
}

bool Object::next_tile(const Job& job, int64_t& cursor, Tile& tile) const {
  while (cursor < job.tiles()) {
    const Tile next = job.tile(cursor++);
    if (job.skips(next)) continue;
    tile = own_part(job, next);
    return true;
  }
  return false;
}

bool Object::iterate(bool sync, bool accumulate, const Ref* sums) {
  require_plain_role("Iterate");
  if (role_ == Role::Idle) return false;
  check_others_ended();
  const bool first = cursor_ == 0;
  const Job& current = job();
  Tile tile;
  if (!next_tile(current, cursor_, tile)) return false;
  if (!sync && role_ == Role::Client && !accumulate) {
    if (first) start_ahead();
    return true;
  }
  ahead_.active = false, ahead_.cursor = 0;
  tile_ = tile;
  if (std::exchange(holds_sums_, sums == nullptr) && accumulate && sums == nullptr &&
      setup_->constants.cfg.enUnitFlag && !this_block().chip->generation.unified()) {
    shim::warn(FindingKind::FlagMisuse, "set enUnitFlag to false in the MatmulConfig; CFG_NORM has it on",
               "with unit flags on, a card does not support several Iterate calls for one GetTensorC");
  }
  if (sums != nullptr) {
    if (role_ != Role::Worker) shim::unsupported("Iterate into the kernel's own L0C from a vector core");
    Engine::current().multiply(current, tile, accumulate, sums);
  } else if (tile.rows.count > 0 && tile.columns.count > 0) {
    submit({Request::Kind::Multiply, current, tile, accumulate, {}, answer_for(Return::Finished)});
  }
  return true;
}

void Object::await_piece() {
  if (pieces_due_ == 0) return;
  --pieces_due_;
  await_answer(piece_answers(number_));
}

void Object::await_pieces() {
  while (pieces_due_ > 0) await_piece();
}

// With no workspace, each tile is computed when it is asked for.
void Object::start_ahead() {
  await_pieces();
  ahead_ = {true,
            job_,
            0,
            workspace_.given && !job_.halves_tiles(),
            workspace_.at,
            bytes_in(int64_t{job_.base.m} * job_.base.n, setup_->c.type)};
  if (!ahead_.stored) return;
  Tile tile;
  for (int64_t cursor = 0; next_tile(job_, cursor, tile);) ++pieces_due_;
  // The last round's tiles may still be on their way from the workspace.
  shim::order_pipes(Pipe::MTE2, Pipe::MTE3);
  submit({Request::Kind::Whole,
          job_,
          {},
          false,
          make_target(*setup_, settings_, workspace_.at, true, 0),
          piece_answers(number_),
          /*answer_each_tile=*/true});
}

void Object::take_ahead() {
  if (!ahead_.active || !next_tile(ahead_.job, ahead_.cursor, tile_)) {
    fail(FindingKind::Deadlock, "call GetTensorC once for each base block of this core's part, after Iterate<false>",
         "GetTensorC waits for a tile that no Iterate will give");
  }
  await_piece();
  ahead_.next = ahead_.next + ahead_.stride;
}

void Object::get_tile(const Ref& to, bool sync, uint8_t atomic, bool sequential) {
  require_plain_role("GetTensorC");
  if (role_ == Role::Idle) return;
  holds_sums_ = false;
  const Ref stored = ahead_.next;
  const bool ahead = ahead_.active;
  if (ahead) take_ahead();
  if (tile_.rows.count == 0 || tile_.columns.count == 0) {
    if (cursor_ != 0 || ahead) return;
    fail(FindingKind::BadOperand, "call Iterate first", "GetTensorC has no result to get");
  }
  const Job& current = ahead ? ahead_.job : job_;
  const bool alone = sequential || (to.space != Space::GM && (ahead || current.halves_tiles()));
  const Target target = make_target(*setup_, settings_, to, alone, atomic);
  if (ahead && ahead_.stored && to.space == Space::UB) return fetch(stored, target, tile_, sync);

  const Target routed = route(target, sync);
  if (ahead) submit({Request::Kind::Multiply, current, tile_});
  submit({Request::Kind::Store, current, tile_, false, routed, answer_for(Return::Finished)});
  if (routed.at.space == Space::GM && to.space == Space::UB) fetch(routed.at, target, tile_, sync);
}

void Object::get_tile_twice(const Ref& gm, const Ref& local, bool sync, uint8_t atomic, bool sequential) {
  const Ahead before = ahead_;
  get_tile(local, sync, 0, true);
  // The same tile again, whose answer has been taken.
  const int64_t due = pieces_due_;
  ahead_ = before, pieces_due_ = 0;
  get_tile(gm, sync, atomic, sequential);
  pieces_due_ = due;
}

void* Object::get_tile_in_workspace() {
  require_plain_role("GetTensorC");
  if (role_ == Role::Idle) return nullptr;
  if (!ahead_.active || !ahead_.stored) {
    fail(FindingKind::BadOperand, "call SetWorkspace and then Iterate<false>, on a vector core",
         "this form of GetTensorC returns a tile in the workspace, and there is none");
  }
  const Ref stored = ahead_.next;
  take_ahead();
  return reinterpret_cast<void*>(ascemu_gm_base + stored.offset);
}

void Object::iterate_all(const Ref& to, uint8_t atomic, bool sequential, Return returns, bool pretend) {
  if (role_ == Role::Idle) return;
  if (to.space == Space::UB && (role_ == Role::Leader || role_ == Role::Follower)) {
    shim::unsupported("results in UB with enableMixDualMaster");
  }
  if (role_ == Role::Follower) {
    signal_cube();
    if (answer_for(returns) == kAnswerAtOnce) await_answer(kAnswerAtOnce);
    return;
  }
  if (role_ == Role::Leader) await_vectors();
  check_others_ended();
  if (returns == Return::Finished && !pretend) unended_object() = this;

  const Target target = make_target(*setup_, settings_, to, sequential, atomic);
  Request request;
  if (!pretend) {
    request = {Request::Kind::Whole, job()};
    request.target = route(target, true);
  }
  const bool staged = !pretend && request.target.at.space == Space::GM && to.space == Space::UB;
  request.joint = setup_->a.shared && setup_->b.shared && to.space == Space::GM;
  // The data cannot be fetched before it is there.
  request.answer = answer_for(staged ? Return::Finished : returns);
  submit(request);
  if (role_ == Role::Leader) answer_vectors(request.answer);
  if (staged) fetch(request.target.at, target, {{0, job_.single.m}, {0, job_.single.n}}, true);
  if (staged && returns == Return::EarlyUntilWait)
    submit({Request::Kind::Nothing, {}, {}, false, {}, answer_for(returns)});
  change_inputs();
}

void Object::await_whole() {
  if (role_ != Role::Client && role_ != Role::Follower) return;
  if (wholes_due_ == 0) {
    fail(FindingKind::Deadlock,
         "make the asynchronous call with waitIterateAll or waitIterateBatch true, once for each wait",
         "this waits for an answer that no Matmul call has asked for");
  }
  --wholes_due_;
  await_answer(whole_answers(number_));
}

void Object::end() {
  change_inputs();
  holds_sums_ = false;
  if (!computes() || !numbered_) return;
  if (unended_object() == this) unended_object() = nullptr;
  Request request{Request::Kind::End};
  request.job.object = number_;
  submit(request);
}

}  // namespace ascemu::mm
