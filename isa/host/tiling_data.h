#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// A host tiling struct is laid out as the plain struct with the same fields, with each nested struct on 8 bytes.

namespace ascemu::host {

// Reports a buffer that would lose more than the struct's tail padding, and leaves it untouched.
void save_tiling(const char* name, const void* tiling, size_t bytes, size_t alignment, void* buffer, size_t capacity);

// After SetDataPtr, a struct stands for the buffer. It is copied there when it is asked its size, and when it ends.
void bind_tiling(const char* name, const void* tiling, size_t bytes, void* buffer);
void flush_tiling(const void* tiling, const char* name, bool ends);

}  // namespace ascemu::host

namespace optiling {

// The vendor's structs derive from this. Ours convert to it, since a base would move their fields.
struct TilingDef {
  size_t GetDataSize() const { return bytes; }
  void SaveToBuffer(void* buffer, size_t capacity) const {
    ::ascemu::host::save_tiling(name, tiling, bytes, alignment, buffer, capacity);
  }
  // It lasts as long as the thread.
  TilingDef& kept() const;

  const char* name;
  const void* tiling;
  size_t bytes;
  size_t alignment;
};

}  // namespace optiling

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define BEGIN_TILING_DATA_DEF(Name)                                                                    \
  class Name {                                                                                         \
   public:                                                                                             \
    Name() { std::memset(static_cast<void*>(this), 0, sizeof(Name)); }                                 \
    explicit Name(void* buffer) : Name() { SetDataPtr(buffer); }                                       \
    Name(const Name&) = default;                                                                       \
    Name& operator=(const Name&) = default;                                                            \
    ~Name() { ::ascemu::host::flush_tiling(this, #Name, true); }                                       \
    size_t GetDataSize() const {                                                                       \
      ::ascemu::host::flush_tiling(this, #Name, false);                                                \
      return __is_empty(Name) ? 0 : sizeof(Name);                                                      \
    }                                                                                                  \
    void SetDataPtr(void* buffer) { ::ascemu::host::bind_tiling(#Name, this, GetDataSize(), buffer); } \
    void SaveToBuffer(void* buffer, size_t capacity) const {                                           \
      ::ascemu::host::save_tiling(#Name, this, GetDataSize(), alignof(Name), buffer, capacity);        \
    }                                                                                                  \
    operator ::optiling::TilingDef&() const {                                                          \
      return ::optiling::TilingDef{#Name, this, GetDataSize(), alignof(Name)}.kept();                  \
    }

#define TILING_DATA_FIELD_DEF(Type, name)          \
  void set_##name(Type value) { name##_ = value; } \
  Type get_##name() const { return name##_; }      \
  Type name##_;

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                      \
  void set_##name(const Type* values) { std::memmove(name##_, values, sizeof(name##_)); } \
  Type* get_##name() { return name##_; }                                                  \
  const Type* get_##name() const { return name##_; }                                      \
  Type name##_[count];

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) alignas(8) Type name;
// NOLINTEND(bugprone-macro-parentheses)

#define END_TILING_DATA_DEF \
  }                         \
  ;

#ifdef ASCEMU_OP_HOST
#include "isa/host/op_host.h"
#define REGISTER_TILING_DATA_CLASS(owner, Name) \
  ASCEMU_AT_LOAD = ::ascemu::host::register_tiling_struct(#owner, ::ascemu::host::reflect<Name>(#Name));
#else
#define REGISTER_TILING_DATA_CLASS(owner, Name)
#endif
