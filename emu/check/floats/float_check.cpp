#include "emu/check/floats/float_check.h"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "emu/check/floats/float_origins.h"
#include "emu/check/race_text.h"
#include "emu/machine/machine.h"
#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/cube/fixpipe.h"
#include "isa/model/insn/cube/mmad.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/reg/function.h"
#include "isa/model/insn/reorder/reduce.h"
#include "isa/model/insn/vector/compare.h"
#include "isa/model/insn/vector/lanewise.h"

namespace ascemu {
namespace check {
namespace {

// An instruction that computes with its elements. Any other only moves them.
struct Arithmetic {
  DType source;
  DType result;
  // Otherwise whatever is not finite in its result was chosen, or is its scalar.
  bool may_overflow = true;
  // It multiplies by one or adds zero.
  bool stands_for_copy = false;
};

std::optional<Arithmetic> arithmetic_of(const Insn& insn) {
  if (const auto* lanes = insn.as<LaneWise>()) {
    if (lanes->op == LaneOp::Copy) return std::nullopt;
    const uint64_t one = lanes->src_type == DType::F16 ? 0x3c00 : lanes->src_type == DType::BF16 ? 0x3f80 : 0x3f800000;
    return Arithmetic{
        lanes->src_type, lanes->dst_type, classify_float(lanes->src_type, &lanes->scalar) == FloatOrigin::Kind::None,
        !lanes->stored_scalar &&
            ((lanes->op == LaneOp::Muls && lanes->scalar == one) || (lanes->op == LaneOp::Adds && lanes->scalar == 0))};
  }
  if (const auto* reduce = insn.as<VReduce>())
    return Arithmetic{reduce->type, reduce->type, reduce->op == ReduceOp::Sum};
  if (const auto* fixpipe = insn.as<FixpipeCopy>()) return Arithmetic{fixpipe->src_type, fixpipe->dst_type};
  if (const auto* mmad = insn.as<MatMul>(); mmad != nullptr && is_float(mmad->type))
    return Arithmetic{mmad->type, mmad->half_sums ? DType::F16 : DType::F32};
  if (const auto* copy = insn.as<BurstCopy>(); copy != nullptr && copy->atomic.on())
    return Arithmetic{copy->atomic.type, copy->atomic.type};
  if (insn.as<LaneCompare>() != nullptr) return Arithmetic{DType::U8, DType::U8};
  return std::nullopt;
}

class FloatCheck final : public Observer, private Flow {
 public:
  bool serial() const override { return true; }

  void host(const HostEvent& event, const Machine& machine) override {
    const Span bytes{event.offset, event.offset + event.bytes};
    if (event.kind == HostEvent::Kind::Read) return report(event, machine);
    std::vector<std::pair<Span, FloatOrigin>> moved;
    const int64_t shift = event.offset - event.source;
    if (event.kind == HostEvent::Kind::Move) {
      gm_.for_each({event.source, event.source + event.bytes}, [&](Span part, const FloatOrigin& origin) {
        moved.emplace_back(Span{part.begin + shift, part.end + shift}, origin);
      });
    }
    gm_.erase(bytes);
    for (const auto& [part, origin] : moved) gm_.set(part, origin);
  }

  void launch_begin(const Machine& /*machine*/) override { local_.clear(); }

  void before(const Step& step, const Core& core) override {
    core_ = &core;
    if (step.insn.as<VectorFunction>() != nullptr) return follow_floats_in_function(step, core, origins_of(Space::UB));
    if (const std::optional<Arithmetic> arithmetic = arithmetic_of(step.insn)) note_sources(step, *arithmetic);
    const auto has_origin = [this](const Access& it) { return it.reads() && any_undefined(it.at, it.span); };
    if (step.insn.kind->flow != nullptr && std::ranges::any_of(step.touched, has_origin))
      step.insn.kind->flow(step.insn.data, *this);
  }

  void after(const Step& step, const Core& core) override {
    if (step.insn.as<VectorFunction>() != nullptr) return;
    core_ = &core;
    for (const Access& access : step.touched) {
      if (access.use != Use::Write) continue;
      FloatOrigins& origins = origins_of(access.at.space);
      access.for_each_run([&origins](int64_t begin, int64_t end) { origins.erase({begin, end}); });
    }
    std::ranges::stable_sort(flowed_, {}, [](const Flowed& it) { return it.origin.kind; });
    for (const Flowed& it : flowed_) origins_of(it.space).set(it.bytes, it.origin);
    flowed_.clear();
    if (const std::optional<Arithmetic> arithmetic = arithmetic_of(step.insn)) judge_results(step, *arithmetic);
  }

 private:
  using Kind = FloatOrigin::Kind;

  struct Flowed {
    Space space;
    Span bytes;
    FloatOrigin origin;
  };

  FloatOrigins& origins_of(Space space) const {
    if (space == Space::GM) return gm_;
    const Core* owner = is_peer(space) ? core_->machine().owner_of(space, *core_) : core_;
    return local_[owner][home_of(space)];
  }

