#pragma once

#include <cstddef>
#include <type_traits>

// Lists the fields of a user's struct, through Clang's __builtin_dump_struct.

namespace ascemu::host {

// What a field is, or each of its elements. `kind` is NumPy's letter, with 'V' for bfloat16_t; or 's' for a struct,
// 'p' for a pointer and '?' for anything else.
struct FieldType {
  char kind = '?';
  size_t bytes = 0;
  // 0 unless it is an array. The dimensions of a nested one are multiplied.
  size_t count = 0;
};

// Clang walks into aggregates itself, and announces them by their punctuation.
class FieldSink {
 public:
  virtual void punctuation(const char* format, const char* type_name, const char* name) = 0;
  // After a struct come its first element's members.
  virtual void field(const char* type_name, const char* name, FieldType type, const void* address) = 0;

 protected:
  ~FieldSink() = default;
};

// A type, and how to list its fields in an object of it.
struct Reflection {
  const char* name = "";
  FieldType type;
  void (*list_fields)(FieldSink& sink, const void* object) = nullptr;
};

template <class T>
constexpr FieldType field_type() {
  using Element = std::remove_cv_t<std::remove_all_extents_t<T>>;
  if constexpr (std::is_void_v<Element>) {
    return {'u', 1};
  } else if constexpr (std::is_enum_v<T>) {
    return field_type<std::underlying_type_t<T>>();
  } else {
    char kind = std::is_class_v<Element> ? 's' : std::is_pointer_v<Element> ? 'p' : '?';
    if (std::is_integral_v<Element>) kind = std::is_same_v<Element, bool> ? 'b' : std::is_signed_v<Element> ? 'i' : 'u';
    if (std::is_floating_point_v<Element>) kind = 'f';
#ifdef __clang__
    if (std::is_same_v<Element, _Float16>) kind = 'f';
    if (std::is_same_v<Element, __bf16>) kind = 'V';
#endif
    constexpr size_t kBytes = sizeof(Element);
    return {kind, kBytes, std::is_array_v<T> ? sizeof(T) / kBytes : 0};
  }
}

template <class T>
void list_fields(FieldSink& sink, const void* object);

inline void dump_line(FieldSink& sink, const char* format, const char* /*indent*/ = "", const char* type_name = "",
                      const char* name = "") {
  sink.punctuation(format, type_name, name);
}

// Clang passes what it can print as the field itself, and anything else by its address.
template <class Value>
void dump_line(FieldSink& sink, const char* /*format*/, const char* /*indent*/, const char* type_name, const char* name,
               const Value& value) {
  sink.field(type_name, name, field_type<Value>(), static_cast<const void*>(&value));
}

template <class Field>
void dump_line(FieldSink& sink, const char* /*format*/, const char* /*indent*/, const char* type_name, const char* name,
               Field*&& address) {
  sink.field(type_name, name, field_type<Field>(), address);
  list_fields<std::remove_all_extents_t<Field>>(sink, address);
}

template <class T>
void list_fields([[maybe_unused]] FieldSink& sink, [[maybe_unused]] const void* object) {
#ifdef __clang__
  if constexpr (std::is_class_v<T>) __builtin_dump_struct(static_cast<const T*>(object), dump_line, sink);
#endif
}

template <class T>
constexpr Reflection reflect(const char* name = "") {
  return {name, field_type<T>(), list_fields<T>};
}

}  // namespace ascemu::host
