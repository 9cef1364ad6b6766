#include "emu/check/definedness.h"

#include <tuple>

#include "emu/check/race_text.h"
#include "emu/support/hash.h"
#include "isa/insn/scalar.h"

namespace ascemu::check {

void Definedness::begin_block(const Core& core) {
  core_ = &core;
  has_read_junk_ = false;
  for (const Space space : kAll<Space>) {
    memories_[space].junk.reset(core.memory().size(space), space != Space::SPR);
    memories_[space].origins.clear();
  }
}

uint64_t Definedness::digest() const {
  if (!has_read_junk_) return 0;
  uint64_t hash = 1;
  for (const Memory& local : memories_) {
    hash = ascemu::mix(hash, local.junk.digest());
    for (const JunkOrigin& origin : local.origins) hash = ascemu::mix(hash, origin.bits());
  }
  return hash;
}

bool Definedness::may_have_junk(const Access& access) const {
  if (access.at.space == Space::GM) return gm_.may_have_any(hull_of(access));
  return memories_[access.at.space].junk.any(access.begin(), access.end());
}

bool Definedness::has_junk(const Access& access) const {
  if (access.at.space == Space::GM) return gm_.has_any(access);
  const ByteSet& junk = memories_[access.at.space].junk;
  if (!junk.any(access.begin(), access.end())) return false;
  bool any = false;
  access.for_each_run([&](int64_t begin, int64_t end) { any = any || junk.any(begin, end); });
  return any;
}

bool Definedness::any_undefined(const Ref& src, int64_t bytes) const {
  bool any = false;
  for_each_junk(src.space, {src.offset, src.offset + bytes}, [&any](Span, const JunkOrigin&) { any = true; });
  return any;
}

void Definedness::for_each_undefined(const Access& access, const std::function<void(Span)>& visit) const {
  if (!may_have_junk(access)) return;
  access.for_each_run([&](int64_t begin, int64_t end) {
    for_each_junk(access.at.space, {begin, end}, [&visit](Span bytes, const JunkOrigin&) { visit(bytes); });
  });
}

JunkOrigin Definedness::origin_here(JunkOrigin::Kind kind, Space space) const {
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
  for_each_junk(src.space, {src.offset, src.offset + count * src_bytes}, [&](Span bytes, const JunkOrigin& origin) {
    const int64_t first = (bytes.begin - src.offset) / src_bytes;
    const int64_t end = ceil_div(bytes.end - src.offset, src_bytes);
    const bool first_read = origin.kind == JunkOrigin::Kind::Untouched;
    add_taint({dst.space,
               {dst.offset + first * dst_bytes, dst.offset + end * dst_bytes},
               first_read ? origin_here(JunkOrigin::Kind::Read, src.space) : origin});
  });
}

void Definedness::follow(const Step& step) {
  step_ = &step;
  const bool reads_junk =
      std::ranges::any_of(step.touched, [this](const Access& it) { return it.reads() && has_junk(it); });
  if (reads_junk) {
    has_read_junk_ = true;
    incidents_ += std::ranges::count(step.touched, Space::GM, [](const Access& it) { return it.at.space; });
  }
  if (step.function != nullptr && follow_function(*step.function, reads_junk)) return;
  if (reads_junk && step.insn.shape->flow != nullptr) step.insn.shape->flow(step.insn.data, *this);
  if (const auto* load = step.insn.as<ScalarLoad>(); reads_junk && load != nullptr && !load->bulk) {
    report_read(load->at.space, hull_of(*step.touched.begin()), step.site);
  }

  for (const Access& access : step.touched) {
    const Space space = access.at.space;
    if (access.junk) {
      const JunkOrigin origin = origin_here(JunkOrigin::Kind::Unspecified, space);
      access.for_each_run([&](int64_t begin, int64_t end) { add_taint({space, {begin, end}, origin}); });
    } else if (access.use == Use::Write) {
      define(access);
    } else if (access.use == Use::Skipped) {
      // The call does not say how far it meant to write, so whatever is junk in the rest of its buffer is put down to
      // it.
      const Span meant{access.begin(), std::max<int64_t>(access.end(), access.at.buffer_end)};
      const JunkOrigin origin = origin_here(JunkOrigin::Kind::Skipped, space);
      for_each_junk(space, meant, [&](Span bytes, const JunkOrigin&) { add_taint({space, bytes, origin}); });
    }
  }
  for (const Taint& taint : taints_) apply(taint);
  taints_.clear();
}

void Definedness::follow_into_gm(const Step& step) {
  for (const Access& access : step.touched) {
    if (access.at.space == Space::GM && access.use == Use::Write) gm_.define(access);
  }
}

void Definedness::define(const Access& access) {
  if (access.at.space == Space::GM) return gm_.define(access);
  if (is_peer(access.at.space)) {
    Access at_home = access;
    at_home.at.space = home_of(access.at.space);
    if (Definedness* owner = owners_[access.at.space]) owner->define(at_home);
    return;
  }
  ByteSet& junk = memories_[access.at.space].junk;
  if (may_have_junk(access)) access.for_each_run([&junk](int64_t begin, int64_t end) { junk.erase(begin, end); });
}

void Definedness::apply(const Taint& taint) {
  if (taint.space == Space::GM) return gm_.insert({taint.bytes, taint.origin, step_->site, core_->id(), step_->pipe});
  Definedness* owner = is_peer(taint.space) ? owners_[taint.space] : this;
  if (owner == nullptr) return;
  Memory& local = owner->memories_[home_of(taint.space)];
  const int64_t begin = std::max<int64_t>(taint.bytes.begin, 0);
  const int64_t end = std::min(taint.bytes.end, local.junk.capacity());
  if (begin >= end) return;
  local.junk.insert(begin, end);
  local.origins.resize(ceil_div(local.junk.capacity(), kBlockBytes));
  std::fill(local.origins.begin() + begin / kBlockBytes, local.origins.begin() + ceil_div(end, kBlockBytes),
            taint.origin);
}

void Definedness::report_read(Space space, Span bytes, SiteId site) {
  JunkOrigin origin;
  Span junk;
  for_each_junk(space, bytes, [&](Span part, const JunkOrigin& found) {
    if (junk.begin == junk.end) std::tie(junk, origin) = std::pair(part, found);
  });
  tally_.add(FindingKind::Uninitialized, site, origin.site, [&] {
    Finding finding{
        .severity = Severity::Warning,
        .message = (step_->pipe == Pipe::S ? "S reads uninitialised " : "a scalar load reads uninitialised ") +
                   describe_bytes(space, junk, core_->machine()),
        .parties = {Mention{site, step_->pipe, step_->id.index}.on(*core_)},
        .bytes = ByteRange{space, junk.begin, junk.end}};
    explain_origin(origin, finding);
    return finding;
  });
}

}  // namespace ascemu::check
