#pragma once

#include <string>
#include <vector>

#include "isa/model/chip/chip.h"
#include "isa/model/finding_kind.h"
#include "isa/model/ref.h"

namespace ascemu {

struct Violation {
  FindingKind kind;
  Severity severity;
  std::string message;
  std::string fix;
};

std::string format_text(const char* format, ...) __attribute__((format(printf, 1, 2)));

// What an instruction's `check` reports to. Messages name the operand, and leave out the instruction and its place.
// `fail` throws a Violation, which stops the launch as a fault on the card would. After the others it goes on.
class Rules {
 public:
  Rules(const Generation& generation, CoreKind core) : generation_(generation), core_(core) {}

  const Generation& generation() const { return generation_; }
  CoreKind core() const { return core_; }

  // The operand lies in one of `spaces`, starts inside that memory, and is aligned as that memory demands.
  void operand(const char* name, const Ref& ref, EnumSet<Space> spaces) const {
    operand(name, ref, spaces, generation_.alignment[ref.space]);
  }
  // The same with another alignment, a power of two.
  void operand(const char* name, const Ref& ref, EnumSet<Space> spaces, uint32_t alignment) const {
    const bool inside = ref.space == Space::GM || static_cast<uint64_t>(ref.offset) < generation_.bytes[ref.space];
    if (ref.space == Space::WORK && spaces.contains(Space::UB)) spaces = Space::WORK;
    if (!spaces.contains(ref.space) || !inside || (ref.offset & (alignment - 1)) != 0) {
      reject_operand(name, ref, spaces, alignment);
    }
  }
  void range(const char* name, int64_t value, int64_t least, int64_t most) const {
    if (value < least || value > most) reject_range(name, value, least, most);
  }
  void type(const char* name, DType type, DTypeSet accepted) const {
    if (!accepted.contains(type)) reject_type(name, type, accepted);
  }

  [[noreturn]] static void fail(FindingKind kind, std::string message, std::string fix = {});
  void warn(FindingKind kind, std::string message, std::string fix = {});
  void report_error(FindingKind kind, std::string message, std::string fix = {});

  std::vector<Violation>& warnings() { return warnings_; }

 private:
  [[noreturn]] void reject_operand(const char* name, const Ref& ref, EnumSet<Space> spaces, uint32_t alignment) const;
  [[noreturn]] static void reject_range(const char* name, int64_t value, int64_t least, int64_t most);
  [[noreturn]] void reject_type(const char* name, DType type, DTypeSet accepted) const;

  const Generation& generation_;
  CoreKind core_;
  std::vector<Violation> warnings_;
};

}  // namespace ascemu
