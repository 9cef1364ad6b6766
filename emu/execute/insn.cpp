#include "emu/execute/insn.h"

#include <algorithm>
#include <cstring>

namespace ascemu {
namespace {

std::vector<const InsnKind*>& kind_registry() {
  static std::vector<const InsnKind*> kinds;
  return kinds;
}

uint64_t narrow_to(const Field& field, uint64_t value) {
  const unsigned unused = 64 - 8 * field.bytes;
  value <<= unused;
  return field.type == Field::Type::Signed ? static_cast<uint64_t>(static_cast<int64_t>(value) >> unused)
                                           : value >> unused;
}

}  // namespace

uint64_t Field::get(const void* insn) const {
  uint64_t value = 0;
  std::memcpy(&value, static_cast<const std::byte*>(insn) + offset, bytes);
  return narrow_to(*this, value);
}

void Field::set(void* insn, uint64_t value) const {
  std::memcpy(static_cast<std::byte*>(insn) + offset, &value, bytes);
}

bool Field::admits(uint64_t value) const {
  if (type == Type::Enum) return value < enumerators.size();
  if (type == Type::Bool) return value <= 1;
  return narrow_to(*this, value) == value;
}

void register_kind(const InsnKind* kind) { kind_registry().push_back(kind); }

std::span<const InsnKind* const> all_kinds() { return kind_registry(); }

const InsnKind* find_kind(std::string_view name) {
  const auto& kinds = kind_registry();
  const auto found = std::find_if(kinds.begin(), kinds.end(), [name](const InsnKind* it) { return it->name == name; });
  return found == kinds.end() ? nullptr : *found;
}

}  // namespace ascemu
