#include "emu/trace/variable_types.h"

#include "emu/trace/bytes.h"

namespace ascemu {

void add_variable_types(TypesRecord record, std::vector<VariableType>& all) {
  constexpr uint64_t kMostCells = 1 << 20;
  const size_t count = all.size() + record.types.size();
  const auto held = [&all](TypeId id) -> const VariableType& {
    if (id >= all.size() || all[id].is_frame()) refuse_corrupt("a variable's type holds itself");
    return all[id];
  };
  for (VariableType& type : record.types) {
    uint64_t cells = type.is_frame() ? kScopeCell + scope_words(type.members.size()) : 0;
    if (type.is_number() || type.is_address()) {
      cells = 1;
      ByteReader::at_most(type.bits - 1, 63);
    } else if (type.form == TypeForm::Array) {
      cells = ByteReader::at_most(type.recorded, kMostCells) * held(type.element).cells;
    }
    for (VariableType::Member& member : type.members) {
      member.first_cell = ByteReader::at_most(cells, kMostCells);
      cells += held(member.type).cells;
    }
    type.cells = ByteReader::at_most(cells, kMostCells);
    ByteReader::at_most(type.element, count - 1);
    for (const VariableType::Constant& constant : type.constants) ByteReader::at_most(constant.type, count - 1);
    all.push_back(std::move(type));
  }
}

}  // namespace ascemu
