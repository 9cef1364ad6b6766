#include "emu/execute/stated_type.h"

#include "isa/model/insn/cube/mmad.h"

namespace ascemu {

std::optional<DType> stated_type(const Insn& insn, Use use) {
  const std::string_view own = use == Use::Read ? "src_type" : "dst_type";
  std::optional<DType> type;
  for (const Field& field : insn.kind->fields) {
    if (field.type != Field::Type::Enum) continue;
    if (field.name == own || (!type && field.name == "type")) type = static_cast<DType>(field.get(insn.data));
  }
  if (use != Use::Read && insn.as<MatMul>() != nullptr) return is_float(*type) ? DType::F32 : DType::I32;
  return type;
}

}  // namespace ascemu
