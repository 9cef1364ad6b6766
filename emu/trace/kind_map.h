#pragma once

#include <span>
#include <string>
#include <vector>

#include "emu/execute/insn.h"
#include "emu/trace/records.h"

// A trace names its kinds, fields and enumerators. These classes match the names with today's.

namespace ascemu {

class EnumMap {
 public:
  EnumMap() = default;
  EnumMap(std::vector<std::string> recorded, std::span<const char* const> known);

  // Today's value for a recorded one. Throws TraceError if there is none.
  uint64_t operator()(uint64_t recorded) const {
    if (recorded >= values_.size() || values_[recorded] == kUnknown) refuse(recorded);
    return values_[recorded];
  }

 private:
  static constexpr uint16_t kUnknown = UINT16_MAX;
  [[noreturn]] void refuse(uint64_t recorded) const;

  std::vector<std::string> names_;
  std::vector<uint16_t> values_;
};

template <class Enum>
std::span<const char* const> enumerator_names() {
  static const char* const* const names = split_enumerators(enumerator_list(Enum{}));
  return {names, kEnumSize<Enum>};
}

class KindMap {
 public:
  // Throws TraceError for an unknown kind.
  explicit KindMap(KindRecord record);

  const InsnKind& kind() const { return *kind_; }
  size_t fields() const { return fields_.size(); }
  uint64_t initial(size_t field) const { return fields_[field].initial; }
  // Stores a recorded value in an instruction of today's layout. Throws TraceError if it does not fit.
  void set(void* insn, size_t field, uint64_t value) const;

 private:
  struct Mapped {
    std::string name;
    uint64_t initial = 0;
    // Null for a field of a newer release, which is harmless as long as it keeps its default.
    const Field* field = nullptr;
    EnumMap enumerators;
  };

  const InsnKind* kind_;
  std::vector<Mapped> fields_;
};

KindRecord record_of(const InsnKind& kind);

struct Vocabulary {
  EnumMap pipes;
  EnumMap spaces;
  std::vector<KindMap> kinds;
};

}  // namespace ascemu
