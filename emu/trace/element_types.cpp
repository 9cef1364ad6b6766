#include "emu/trace/element_types.h"

#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/marker.h"

namespace ascemu {
namespace {

std::optional<DType> stated_result_type(const Insn& insn) {
  if (const auto* copy = insn.as<BurstCopy>(); copy != nullptr && copy->atomic.on()) return copy->atomic.type;
  for (const Field& field : insn.kind->fields) {
    if (field.name == "dst_type" || field.name == "type") return static_cast<DType>(field.get(insn.data));
  }
  return std::nullopt;
}

}  // namespace

void ElementTypes::note(const Step& step) {
  if (const auto* call = step.insn.as<QueueCall>(); call != nullptr && call->op != QueueOp::Forget) {
    types_[{step.id.core, call->space, call->begin}] = call->type;
  }
  const std::optional<DType> type = step.touched.empty() ? std::nullopt : stated_result_type(step.insn);
  for (const Access& access : step.touched) {
    if (!type || !access.writes() || access.at.space == Space::GM) continue;
    const Place begin{step.id.core, access.at.space, access.begin()};
    types_.erase(types_.upper_bound(begin), types_.lower_bound({step.id.core, access.at.space, access.end()}));
    types_[begin] = *type;
  }
}

std::optional<DType> ElementTypes::written_by(const Step& step) const {
  if (const std::optional<DType> type = stated_result_type(step.insn)) return type;
  for (const Access& access : step.touched) {
    const auto after = types_.upper_bound({step.id.core, access.at.space, access.begin()});
    if (access.use != Use::Read || after == types_.begin()) continue;
    const auto& [place, type] = *std::prev(after);
    if (std::get<CoreSlot>(place) == step.id.core && std::get<Space>(place) == access.at.space) return type;
  }
  return std::nullopt;
}

}  // namespace ascemu
