#include "emu/trace/kind_map.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/trace/error.h"

namespace ascemu {

EnumMap::EnumMap(std::vector<std::string> recorded, std::span<const char* const> known) : names_(std::move(recorded)) {
  for (const std::string& name : names_) {
    const auto found = std::find(known.begin(), known.end(), name);
    values_.push_back(found == known.end() ? kUnknown : static_cast<uint16_t>(found - known.begin()));
  }
}

void EnumMap::refuse(uint64_t recorded) const {
  if (recorded >= names_.size()) refuse_corrupt("an enumerator is out of range");
  refuse_newer(fmt::format("the name '{}'", names_[recorded]));
}

KindMap::KindMap(KindRecord record) : kind_(find_kind(record.name)) {
  if (kind_ == nullptr) refuse_newer(fmt::format("the instruction '{}'", record.name));
  if (record.fields.size() > kMaxInsnBytes) refuse_corrupt("an instruction has too many fields");
  for (KindRecord::Field& recorded : record.fields) {
    Mapped& mapped = fields_.emplace_back(Mapped{std::move(recorded.name), recorded.initial});
    const auto field = std::find_if(kind_->fields.begin(), kind_->fields.end(),
                                    [&](const Field& known) { return known.name == mapped.name; });
    if (field == kind_->fields.end()) continue;
    mapped.field = &*field;
    mapped.enumerators = EnumMap(std::move(recorded.enumerators), field->enumerators);
  }
}

void KindMap::set(void* insn, size_t field, uint64_t value) const {
  const Mapped& mapped = fields_[field];
  if (mapped.field == nullptr) {
    if (value != mapped.initial) refuse_newer(fmt::format("the operand '{}' of {}", mapped.name, kind_->name));
    return;
  }
  if (mapped.field->type == Field::Type::Enum) value = mapped.enumerators(value);
  if (!mapped.field->admits(value)) {
    refuse_corrupt(fmt::format("the operand '{}' of {} is out of range", mapped.name, kind_->name));
  }
  mapped.field->set(insn, value);
}

KindRecord record_of(const InsnKind& kind) {
  KindRecord record{std::string(kind.name)};
  for (const Field& field : kind.fields) {
    record.fields.push_back(
        {field.name, field.get(kind.defaults), {field.enumerators.begin(), field.enumerators.end()}});
  }
  return record;
}

}  // namespace ascemu
