#include "isa/model/insn/cube/sums.h"

#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

DTypeSet results_of(DType sums, SumFactor factor) {
  const bool floating = sums == DType::F16 || sums == DType::F32;
  switch (factor) {
    case SumFactor::Half: return sums == DType::I32 || sums == DType::F16 ? DTypeSet{DType::F16} : DTypeSet{};
    case SumFactor::Word: return sums == DType::I32 ? kCubeB8 | DType::I16 | DType::F16 : DTypeSet{};
    default: return floating ? DTypeSet{DType::F16, DType::F32} : DTypeSet{sums};
  }
}

}  // namespace

const char* SumsCopy::mnemonic() const {
  if (src.at.space == Space::L0C) return "copy_matrix_cc_to_ubuf";
  return src.row_pitch == 0 ? "broadcast_ub_to_cc" : "copy_matrix_ubuf_to_cc";
}

void SumsCopy::check(Rules& rules) const {
  if (!cube_of(rules.generation()).sums_pass_through_ub) {
    Rules::fail(FindingKind::Unsupported,
                format_text("the vector unit of %s cannot reach L0C", rules.generation().name),
                "use Fixpipe, and the bias table");
  }
  const bool outwards = src.at.space == Space::L0C;
  const SumRows& in_l0c = outwards ? src : dst;
  const SumRows& in_ub = outwards ? dst : src;
  rules.type(outwards ? "src" : "dst", in_l0c.type, kCubeB32 | DType::F16 | DType::I16 | DType::U16);
  rules.operand(outwards ? "src" : "dst", in_l0c.at, {Space::L0C}, kFractalRows * in_l0c.row_bytes());
  rules.operand(outwards ? "dst" : "src", in_ub.at, {Space::UB},
                bits_of(in_ub.type) == 8 ? kStripColumns : kBlockBytes);
  rules.range("blockCount", bursts, 0, kMaxBursts);
  rules.range("the rows of a unit", rows, 1, kFractalRows);
  if (!results_of(src.type, factor).contains(dst.type)) {
    Rules::fail(FindingKind::BadOperand,
                format_text("%s does not become %s %s", spelling_of(src.type), spelling_of(dst.type),
                            factor == SumFactor::None ? "without a quantisation mode" : "in this quantisation mode"),
                "set deqScale to the mode for these types");
  }
  if (per_column) rules.operand("deqTensorAddr", table, {Space::UB});
}

void SumsCopy::touch(Footprint& footprint) const {
  const auto add = [&](Use use, const char* name, const SumRows& side) {
    footprint.add(use, name, side.at, side.row_bytes(),
                  {{rows, side.row_pitch}, {units, side.unit_pitch}, {bursts, side.burst_pitch}});
  };
  if (empty()) return;
  add(Use::Read, "src", src);
  if (per_column) footprint.add(Use::Read, "deqTensorAddr", table, bursts * kStripColumns * parameter_bytes());
  add(Use::Write, "dst", dst);
}

void SumsCopy::flow(Flow& flow) const {
  for (uint32_t burst = 0; burst < bursts; ++burst) {
    for (uint32_t i = 0; i < uint32_t{units} * rows; ++i) {
      const Ref to = dst.row(burst, i / rows, i % rows);
      flow.lanes(to, bytes_of(dst.type), src.row(burst, i / rows, i % rows), bytes_of(src.type), kStripColumns);
      if (per_column) flow.lanes(to, bytes_of(dst.type), parameters_of(burst), parameter_bytes(), kStripColumns);
    }
  }
}

}  // namespace ascemu
