#include "isa/model/insn/copy/copy.h"

#include <algorithm>
#include <cinttypes>

#include "isa/model/chip/copy_table.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

constexpr int64_t kMaxBurstBytes = (1 << 21) - 1;

Dim burst_dim(const Bursts& bursts, uint64_t pitch) { return {bursts.count, static_cast<int64_t>(pitch)}; }

void check_burst_pitch(Rules& rules, const char* name, const Ref& first, uint64_t pitch, uint32_t bytes) {
  rules.range(name, static_cast<int64_t>(pitch), 0, int64_t{1} << 40);
  const uint32_t alignment = rules.generation().alignment[first.space];
  if (pitch % alignment != 0 && !(pitch == bytes && kCopyTables[rules.generation().arch].flexible_copies)) {
    Rules::fail(FindingKind::Misaligned,
                format_text("%s is %" PRIu64 " bytes, but each burst in %s must start at a multiple of %u", name, pitch,
                            name_of(first.space), alignment),
                "round the gap between the bursts");
  }
}

// The manual of PTO gives the width of the field, and its tests use it. Ascend C promises less.
void check_many_bursts(Rules& rules, const Bursts& bursts) {
  const EnumSet<Space> ends{bursts.dst.space, bursts.src.space};
  const bool wide =
      kCopyTables[rules.generation().arch].wide_burst_count && ends.contains(Space::GM) && ends.contains(Space::UB);
  rules.range("blockCount", bursts.count, 0, wide ? UINT16_MAX : kMaxBursts);
  rules.warn(FindingKind::BadOperand,
             format_text("blockCount is %u, which this chip takes, but Ascend C documents at most %u", bursts.count,
                         kMaxBursts),
             "split the copy, if the kernel is to run on other chips too");
}

void touch_burst_source(Footprint& footprint, const Bursts& bursts) {
  footprint.add(Use::Read, "src", bursts.src, bursts.bytes, {burst_dim(bursts, bursts.src_pitch)});
}

}  // namespace

void AtomicMode::check(Rules& rules, const Ref& dst, int64_t run_bytes) const {
  if (!on()) return;
  rules.type("the atomic type", type, kCopyTables[rules.generation().arch].atomic_types);
  rules.operand("the destination of an atomic store", dst, {Space::GM}, bytes_of(type));
  if (run_bytes % bytes_of(type) != 0) {
    Rules::fail(
        FindingKind::Misaligned,
        format_text("an atomic store of %" PRId64 " bytes is not a whole number of %s", run_bytes, spelling_of(type)),
        "set the atomic mode with the type of the data, or turn it off with DisableDmaAtomic");
  }
}

Pipe Bursts::pipe() const {
  if (src.space == Space::GM) return Pipe::MTE2;
  switch (dst.space) {
    case Space::GM: return Pipe::MTE3;
    case Space::FB: return Pipe::FIX;
    default: return src.space != Space::UB ? Pipe::MTE1 : dst.space == Space::UB ? Pipe::V : Pipe::MTE3;
  }
}

void Bursts::check(Rules& rules) const {
  if (!kCopyTables[rules.generation().arch].targets[src.space].contains(dst.space)) {
    const bool elsewhere = std::any_of(kCopyTables.begin(), kCopyTables.end(), [this](const CopyTable& it) {
      return it.targets[src.space].contains(dst.space);
    });
    Rules::fail(elsewhere ? FindingKind::Unsupported : FindingKind::BadOperand,
                format_text("there is no such copy from %s to %s on %s", name_of(src.space),
                            name_of(home_of(dst.space)), rules.generation().name),
                "check the position of each tensor");
  }
  if (empty()) return;
  rules.operand("dst", dst, {dst.space});
  rules.operand("src", src, {src.space});
  if (count > kMaxBursts) check_many_bursts(rules, *this);
  if (const auto length = static_cast<int32_t>(bytes); length < 0) {
    Rules::fail(FindingKind::OutOfBounds,
                format_text("the length of the copy is negative or has wrapped round (0x%x bytes)", bytes),
                "check how the tail is computed; a block whose share starts past the end has nothing to copy");
  }
  rules.range("the length of a burst in bytes", bytes, 0, kMaxBurstBytes);
  if (count == 1) return;
  check_burst_pitch(rules, "the pitch of dst", dst, dst_pitch, bytes);
  check_burst_pitch(rules, "the pitch of src", src, src_pitch, bytes);
}

