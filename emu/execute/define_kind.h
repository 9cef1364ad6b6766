#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <string>
#include <type_traits>

#include "emu/execute/context.h"
#include "emu/execute/insn.h"

// Makes a kind issuable. It goes in namespace ascemu, after the kind's `execute` if it has one.
#define ASCEMU_DEFINE_KIND(Instruction) \
  template <>                           \
  const InsnKind KindOf<Instruction>::value = make_kind<Instruction>(&KindOf<Instruction>::value)

namespace ascemu {

template <class Value>
void collect_fields(InsnKind& kind, const std::string& name, const Value& value) {
  const auto offset =
      static_cast<uint16_t>(reinterpret_cast<const char*>(&value) - static_cast<const char*>(kind.defaults));
  if constexpr (std::is_same_v<Value, Ref>) kind.operands.push_back(offset);
  if constexpr (std::is_array_v<Value>) {
    for (size_t i = 0; i < std::extent_v<Value>; ++i) {
      collect_fields(kind, name + "[" + std::to_string(i) + "]", value[i]);
    }
  } else if constexpr (std::is_class_v<Value>) {
    Value::fields(value, [&](const char* member, const auto& inner) {
      collect_fields(kind, name.empty() ? member : name + "." + member, inner);
    });
  } else {
    Field& field = kind.fields.emplace_back();
    field.name = name;
    field.offset = offset;
    field.bytes = sizeof(Value);
    if constexpr (std::is_enum_v<Value>) {
      field.type = Field::Type::Enum;
      field.enumerators = {split_enumerators(enumerator_list(Value{})), kEnumSize<Value>};
    } else if constexpr (std::is_same_v<Value, bool>) {
      field.type = Field::Type::Bool;
    } else if constexpr (std::is_same_v<Value, float>) {
      field.type = Field::Type::Float;
    } else {
      static_assert(std::is_integral_v<Value>);
      field.type = std::is_signed_v<Value> ? Field::Type::Signed : Field::Type::Unsigned;
    }
  }
}

// An instruction seen as whole words.
template <class I>
class InsnWords {
 public:
  static void mark_fields(const InsnKind& kind) {
    for (const Field& field : kind.fields) {
      field.set(in_fields_.data(), UINT64_MAX);
      const bool is_place = std::ranges::any_of(kind.operands, [&field](size_t operand) {
        return field.offset >= operand + offsetof(Ref, buffer_begin) && field.offset < operand + sizeof(Ref);
      });
      if (!is_place && field.name != "scalar" && field.name != "value") field.set(in_fixed_fields_.data(), UINT64_MAX);
    }
  }

  static bool equal(const void* a, const void* b) { return agree(a, b, in_fields_); }
  static bool alike(const void* a, const void* b) { return agree(a, b, in_fixed_fields_); }

 private:
  using Words = std::array<uint64_t, ceil_div(sizeof(I), sizeof(uint64_t))>;

  static Words words_of(const void* insn) {
    Words words{};
    std::memcpy(words.data(), insn, sizeof(I));
    return words;
  }

  static bool agree(const void* a, const void* b, const Words& compared) {
    const Words left = words_of(a);
    const Words right = words_of(b);
    uint64_t difference = 0;
    for (size_t i = 0; i < left.size(); ++i) difference |= (left[i] ^ right[i]) & compared[i];
    return difference == 0;
  }

  static inline Words in_fields_{};
  static inline Words in_fixed_fields_{};
};

template <class I>
concept MarkerKind = I::kMarker;

template <class I>
InsnKind make_kind(const InsnKind* home) {
  static_assert(std::is_trivially_copyable_v<I> && sizeof(I) <= kMaxInsnBytes);
  static const I defaults{};
  InsnKind kind{.name = I::kName, .bytes = sizeof(I), .marker = MarkerKind<I>, .defaults = &defaults};
  collect_fields(kind, "", defaults);
  InsnWords<I>::mark_fields(kind);
  kind.equal = InsnWords<I>::equal;
  kind.alike = InsnWords<I>::alike;
  kind.pipe = [](const void* insn) { return static_cast<const I*>(insn)->pipe(); };
  if constexpr (requires { &I::mnemonic; }) {
    kind.mnemonic = [](const void* insn) -> const char* { return static_cast<const I*>(insn)->mnemonic(); };
  }
  if constexpr (requires { &I::check; }) {
    kind.check = [](const void* insn, Rules& rules) { static_cast<const I*>(insn)->check(rules); };
  }
  if constexpr (requires { &I::touch; }) {
    kind.touch = [](const void* insn, Footprint& footprint) { static_cast<const I*>(insn)->touch(footprint); };
  }
  if constexpr (requires { &I::refine; }) {
    kind.refine = [](const void* insn, Footprint& footprint, const MemoryView& memory) {
      static_cast<const I*>(insn)->refine(footprint, memory);
    };
  }
  if constexpr (requires { &I::flow; }) {
    kind.flow = [](const void* insn, Flow& flow) { static_cast<const I*>(insn)->flow(flow); };
  }
  // Whatever touches memory must have an execution, so that a missing one fails to compile.
  if constexpr (requires { &I::touch; }) {
    kind.execute = [](const void* insn, ExecContext& context) { execute(*static_cast<const I*>(insn), context); };
  }
  if constexpr (requires(const ExecContext& context) { prepare(defaults, context); }) {
    kind.prepare = [](const void* insn, const ExecContext& context) {
      return prepare(*static_cast<const I*>(insn), context);
    };
  }
  if constexpr (requires { body_of(defaults); }) kind.body = &body_of(defaults);
  register_kind(home);
  return kind;
}

}  // namespace ascemu
