#include "emu/execute/regs/function_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "emu/execute/convert.h"
#include "isa/model/elements.h"
#include "isa/model/lane_op.h"

namespace ascemu {
namespace {

// 'v' for a vector register, 'p' for a mask, and 'u' for an unaligned register.
char name_prefix_of(RegOp op, RegRole role) {
  const bool carries = op == RegOp::AddC || op == RegOp::SubC;
  const bool on_masks = family_of(op) == RegFamily::Mask;
  switch (role) {
    case RegRole::Dst: return on_masks || op == RegOp::Compare || op == RegOp::LoadMask ? 'p' : 'v';
    case RegRole::Dst1: return on_masks || carries ? 'p' : 'v';
    case RegRole::C: return carries ? 'p' : 'u';
    case RegRole::Mask: return 'p';
    default:
      return (on_masks && op != RegOp::MaskFromBits) || op == RegOp::StoreMask || op == RegOp::StoreMaskUnAlign ? 'p'
                                                                                                                : 'v';
  }
}

std::string scalar_text(DType type, uint64_t bits) {
  if (is_float(type)) return fmt::format("{}", float_from_bits(type, static_cast<uint32_t>(bits)));
  if (!kSignedTypes.contains(type)) return bits > UINT16_MAX ? fmt::format("{:#x}", bits) : std::to_string(bits);
  return std::to_string(sign_extended(bits, bits_of(type)));
}

// What follows the operands.
std::string option_text(const RegStep& step) {
  const RegCode& code = step.code;
  const auto unless_plain = [&](auto mode) { return code.mode == 0 ? "" : std::string(" ") + name_of(mode); };
  switch (code.op) {
    case RegOp::Load:
    case RegOp::LoadMask: return unless_plain(LoadMode{code.mode});
    case RegOp::Store:
    case RegOp::StoreMask: return unless_plain(StoreMode{code.mode});
    case RegOp::LoadBlocks:
    case RegOp::StoreBlocks: return fmt::format(" stride={}", step.high);
    case RegOp::StoreUnAlign: return fmt::format(" bytes={}", step.high);
    case RegOp::CreateMask: return fmt::format(" {}", name_of(LanePattern{code.mode}));
    case RegOp::Compare: return fmt::format(" {}", name_of(Relation{code.mode}));
    case RegOp::Cast:
    case RegOp::Truncate:
      return unless_plain(CastMode{code.mode}) + (code.part != 0 ? fmt::format(" part={}", code.part) : "");
    case RegOp::ReduceSum:
    case RegOp::ReduceMax:
    case RegOp::ReduceMin:
      return ReduceGroup{code.mode} == ReduceGroup::Repeat ? "" : fmt::format(" {}", name_of(ReduceGroup{code.mode}));
    case RegOp::LocalMemBar:
      return fmt::format(" {}, {}", name_of(AccessKind{code.mode}), name_of(AccessKind{code.part}));
    default: return code.part != 0 ? fmt::format(" part={}", code.part) : "";
  }
}

std::string type_text(const RegCode& code) {
  const RegFamily family = family_of(code.op);
  using enum RegOp;
  const bool untyped =
      std::ranges::count(std::array{LoadMask, StoreMask, MaskMove, MaskNot, MaskAnd, MaskOr, MaskXor, MaskSelect},
                         code.op) != 0;
  if (family == RegFamily::Control || untyped) return "";
  if (family == RegFamily::Mask) return fmt::format(".b{}", 8 * bytes_of(code.type));
  const bool converts = code.type != code.from && family != RegFamily::Load && family != RegFamily::Store;
  return fmt::format(".{}{}{}", spelling_of(code.type), converts ? "." : "", converts ? spelling_of(code.from) : "");
}

}  // namespace

FunctionView::FunctionView(const Insn& insn, const LocalMemory& before)
    : function_(*insn.as<VectorFunction>()), before_(before) {
  const RegProgram program = RegProgram::of(insn).value_or(RegProgram{});
  steps_.assign(program.steps.begin(), program.steps.end());
  std::vector<uint32_t> last(steps_.size());
  for (const RegRecord& record : program.records) {
    // A damaged function is shown as far as it makes sense.
    if (record.step >= steps_.size()) break;
    const RegCode& code = steps_[record.step].code;
    if (index_of(std::max(code.type, code.from)) >= kEnumSize<DType>) break;
    records_.push_back(record);
    lows_.push_back(last[record.step] += record.change);
  }
  name_registers();
  run_.start(function_, before_);
}

void FunctionView::name_registers() {
  std::map<char, int> counts;
  names_.resize(size_t{UINT16_MAX} + 1);
  for (const RegRecord& record : records_) {
    const RegStep& step = steps_[record.step];
    for (const RegRole role : kAll<RegRole>) {
      const char prefix = name_prefix_of(step.code.op, role);
      for (const RegId id : {step.operands[role].id, step.operands[role].upper}) {
        if (id != kNoRegister && names_[id].empty()) names_[id] = prefix + std::to_string(counts[prefix]++);
      }
    }
  }
}

FunctionView::Instruction FunctionView::instruction(size_t index) const {
  const RegStep& step = steps_[records_[index].step];
  const RegCode& code = step.code;
  const RegFamily family = family_of(code.op);
  Instruction shown{step.site, name_of(code.op) + type_text(code)};
  const char* separator = " ";
  const auto add = [&](const std::string& operand) { shown.text += std::exchange(separator, ", ") + operand; };
  for (const RegRole role : kAll<RegRole>) {
    if (role == RegRole::A && (family == RegFamily::Load || family == RegFamily::Store)) {
      add(fmt::format("[UB{:+#x}]", static_cast<int32_t>(lows_[index])));
    }
    if (role == RegRole::B && code.has(RegCode::kScalar))
      add(scalar_text(code.from, uint64_t{step.high} << 32 | lows_[index]));
    if (role == RegRole::B && code.op == RegOp::UpdateMask) add(std::to_string(lows_[index]));
    const RegOperand& operand = step.operands[role];
    if (operand.id == kNoRegister) continue;
    add(names_[operand.id] + (operand.upper != kNoRegister ? ":" + names_[operand.upper] : ""));
    for (const RegId id : {operand.id, operand.upper}) {
      if (id == kNoRegister) continue;
      if (role == RegRole::Mask) shown.mask = names_[id];
      if (role != RegRole::Mask) (role <= RegRole::Dst1 ? shown.results : shown.sources).push_back(names_[id]);
    }
  }
  shown.text += option_text(step) + (code.has(RegCode::kMerge) ? " merging" : "");
  return shown;
}

void FunctionView::run_to(size_t count) {
  if (count < position() || stopped_) run_.start(function_, before_);
  stopped_ = !run_.run_to({records_, steps_}, std::min(count, size()));
}

std::vector<FunctionView::Register> FunctionView::registers() const {
  std::map<std::pair<bool, RegId>, Register> written;
  for (size_t index = position(); index-- > 0;) {
    const RegStep& step = steps_[records_[index].step];
    for (const RegRole role : {RegRole::Dst, RegRole::Dst1}) {
      const RegOperand& result = step.operands[role];
      const bool is_mask = name_prefix_of(step.code.op, role) == 'p';
      const bool halved = step.code.has(RegCode::kDstPair) || (is_mask && step.code.has(RegCode::kAPair));
      const DType half = step.code.type == DType::C32   ? DType::F16
                         : step.code.type == DType::C64 ? DType::F32
                                                        : DType::U32;
      for (const RegId id : {result.id, result.upper}) {
        if (id == kNoRegister || written.contains({is_mask, id})) continue;
        const regs::Register& state = run_.engine().registers[id];
        Register& shown = written[{is_mask, id}] = {names_[id], is_mask, halved ? half : step.code.type, index};
        if (is_mask) shown.bits = state.mask;
        if (!is_mask) shown.bytes.assign(state.value, state.value + kVectorBytes);
      }
    }
  }
  std::vector<Register> all;
  all.reserve(written.size());
  for (auto& [key, shown] : written) all.push_back(std::move(shown));
  return all;
}

}  // namespace ascemu
