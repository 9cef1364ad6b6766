#include "isa/model/insn/vector/lanewise.h"

#include "isa/model/chip/lane_table.h"
#include "isa/model/chip/library_arch.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"
#include "isa/model/insn/vector/layout.h"

namespace ascemu {
namespace {

struct LaneOpInfo {
  const char* mnemonic = "?";
  uint32_t sources = 0;
  bool reads_dst = false;
};

constexpr LaneOpInfo describe_lane_op(LaneOp op) {
  switch (op) {
    case LaneOp::Add: return {"vadd", 2};
    case LaneOp::Sub: return {"vsub", 2};
    case LaneOp::Mul: return {"vmul", 2};
    case LaneOp::Div: return {"vdiv", 2};
    case LaneOp::Max: return {"vmax", 2};
    case LaneOp::Min: return {"vmin", 2};
    case LaneOp::And: return {"vand", 2};
    case LaneOp::Or: return {"vor", 2};
    case LaneOp::AddRelu: return {"vaddrelu", 2};
    case LaneOp::SubRelu: return {"vsubrelu", 2};
    case LaneOp::MulAddDst: return {"vmla", 2, true};
    case LaneOp::FusedMulAdd: return {"vmadd", 2, true};
    case LaneOp::MulAddRelu: return {"vmaddrelu", 2, true};
    case LaneOp::AddReluCast: return {"vaddreluconv", 2};
    case LaneOp::SubReluCast: return {"vsubreluconv", 2};
    case LaneOp::MulCast: return {"vmulconv", 2};
    case LaneOp::AddDeqRelu: return {"vadddeqrelu", 2};
    case LaneOp::Adds: return {"vadds", 1};
    case LaneOp::Muls: return {"vmuls", 1};
    case LaneOp::Maxs: return {"vmaxs", 1};
    case LaneOp::Mins: return {"vmins", 1};
    case LaneOp::LeakyRelu: return {"vlrelu", 1};
    case LaneOp::Axpy: return {"vaxpy", 1, true};
    case LaneOp::ShiftLeft: return {"vshl", 1};
    case LaneOp::ShiftRight:
    case LaneOp::ShiftRightRound: return {"vshr", 1};
    case LaneOp::Exp: return {"vexp", 1};
    case LaneOp::Ln: return {"vln", 1};
    case LaneOp::Abs: return {"vabs", 1};
    case LaneOp::Reciprocal: return {"vrec", 1};
    case LaneOp::Sqrt: return {"vsqrt", 1};
    case LaneOp::Rsqrt: return {"vrsqrt", 1};
    case LaneOp::Relu: return {"vrelu", 1};
    case LaneOp::Not: return {"vnot", 1};
    case LaneOp::Copy: return {"vcopy", 1};
    case LaneOp::Cast: return {"vconv", 1};
    case LaneOp::Dequantize: return {"vconv_deq", 1};
    case LaneOp::Duplicate: return {"vector_dup"};
    case LaneOp::Index: return {"vci"};
    case LaneOp::Subs: return {"vsubs", 1};
    case LaneOp::Divs: return {"vdivs", 1};
    case LaneOp::Ands: return {"vands", 1};
    case LaneOp::Ors: return {"vors", 1};
    case LaneOp::MulsCast: return {"vmulscvt", 1};
    case LaneOp::Neg: return {"vneg", 1};
    case LaneOp::Truncate: return {"vtrc", 1};
    case LaneOp::Prelu: return {"vprelu", 2};
    case LaneOp::AbsSub: return {"vabsdif", 2};
    case LaneOp::ExpSub: return {"vexpdif", 2};
    case LaneOp::MulHigh: return {"vmulh", 2};
    case LaneOp::ShiftLeftBy: return {"vshl", 2};
    case LaneOp::ShiftRightBy: return {"vshr", 2};
    case LaneOp::Xor: return {"vxor", 2};
    case LaneOp::Log2: return {"vlog2", 1};
    case LaneOp::Log10: return {"vlog10", 1};
  }
  return {};
}

constexpr auto kLaneOpInfos = [] {
  EnumArray<LaneOp, LaneOpInfo> infos;
  for (const LaneOp op : kAll<LaneOp>) infos[op] = describe_lane_op(op);
  return infos;
}();

[[gnu::always_inline]] inline LaneWise::Plain plain_form_of(const LaneWise& insn) {
  const int64_t dst_bits = bits_of(insn.dst_type), src_bits = bits_of(insn.src_type);
  const int64_t width = lanes_per_repeat(insn.dst_type, insn.src_type);
  const int64_t lanes = Lanes(insn.mask, width).prefix();
  if (lanes == 0 || insn.stored_scalar || dst_bits < 8 || src_bits < 8) return {};
  const auto dense = [&](const Strided& operand, int64_t bits) {
    return operand.block_stride == 1 && (lanes <= width || operand.repeat_stride * 8 * kBlockBytes == width * bits);
  };
  const auto plain_source = [&](const Strided& source) {
    const int64_t ahead = 8 * (source.at.offset - insn.dst.at.offset);
    return dense(source, src_bits) && (ahead >= lanes * dst_bits || -ahead >= lanes * src_bits ||
                                       (ahead == 0 && src_bits == dst_bits) || source.at.space != insn.dst.at.space);
  };
  const LaneOpInfo& info = kLaneOpInfos[insn.op];
  const bool plain = dense(insn.dst, dst_bits) && (info.sources < 1 || plain_source(insn.src0)) &&
                     (info.sources < 2 || plain_source(insn.src1));
  return {plain ? lanes : 0, info.sources, info.reads_dst};
}

constexpr EnumSet<LaneOp> kShiftOps{LaneOp::ShiftLeft, LaneOp::ShiftRight, LaneOp::ShiftRightRound};
constexpr EnumSet<LaneOp> kAccumulatingOps{LaneOp::Add, LaneOp::Sub,     LaneOp::Mul,    LaneOp::Max,
                                           LaneOp::Min, LaneOp::AddRelu, LaneOp::SubRelu};

void check_cast(const LaneWise& insn, const LaneTable& table, Rules& rules) {
  const EnumSet<CastMode> modes = table.cast_modes[insn.src_type][insn.dst_type];
  if (modes.contains(insn.cast_mode)) return;
  const std::string cast = format_text("cast from %s to %s", spelling_of(insn.src_type), spelling_of(insn.dst_type));
  if (modes.empty()) {
    Rules::fail(FindingKind::Unsupported, format_text("%s has no %s", rules.generation().name, cast.c_str()),
                "cast in two steps, through half or float");
  }
  constexpr EnumArray<CastMode, const char*> kSpellings{
      {"CAST_NONE", "CAST_RINT", "CAST_FLOOR", "CAST_CEIL", "CAST_ROUND", "CAST_TRUNC", "CAST_ODD", "CAST_HYBRID"}};
  std::string fix;
  for (const CastMode mode : kAll<CastMode>) {
    if (modes.contains(mode)) fix += std::string(fix.empty() ? "use " : " or ") + kSpellings[mode];
  }
  Rules::fail(
      FindingKind::BadOperand,
      format_text("a %s cannot use %s on %s", cast.c_str(), kSpellings[insn.cast_mode], rules.generation().name), fix);
}

void check_lane_types(const LaneWise& insn, const LaneTable& table, Rules& rules) {
  if (insn.op == LaneOp::Cast) return check_cast(insn, table, rules);
  const auto& results = table.results[insn.op];
  if (results[insn.src_type].contains(insn.dst_type)) return;
  DTypeSet sources;
  for (const DType type : kAll<DType>) {
    if (!results[type].empty()) sources = sources | type;
  }
  rules.type(insn.src_type == insn.dst_type ? "the operands" : "the source", insn.src_type, sources);
  rules.type("dst", insn.dst_type, results[insn.src_type]);
}

// Two 4-bit elements share a byte, and only whole bytes are written.
void check_nibble_pairs(const Lanes& lanes, DType type) {
  for (const LaneSet active : {lanes.active(0), lanes.active(lanes.repeats() - 1)}) {
    active.for_each_run(kMaskBits, [type](uint32_t lane, uint32_t count) {
      if ((lane | count) % 2 == 0) return;
      Rules::fail(FindingKind::BadOperand,
                  format_text("the count or mask selects only one of the two %s in a byte of dst", spelling_of(type)),
                  "use an even count, or a mask whose bits come in equal pairs");
    });
  }
}

}  // namespace

const char* LaneWise::mnemonic() const { return describe_lane_op(op).mnemonic; }

LaneLayout LaneWise::layout() const {
  const LaneOpInfo& info = kLaneOpInfos[op];
  LaneLayout layout{{mask, lanes_per_repeat(dst_type, src_type)}, {dst, dst_type}};
  if (info.sources > 0) layout.src0.emplace(src0, src_type);
  if (info.sources > 1) layout.src1.emplace(src1, src_type);
  if (info.reads_dst) layout.src2 = layout.dst;
  return layout;
}

LaneWise::Plain LaneWise::plain() const { return plain_form_of(*this); }

void LaneWise::check(Rules& rules) const {
  const LaneTable& table = *kLaneTables[arch_for_types(rules.generation(), dst.at.space, src0.at.space)];
  check_lane_types(*this, table, rules);
  Lanes::check(mask, rules);
  rules.operand("dst", dst.at, Space::UB);
  if (kLaneOpInfos[op].sources > 0) rules.operand("src0", src0.at, Space::UB);
  if (kLaneOpInfos[op].sources > 1) rules.operand("src1", src1.at, Space::UB);
  if (stored_scalar) rules.operand("the scalar", src1.at, Space::UB, bytes_of(src_type));
  if (kShiftOps.contains(op)) rules.range("the shift", static_cast<int64_t>(scalar), 0, bits_of(src_type));
  if (plain_form_of(*this).lanes != 0) return;
  const LaneLayout operands = layout();
  if (bits_of(dst_type) == 4 && !operands.lanes.empty()) check_nibble_pairs(operands.lanes, dst_type);
  operands.check_overlaps(rules, kAccumulatingOps.contains(op) && table.accumulated.contains(dst_type));
}

void LaneWise::touch(Footprint& footprint) const {
  if (const Plain form = plain_form_of(*this); form.lanes != 0) {
    if (form.sources > 0) footprint.add(Use::Read, "src0", src0.at, form.lanes * bytes_of(src_type));
    if (form.sources > 1) footprint.add(Use::Read, "src1", src1.at, form.lanes * bytes_of(src_type));
    if (form.reads_dst) footprint.add(Use::Read, "dst", dst.at, form.lanes * bytes_of(dst_type));
    return footprint.add(Use::Write, "dst", dst.at, form.lanes * bytes_of(dst_type));
  }
  const LaneLayout operands = layout();
  if (operands.src0) operands.lanes.touch(footprint, Use::Read, "src0", *operands.src0);
  if (operands.src1) operands.lanes.touch(footprint, Use::Read, "src1", *operands.src1);
  if (operands.src2) operands.lanes.touch(footprint, Use::Read, "dst", *operands.src2);
  if (stored_scalar) footprint.add(Use::Read, "the scalar", src1.at, bytes_of(src_type));
  operands.lanes.touch(footprint, Use::Write, "dst", operands.dst);
}

void LaneWise::flow(Flow& flow) const {
  const LaneLayout operands = layout();
  for (const auto* source : {&operands.src0, &operands.src1, &operands.src2}) {
    if (*source) operands.lanes.flow(flow, operands.dst, **source);
  }
  if (!stored_scalar) return;
  operands.lanes.for_each_run({operands.dst}, [&](uint32_t repeat, uint32_t lane, uint32_t count) {
    flow.mix(operands.dst.ref(repeat, lane), operands.dst.bytes(count), src1.at, bytes_of(src_type));
  });
}

}  // namespace ascemu
