#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isa/model/insn/footprint.h"
#include "isa/model/insn/kind.h"

namespace ascemu {

struct BodyKind;
class ExecContext;

// One number in an instruction. Nested structs and arrays are flattened: "dst.at.offset", "rows[3]".
struct Field {
  enum class Type : uint8_t { Unsigned, Signed, Bool, Float, Enum };

  std::string name;
  Type type = Type::Unsigned;
  uint16_t offset = 0;
  uint8_t bytes = 0;
  std::span<const char* const> enumerators;

  // Signed values are sign-extended; floats are their bits.
  uint64_t get(const void* insn) const;
  void set(void* insn, uint64_t value) const;
  // False for a bit pattern that is no value of the field's type.
  bool admits(uint64_t value) const;
};

using Execution = std::function<void(const void* insn, ExecContext&)>;

// A kind's methods with the type erased. See isa/model/insn/kind.h; the optional ones may be null.
struct InsnKind {
  std::string_view name;
  size_t bytes = 0;
  bool marker = false;
  std::vector<Field> fields;
  // Where its Refs lie.
  std::vector<uint16_t> operands;
  // An instruction with every field at its default.
  const void* defaults = nullptr;
  Pipe (*pipe)(const void*) = nullptr;
  const char* (*mnemonic)(const void*) = nullptr;
  void (*check)(const void*, Rules&) = nullptr;
  void (*touch)(const void*, Footprint&) = nullptr;
  void (*refine)(const void*, Footprint&, const MemoryView&) = nullptr;
  void (*flow)(const void*, Flow&) = nullptr;
  void (*execute)(const void*, ExecContext&) = nullptr;
  // The execution of all instructions that are `alike`, and whose operands overlap in the same way, with nothing left
  // to decide. It may be empty for this instruction.
  Execution (*prepare)(const void*, const ExecContext&) = nullptr;
  // See body.h.
  const BodyKind* body = nullptr;
  // These go by the fields, not by the padding between them. `alike` leaves out scalar operands, and where each
  // operand lies in its memory.
  bool (*equal)(const void*, const void*) = nullptr;
  bool (*alike)(const void*, const void*) = nullptr;
};

void register_kind(const InsnKind* kind);
std::span<const InsnKind* const> all_kinds();
const InsnKind* find_kind(std::string_view name);

// A view of one instruction.
struct Insn {
  const InsnKind* kind = nullptr;
  const void* data = nullptr;
  std::span<const std::byte> payload;

  template <class Instruction>
  static Insn of(const Instruction& insn) {
    return {&KindOf<Instruction>::value, &insn, {}};
  }
  template <class Instruction>
  const Instruction* as() const {
    return kind == &KindOf<Instruction>::value ? static_cast<const Instruction*>(data) : nullptr;
  }

  Pipe pipe() const { return kind->pipe(data); }
  std::string_view mnemonic() const { return kind->mnemonic != nullptr ? kind->mnemonic(data) : kind->name; }
  std::string_view text() const { return {reinterpret_cast<const char*>(payload.data()), payload.size()}; }
};

struct OperandText {
  std::string name;
  std::string value;
};

// Each field as a person reads it, with a Ref as one operand: {"dst", "UB+0x400"}.
std::vector<OperandText> describe_operands(const Insn& insn);
// The mnemonic and operands on one line.
std::string disassemble(const Insn& insn);

}  // namespace ascemu
