#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "isa/host/layout.h"

namespace optiling {

// The base of a host tiling struct. Its fields lie in a buffer, laid out as the plain struct with the same fields, with
// each nested struct on 8 bytes. A copy shares that buffer: tilings fill in a copy and save the original.
class TilingDef {
 public:
  size_t GetDataSize() const;
  // Reports a buffer that would lose more than the struct's tail padding, and leaves it untouched.
  void SaveToBuffer(void* buffer, size_t capacity) const;
  // From here on, fields are set in this buffer.
  void SetDataPtr(void* buffer);

  // Sets every field from the plain struct.
  void ascemu_load(const void* plain);
  // As for the plain struct at `object`.
  void ascemu_list_fields(ascemu::host::FieldSink& sink, const void* object) const;

 protected:
  explicit TilingDef(const char* name);

  // These are called for each field in turn, and return its place in the buffer. A number's `member` is its copy of
  // the value, which its getter reads.
  size_t ascemu_add(const char* type_name, const char* name, ascemu::host::FieldType type, size_t alignment,
                    const void* member);
  size_t ascemu_add(const char* name, const TilingDef& nested);
  // After the last.
  void ascemu_allocate();
  std::byte* ascemu_at(size_t offset) const { return ascemu_data_.get() + offset; }

 private:
  struct Layout;

  void ascemu_bind(const std::shared_ptr<std::byte>& data);

  std::shared_ptr<Layout> ascemu_layout_;
  std::shared_ptr<std::byte> ascemu_data_;
};

}  // namespace optiling

namespace ascemu::host {

template <class Tiling>
Reflection reflect_tiling(const char* name) {
  return {name, {'s', Tiling().GetDataSize()}, [](FieldSink& sink, const void* object) {
            Tiling().ascemu_list_fields(sink, object);
          }};
}

}  // namespace ascemu::host

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define BEGIN_TILING_DATA_DEF(Name)                  \
  class Name : public ::optiling::TilingDef {        \
   public:                                           \
    Name() : TilingDef(#Name) { ascemu_allocate(); } \
    explicit Name(void* buffer) : Name() { SetDataPtr(buffer); }

#define TILING_DATA_FIELD_DEF(Type, name)                               \
  void set_##name(Type value) {                                         \
    name##_ = value;                                                    \
    std::memcpy(ascemu_at(ascemu_place_##name), &value, sizeof(value)); \
  }                                                                     \
  Type get_##name() const { return name##_; }                           \
  Type name##_{};                                                       \
  size_t ascemu_place_##name = ascemu_add(#Type, #name, ::ascemu::host::field_type<Type>(), alignof(Type), &name##_);

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                               \
  void set_##name(const Type* values) { std::memmove(get_##name(), values, sizeof(Type[count])); } \
  Type* get_##name() const { return reinterpret_cast<Type*>(ascemu_at(ascemu_place_##name)); }     \
  size_t ascemu_place_##name =                                                                     \
      ascemu_add(#Type, #name, ::ascemu::host::field_type<Type[count]>(), alignof(Type), nullptr);

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
  Type name;                                     \
  size_t ascemu_place_##name = ascemu_add(#name, name);
// NOLINTEND(bugprone-macro-parentheses)

#define END_TILING_DATA_DEF \
  }                         \
  ;

#ifdef ASCEMU_OP_HOST
#include "isa/host/op_host.h"
#define REGISTER_TILING_DATA_CLASS(owner, Name) \
  ASCEMU_AT_LOAD = ::ascemu::host::register_tiling_struct(#owner, ::ascemu::host::reflect_tiling<Name>(#Name));
#else
#define REGISTER_TILING_DATA_CLASS(owner, Name)
#endif
