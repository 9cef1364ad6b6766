#include "emu/analysis/debug/data_hints.h"

#include <cmath>

#include "emu/execute/simt/phase_run.h"
#include "emu/machine/machine.h"
#include "isa/model/insn/copy/nd2nz.h"
#include "isa/model/insn/cube/fixpipe.h"
#include "isa/model/insn/cube/mmad.h"

namespace ascemu::debug {
namespace {

// The first thing that is learnt about an address stands.
void add_hint(Launch& launch, const Core& core, const Ref& at, const DataHint& hint) {
  int64_t offset = at.offset;
  if (at.space == Space::GM) {
    const GlobalMemory::Allocation* allocation = core.machine().gm().live_at(offset);
    if (allocation == nullptr) return;
    offset = allocation->offset;
  }
  const Memory memory = memory_of(at, core);
  DataHint& known = launch.hints[{memory.core.kind, memory.space, offset}];
  if (known.columns == 0 && hint.columns != 0) known = hint;
  if (!known.type) known.type = hint.type;
}

template <class Bits>
bool any_above(const std::byte* first, int64_t bytes, Bits infinity) {
  constexpr Bits kMagnitude = static_cast<Bits>(~Bits{0}) >> 1;
  Bits any = 0;
  for (int64_t i = 0; i < bytes / static_cast<int64_t>(sizeof(Bits)); ++i) {
    Bits bits;
    std::memcpy(&bits, first + i * sizeof(Bits), sizeof bits);
    any |= static_cast<Bits>(infinity - (bits & kMagnitude));
  }
  return any > kMagnitude;
}

bool any_nan(const std::byte* first, int64_t bytes, DType type) {
  if (type == DType::F32) return any_above<uint32_t>(first, bytes, 0x7f800000);
  if (bits_of(type) == 16) return any_above<uint16_t>(first, bytes, type == DType::F16 ? 0x7c00 : 0x7f80);
  for (int64_t i = 0; i < bytes * 8 / bits_of(type); ++i) {
    if (std::isnan(Value::read(first, type, i).number())) return true;
  }
  return false;
}

}  // namespace

std::optional<DType> type_in_threads(const Step& step, const Access& access) {
  if (step.insn.as<SimtPhase>() == nullptr || step.body == nullptr) return std::nullopt;
  const auto sites = static_cast<const PhaseRun*>(step.body)->log().sites;
  const auto site = std::ranges::find(sites, access.site, &SimtSite::site);
  return site != sites.end() ? std::optional(site->type) : std::nullopt;
}

void note_data_hints(const Step& step, const Core& core, std::optional<DType> type, Launch& launch) {
  const auto add = [&](const Ref& at, const DataHint& hint) { add_hint(launch, core, at, hint); };
  if (const auto* product = step.insn.as<MatMul>(); product != nullptr && !product->empty()) {
    const Layout left = product->gemv ? Layout::ND : product->left_order == FractalOrder::Zz ? Layout::Zz : Layout::Nz;
    const bool padded = product->pad_k_to_16 && product->type == DType::F32;
    add(product->a, {product->type, left, product->m, padded ? round_up(product->k, kFractalRows) : product->k});
    add(product->b, {product->type, Layout::Zn, product->right_depth() * 8 / bits_of(product->type), product->n});
    add(product->c, {type, Layout::Nz, product->m, product->n});
  } else if (const auto* copy = step.insn.as<Nd2NzCopy>(); copy != nullptr && type) {
    const auto elements = [&](int64_t bytes) { return bytes * 8 / bits_of(*type); };
    add(copy->src, {type, Layout::ND, 0, copy->rows > 1 ? elements(copy->src_row_pitch) : 0});
    if (copy->dst_row_stride == 1 && copy->dst_column_stride % kFractalRows == 0) {
      add(copy->dst, {type, Layout::Nz, copy->dst_column_stride, elements(copy->row_bytes)});
    }
  } else if (const auto* out = step.insn.as<FixpipeCopy>(); out != nullptr && out->layout == ResultLayout::Nd) {
    add(out->dst, {type, Layout::ND, 0, out->dst_stride});
  }
  for (const Access& access : step.touched) {
    if (access.at.space != Space::GM || !access.happens()) continue;
    if (const std::optional<DType> own = step.body != nullptr ? type_in_threads(step, access) : type)
      add(access.at, {own});
  }
}

bool holds_nan(const Access& access, DType type, const std::byte* memory) {
  bool found = false;
  if (!is_float(type)) return false;
  access.for_each_run([&](int64_t begin, int64_t end) { found = found || any_nan(memory + begin, end - begin, type); });
  return found;
}

}  // namespace ascemu::debug
