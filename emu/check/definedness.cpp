#include "emu/check/definedness.h"

#include "isa/model/insn/scalar.h"

namespace ascemu::check {

void Definedness::begin_block(const Core& core) {
  core_ = &core;
  for (const Space space : kAll<Space>) {
    memories_[space].poison.reset(core.memory().size(space), space != Space::SPR);
    memories_[space].origins.clear();
  }
}

bool Definedness::may_have_poison(const Access& access) const {
  if (access.at.space == Space::GM) return gm_.may_have_any(hull_of(access));
  return memories_[access.at.space].poison.any(access.begin(), access.end());
}

bool Definedness::has_poison(const Access& access) const {
  if (access.at.space == Space::GM) return gm_.has_any(access);
  const ByteSet& poison = memories_[access.at.space].poison;
  if (!poison.any(access.begin(), access.end())) return false;
  bool any = false;
  access.for_each_run([&](int64_t begin, int64_t end) { any = any || poison.any(begin, end); });
  return any;
}

bool Definedness::any_undefined(const Ref& src, int64_t bytes) const {
  bool any = false;
  for_each_poison(src.space, {src.offset, src.offset + bytes}, [&any](Span, const PoisonOrigin&) { any = true; });
  return any;
}

void Definedness::for_each_undefined(const Access& access, const std::function<void(Span)>& visit) const {
  if (!may_have_poison(access)) return;
  access.for_each_run([&](int64_t begin, int64_t end) {
    for_each_poison(access.at.space, {begin, end}, [&visit](Span bytes, const PoisonOrigin&) { visit(bytes); });
  });
}

PoisonOrigin Definedness::origin_here(PoisonOrigin::Kind kind, Space space) const {
  return {step_->site, kind, space, step_->pipe, core_->id()};
}

void Definedness::add_taint(const Taint& taint) {
  Taint* last = taints_.empty() ? nullptr : &taints_.back();
  if (last != nullptr && last->space == taint.space && last->origin == taint.origin &&
      taint.bytes.begin >= last->bytes.begin && taint.bytes.begin <= last->bytes.end) {
    last->bytes.end = std::max(last->bytes.end, taint.bytes.end);
  } else {
    taints_.push_back(taint);
  }
}

void Definedness::lanes(const Ref& dst, int64_t dst_bytes, const Ref& src, int64_t src_bytes, int64_t count) {
  using Kind = PoisonOrigin::Kind;
  const Kind kind = src.space == Space::GM && dst.space == Space::GM ? Kind::Accumulated : Kind::Read;
  for_each_poison(src.space, {src.offset, src.offset + count * src_bytes}, [&](Span bytes, const PoisonOrigin& origin) {
    const int64_t first = (bytes.begin - src.offset) / src_bytes;
    const int64_t end = ceil_div(bytes.end - src.offset, src_bytes);
    const bool first_read = origin.kind == Kind::Untouched;
    add_taint({dst.space,
               {dst.offset + first * dst_bytes, dst.offset + end * dst_bytes},
               first_read ? origin_here(kind, src.space) : origin});
  });
}

void Definedness::follow_poison(const Step& step) {
  step_ = &step;
  const bool reads_poison =
      std::ranges::any_of(step.touched, [this](const Access& it) { return it.reads() && has_poison(it); });
  if (step.body != nullptr && step.body->visit([&](const auto& body) { return follow_body(body, reads_poison); }))
    return;
  if (reads_poison && step.insn.kind->flow != nullptr) step.insn.kind->flow(step.insn.data, *this);
  if (const auto* load = step.insn.as<ScalarLoad>(); reads_poison && load != nullptr && !load->bulk) {
    report_read(load->at.space, hull_of(*step.touched.begin()), step.site);
  }

  for (const Access& access : step.touched) {
    const Space space = access.at.space;
    if (access.poison) {
      const PoisonOrigin origin = origin_here(PoisonOrigin::Kind::Unspecified, space);
      access.for_each_run([&](int64_t begin, int64_t end) { add_taint({space, {begin, end}, origin}); });
    } else if (access.use == Use::Write) {
      define(access);
    } else if (access.use == Use::Skipped) {
      // The call does not say how far it meant to write, so whatever is poison in the rest of its buffer is put down to
      // it.
      const Span meant{access.begin(), std::max<int64_t>(access.end(), space != Space::GM ? access.at.buffer_end : 0)};
      const PoisonOrigin origin = origin_here(PoisonOrigin::Kind::Skipped, space);
      for_each_poison(space, meant, [&](Span bytes, const PoisonOrigin&) { add_taint({space, bytes, origin}); });
    }
  }
  for (const Taint& taint : taints_) apply(taint);
  taints_.clear();
}

void Definedness::define(const Access& access) {
  if (access.at.space == Space::GM) return gm_.define(access);
  if (is_peer(access.at.space)) {
    Access at_home = access;
    at_home.at.space = home_of(access.at.space);
    if (Definedness* owner = owners_[access.at.space]) owner->define(at_home);
    return;
  }
  ByteSet& poison = memories_[access.at.space].poison;
  if (may_have_poison(access)) access.for_each_run([&poison](int64_t begin, int64_t end) { poison.erase(begin, end); });
}

void Definedness::apply(const Taint& taint) {
  if (taint.space == Space::GM) return gm_.insert({taint.bytes, taint.origin, step_->site, core_->id(), step_->pipe});
  Definedness* owner = is_peer(taint.space) ? owners_[taint.space] : this;
  if (owner == nullptr) return;
  Memory& local = owner->memories_[home_of(taint.space)];
  const int64_t begin = std::max<int64_t>(taint.bytes.begin, 0);
  const int64_t end = std::min(taint.bytes.end, local.poison.capacity());
  if (begin >= end) return;
  local.poison.insert(begin, end);
  local.origins.resize(ceil_div(local.poison.capacity(), kBlockBytes));
  std::fill(local.origins.begin() + begin / kBlockBytes, local.origins.begin() + ceil_div(end, kBlockBytes),
            taint.origin);
}

void Definedness::report_read(Space space, Span bytes, SiteId site) {
  if (reads_ == nullptr) return;
  for_each_poison(space, bytes, [&](Span part, const PoisonOrigin& origin) {
    reads_->add({site, step_->pipe, step_->id.index}, space, part, origin);
  });
}

}  // namespace ascemu::check
