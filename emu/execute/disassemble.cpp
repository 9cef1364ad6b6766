#include <fmt/core.h>

#include <bit>

#include "emu/execute/insn.h"

namespace ascemu {
namespace {

std::string field_text(const Field& field, const void* insn) {
  constexpr uint64_t kLargestDecimal = 1 << 20;
  const uint64_t value = field.get(insn);
  switch (field.type) {
    case Field::Type::Enum: return field.admits(value) ? field.enumerators[value] : "?";
    case Field::Type::Bool: return value != 0 ? "true" : "false";
    case Field::Type::Float: return fmt::format("{}", std::bit_cast<float>(static_cast<uint32_t>(value)));
    case Field::Type::Signed: return std::to_string(static_cast<int64_t>(value));
    case Field::Type::Unsigned: break;
  }
  return value > kLargestDecimal ? fmt::format("{:#x}", value) : std::to_string(value);
}

std::string_view without_suffix(std::string_view name, std::string_view suffix) {
  return name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : name;
}

const size_t kRefFields = [] {
  size_t count = 0;
  Ref ref;
  Ref::fields(ref, [&count](const char*, const auto&) { ++count; });
  return count;
}();

}  // namespace

std::vector<OperandText> describe_operands(const Insn& insn) {
  std::vector<OperandText> operands;
  const std::vector<Field>& fields = insn.kind->fields;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Field& field = fields[i];
    const bool starts_ref = field.name.ends_with(".space") && i + kRefFields <= fields.size() &&
                            fields[i + kRefFields - 1].name.ends_with(".buffer_end");
    if (starts_ref) {
      const auto offset = static_cast<int64_t>(fields[i + 1].get(insn.data));
      operands.push_back({std::string(without_suffix(without_suffix(field.name, ".space"), ".at")),
                          fmt::format("{}{:+#x}", field_text(field, insn.data), offset)});
      i += kRefFields - 1;
    } else {
      operands.push_back({field.name, field_text(field, insn.data)});
    }
  }
  return operands;
}

std::string disassemble(const Insn& insn) {
  std::string text(insn.mnemonic());
  for (const OperandText& operand : describe_operands(insn)) text += fmt::format(" {}={}", operand.name, operand.value);
  return text;
}

}  // namespace ascemu