const char* BurstCopy::mnemonic() const {
  switch (home_of(dst.space)) {
    case Space::GM: return src.space == Space::UB ? "copy_ubuf_to_gm" : "copy_cbuf_to_gm";
    case Space::UB:
      return src.space == Space::UB   ? "copy_ubuf_to_ubuf"
             : src.space == Space::L1 ? "copy_cbuf_to_ubuf"
                                      : "copy_gm_to_ubuf";
    case Space::L1: return src.space == Space::UB ? "copy_ubuf_to_cbuf" : "copy_gm_to_cbuf";
    case Space::L0A_MX: return "load_cbuf_to_ca_mx";
    case Space::L0B_MX: return "load_cbuf_to_cb_mx";
    case Space::BT: return "copy_cbuf_to_bt";
    case Space::FB: return "copy_cbuf_to_fbuf";
    default: return kName;
  }
}

void BurstCopy::check(Rules& rules) const {
  Bursts::check(rules);
  if (!empty()) atomic.check(rules, dst, bytes);
}

void BurstCopy::touch(Footprint& footprint) const {
  if (count == 0) return footprint.add(Use::Skipped, "dst", dst, bytes);
  touch_burst_source(footprint, *this);
  footprint.add(atomic.on() ? Use::Atomic : Use::Write, "dst", dst, bytes, {burst_dim(*this, dst_pitch)});
}

void BurstCopy::flow(Flow& flow) const {
  if (empty()) return;
  const int64_t width = atomic.on() ? bytes_of(atomic.type) : 1;
  for (uint32_t burst = 0; burst < count; ++burst) {
    flow.lanes(dst_of(burst), width, src_of(burst), width, bytes / width);
    if (atomic.on()) flow.lanes(dst_of(burst), width, dst_of(burst), width, bytes / width);
  }
}

void PaddedCopy::check(Rules& rules) const {
  Bursts::check(rules);
  if (empty()) return;
  const CopyTable& table = kCopyTables[rules.generation().arch];
  if (!table.padded_targets.contains(dst.space) || (compact && !table.flexible_copies)) {
    Rules::fail(FindingKind::Unsupported, format_text("%s has no %sDataCopyPad into %s", rules.generation().name,
                                                      compact ? "compact " : "", name_of(dst.space)));
  }
  if (count > 1 && !compact) check_burst_pitch(rules, "the pitch of dst", dst, dst_pitch, 0);
  rules.operand("src", src, {Space::GM});
  rules.range("the element size", element_bytes, 1, sizeof pad_value);
  rules.range("leftPadding in bytes", left_bytes, 0, kBlockBytes);
  rules.range("rightPadding in bytes", right_bytes, 0, kBlockBytes);
}

void PaddedCopy::touch(Footprint& footprint) const {
  if (empty()) return footprint.add(Use::Skipped, "dst", dst, bytes);
  if (compact) {
    side_by_side().touch(footprint);
    const Ref tail = dst + compact_bytes();
    return pad_known ? footprint.add(Use::Write, "dst", tail, compact_tail_bytes())
                     : footprint.add_poison("dst", tail, compact_tail_bytes());
  }
  touch_burst_source(footprint, *this);
  const Dim rows = burst_dim(*this, dst_pitch);
  if (pad_known || !padded()) return footprint.add(Use::Write, "dst", dst, row_bytes(), {rows});
  footprint.add_poison("dst", dst, left_bytes, {rows});
  footprint.add(Use::Write, "dst", dst + left_bytes, bytes, {rows});
  footprint.add_poison("dst", dst + left_bytes + bytes, tail_bytes(), {rows});
}

void PaddedCopy::flow(Flow& flow) const {
  if (empty()) return;
  if (compact) return side_by_side().flow(flow);
  for (uint32_t burst = 0; burst < count; ++burst) {
    flow.copy(dst_of(burst) + left_bytes, src_of(burst), bytes);
    if (!padded() && tail_bytes() != 0) {
      flow.mix(dst_of(burst) + bytes, tail_bytes(), src_of(burst), std::min<int64_t>(element_bytes, bytes));
    }
  }
}

void WideningCopy::check(Rules& rules) const {
  Bursts::check(rules);
  if (empty()) return;
  rules.operand("dst", dst, {Space::BT});
  rules.type("a narrow bias", type, kCopyTables[rules.generation().arch].narrow_biases);
  rules.range("the odd bytes of a burst", bytes % 2, 0, 0);
}

void WideningCopy::touch(Footprint& footprint) const {
  touch_burst_source(footprint, *this);
  footprint.add(Use::Write, "dst", dst, int64_t{bytes} * 2, {burst_dim(*this, dst_pitch)});
}

void WideningCopy::flow(Flow& flow) const {
  if (empty()) return;
  for (uint32_t burst = 0; burst < count; ++burst) flow.lanes(dst_of(burst), 4, src_of(burst), 2, bytes / 2);
}

}  // namespace ascemu
