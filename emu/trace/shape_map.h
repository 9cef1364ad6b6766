#pragma once

#include <span>
#include <string>
#include <vector>

#include "emu/core/shape.h"
#include "emu/trace/records.h"

// A trace names its shapes, fields and enumerators. These classes match the names with today's.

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

class ShapeMap {
 public:
  // Throws TraceError for an unknown shape.
  explicit ShapeMap(ShapeRecord record);

  const Shape& shape() const { return *shape_; }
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

  const Shape* shape_;
  std::vector<Mapped> fields_;
};

ShapeRecord record_of(const Shape& shape);

struct Vocabulary {
  EnumMap pipes;
  EnumMap spaces;
  std::vector<ShapeMap> shapes;
};

}  // namespace ascemu