  // Calls visit(bytes, element).
  template <class Visit>
  void for_each_element(const Access& access, DType type, Visit&& visit) const {
    const std::byte* memory = core_->memory().at(raw_ref(access.at.space, 0));
    const int64_t size = bytes_of(type);
    access.for_each_run([&](int64_t begin, int64_t end) {
      for (int64_t at = begin; at + size <= end; at += size) visit(Span{at, at + size}, memory + at);
    });
  }

  void note_sources(const Step& step, const Arithmetic& arithmetic) {
    for (const Access& access : step.touched) {
      const bool is_sum = access.use == Use::Atomic || std::string_view(access.operand) == "dst" ||
                          (step.pipe == Pipe::M && access.at.space != Space::L0A && access.at.space != Space::L0B);
      const DType type = is_sum ? arithmetic.result : arithmetic.source;
      if (!access.reads() || !is_float(type)) continue;
      FloatOrigins& origins = origins_of(access.at.space);
      for_each_element(access, type, [&](Span bytes, const std::byte* element) {
        if (classify_float(type, element) != Kind::None && origins.in(bytes).kind == Kind::None)
          origins.set(bytes, {Kind::Given});
        changes_bits_ = changes_bits_ || (arithmetic.stands_for_copy && is_unusual_nan(type, element));
      });
    }
  }

  void judge_results(const Step& step, const Arithmetic& arithmetic) {
    const DType type = arithmetic.result;
    const bool changes_bits = std::exchange(changes_bits_, false);
    for (const Access& access : step.touched) {
      if (!access.writes()) continue;
      FloatOrigins& origins = origins_of(access.at.space);
      const bool has_any = origins.in(hull_of(access)).kind != Kind::None;
      for_each_element(access, type, [&](Span bytes, const std::byte* element) {
        const Kind kind = classify_float(type, element);
        if (kind == Kind::None) return has_any ? origins.erase(bytes) : void();
        const Kind known = origins.in(bytes).kind;
        if (changes_bits && kind == Kind::Nan && known == Kind::Given && !is_unusual_nan(type, element)) {
          origins.set(bytes, {Kind::Bits, type, step.site});
        } else if (known == Kind::None) {
          origins.set(bytes, {arithmetic.may_overflow ? kind : Kind::Given, type, step.site});
        }
      });
    }
  }

  void lanes(const Ref& dst, int64_t dst_bytes, const Ref& src, int64_t src_bytes, int64_t count) override {
    origins_of(src.space).for_each({src.offset, src.offset + count * src_bytes}, [&](Span bytes, const auto& origin) {
      const int64_t first = (bytes.begin - src.offset) / src_bytes, end = ceil_div(bytes.end - src.offset, src_bytes);
      flowed_.push_back({dst.space, {dst.offset + first * dst_bytes, dst.offset + end * dst_bytes}, origin});
    });
  }
  bool any_undefined(const Ref& src, int64_t bytes) const override {
    return origins_of(src.space).in({src.offset, src.offset + bytes}).kind != Kind::None;
  }
  const MemoryView& memory() const override { return core_->memory(); }

  // The finding names no core, as it belongs to the host's read. A replay then keeps it.
  void report(const HostEvent& read, const Machine& machine) const {
    std::set<SiteId> told;
    gm_.for_each({read.offset, read.offset + read.bytes}, [&](Span bytes, const FloatOrigin& origin) {
      if (origin.kind == Kind::Given || !told.insert(origin.site).second) return;
      const bool bits = origin.kind == Kind::Bits;
      const std::string what =
          bits ? fmt::format("this is no copy: some elements are a NaN as {}, and lose their bits",
                             spelling_of(origin.type))
               : fmt::format("finite numbers give {} in {} here", origin.kind == Kind::Nan ? "a NaN" : "an infinity",
                             spelling_of(origin.type));
      Finding finding{.kind = FindingKind::BadOperand,
                      .severity = Severity::Warning,
                      .message = fmt::format("{}; that reaches {}", what, describe_bytes(Space::GM, bytes, machine)),
                      .fix = bits ? "move the data as integers, or with Copy or DataCopy"
                                  : "clamp or scale the operands, keep a divisor from zero, or compute in a wider type",
                      .parties = {{origin.site}},
                      .bytes = ByteRange{Space::GM, bytes.begin, bytes.end}};
      machine.findings().add(std::move(finding));
    });
  }

  const Core* core_ = nullptr;
  mutable FloatOrigins gm_;
  mutable std::map<const Core*, EnumArray<Space, FloatOrigins>> local_;
  std::vector<Flowed> flowed_;
  // The running instruction stands for a copy, and reads an unusual NaN.
  bool changes_bits_ = false;
};

}  // namespace
}  // namespace check

std::unique_ptr<Observer> make_float_check() { return std::make_unique<check::FloatCheck>(); }

}  // namespace ascemu
