#pragma once

#include <array>
#include <cstring>
#include <string>
#include <type_traits>

#include "emu/core/shape.h"
#include "emu/core/unit.h"
#include "emu/support/hash.h"

// Makes a shape issuable. It goes in namespace ascemu, after the shape's `execute` if it has one.
#define ASCEMU_DEFINE_SHAPE(Instruction) \
  template <>                            \
  const Shape ShapeOf<Instruction>::value = make_shape<Instruction>(&ShapeOf<Instruction>::value)

namespace ascemu {

template <class Value>
void collect_fields(Shape& shape, const std::string& name, const Value& value) {
  const auto offset =
      static_cast<uint16_t>(reinterpret_cast<const char*>(&value) - static_cast<const char*>(shape.defaults));
  if constexpr (std::is_same_v<Value, Ref>) shape.operands.push_back(offset);
  if constexpr (std::is_array_v<Value>) {
    for (size_t i = 0; i < std::extent_v<Value>; ++i) {
      collect_fields(shape, name + "[" + std::to_string(i) + "]", value[i]);
    }
  } else if constexpr (std::is_class_v<Value>) {
    Value::fields(value, [&](const char* member, const auto& inner) {
      collect_fields(shape, name.empty() ? member : name + "." + member, inner);
    });
  } else {
    Field& field = shape.fields.emplace_back();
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
  static void mark_fields(const std::vector<Field>& fields) {
    for (const Field& field : fields) {
      field.set(in_fields_.data(), UINT64_MAX);
      const bool varies = field.name == "scalar" || field.name == "value" || field.name.ends_with(".offset");
      if (!varies) field.set(in_fixed_fields_.data(), UINT64_MAX);
    }
  }
  static bool equal(const void* a, const void* b) { return agree(a, b, in_fields_); }
  static bool alike(const void* a, const void* b) { return agree(a, b, in_fixed_fields_); }
  static uint64_t hash(const void* insn) {
    const Words words = words_of(insn);
    uint64_t hash = 0;
    for (size_t i = 0; i < words.size(); ++i) hash = mix(hash, words[i] & in_fields_[i]);
    return hash;
  }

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
concept MarkerShape = I::kMarker;

template <class I>
Shape make_shape(const Shape* home) {
  static_assert(std::is_trivially_copyable_v<I> && sizeof(I) <= kMaxInsnBytes);
  static const I defaults{};
  Shape shape{.name = I::kName, .bytes = sizeof(I), .marker = MarkerShape<I>, .defaults = &defaults};
  collect_fields(shape, "", defaults);
  InsnWords<I>::mark_fields(shape.fields);
  shape.equal = InsnWords<I>::equal;
  shape.alike = InsnWords<I>::alike;
  shape.hash = InsnWords<I>::hash;
  shape.pipe = [](const void* insn) { return static_cast<const I*>(insn)->pipe(); };
  if constexpr (requires { &I::mnemonic; }) {
    shape.mnemonic = [](const void* insn) -> const char* { return static_cast<const I*>(insn)->mnemonic(); };
  }
  if constexpr (requires { &I::check; }) {
    shape.check = [](const void* insn, Rules& rules) { static_cast<const I*>(insn)->check(rules); };
  }
  if constexpr (requires { &I::touch; }) {
    shape.touch = [](const void* insn, Footprint& footprint) { static_cast<const I*>(insn)->touch(footprint); };
  }
  if constexpr (requires { &I::refine; }) {
    shape.refine = [](const void* insn, Footprint& footprint, const MemoryView& memory) {
      static_cast<const I*>(insn)->refine(footprint, memory);
    };
  }
  if constexpr (requires { &I::flow; }) {
    shape.flow = [](const void* insn, Flow& flow) { static_cast<const I*>(insn)->flow(flow); };
  }
  // Whatever touches memory must have an execution, so that a missing one fails to compile.
  if constexpr (requires { &I::touch; }) {
    shape.execute = [](const void* insn, Unit& unit) { execute(*static_cast<const I*>(insn), unit); };
  }
  if constexpr (requires(Unit& unit) { prepare(defaults, unit); }) {
    shape.prepare = [](const void* insn, Unit& unit) { return prepare(*static_cast<const I*>(insn), unit); };
  }
  register_shape(home);
  return shape;
}

}  // namespace ascemu
