#include "isa/host/tiling_data.h"

#include <algorithm>
#include <cstdio>

#include "isa/host/registered.h"

namespace optiling {
namespace {

constexpr size_t kNestedAlignment = 8;

size_t aligned_up(size_t bytes, size_t alignment) { return (bytes + alignment - 1) / alignment * alignment; }

ptrdiff_t distance_to(const void* member, const TilingDef* owner) {
  return static_cast<const std::byte*>(member) - reinterpret_cast<const std::byte*>(owner);
}

void note_filled(const char* name) {
  for (const auto& [owner, reflection] : ascemu::host::registered().tiling_structs) {
    if (std::strcmp(reflection.name, name) == 0) ascemu::host::note_tiling_struct(reflection);
  }
}

}  // namespace

struct TilingDef::Layout {
  struct Field {
    const char* type_name;
    const char* name;
    ascemu::host::FieldType type;
    size_t offset;
    // From the object to the member that holds the number or the nested struct; 0 for an array.
    ptrdiff_t member;
    bool is_nested = false;

    std::byte* member_of(const TilingDef* owner) const {
      return const_cast<std::byte*>(reinterpret_cast<const std::byte*>(owner)) + member;
    }
    TilingDef& nested_in(const TilingDef* owner) const { return *reinterpret_cast<TilingDef*>(member_of(owner)); }
  };

  const char* name;
  std::vector<Field> fields;
  size_t end = 0;
  size_t alignment = 1;
};

TilingDef::TilingDef(const char* name) : ascemu_layout_(new Layout{name}) {}

size_t TilingDef::GetDataSize() const { return aligned_up(ascemu_layout_->end, ascemu_layout_->alignment); }

void TilingDef::SaveToBuffer(void* buffer, size_t capacity) const {
  const size_t bytes = GetDataSize();
  if (buffer == nullptr || capacity + ascemu_layout_->alignment <= bytes) {
    std::fprintf(stderr, "ascemu: error: %s::SaveToBuffer needs %zu bytes, and the buffer has %zu\n",
                 ascemu_layout_->name, bytes, buffer == nullptr ? 0 : capacity);
    return;
  }
  std::memmove(buffer, ascemu_data_.get(), std::min(bytes, capacity));
  note_filled(ascemu_layout_->name);
}

void TilingDef::SetDataPtr(void* buffer) {
  if (buffer == nullptr) return;
  ascemu_bind({std::shared_ptr<void>(), static_cast<std::byte*>(buffer)});
  note_filled(ascemu_layout_->name);
}

void TilingDef::ascemu_load(const void* plain) {
  std::memmove(ascemu_data_.get(), plain, GetDataSize());
  for (const Layout::Field& field : ascemu_layout_->fields) {
    if (field.is_nested) {
      field.nested_in(this).ascemu_load(ascemu_at(field.offset));
    } else if (field.member != 0) {
      std::memcpy(field.member_of(this), ascemu_at(field.offset), field.type.bytes);
    }
  }
}

void TilingDef::ascemu_list_fields(ascemu::host::FieldSink& sink, const void* object) const {
  sink.punctuation("{\n", "", "");
  for (const Layout::Field& field : ascemu_layout_->fields) {
    const std::byte* address = static_cast<const std::byte*>(object) + field.offset;
    sink.field(field.type_name, field.name, field.type, address);
    if (field.is_nested) field.nested_in(this).ascemu_list_fields(sink, address);
  }
  sink.punctuation("}\n", "", "");
}

size_t TilingDef::ascemu_add(const char* type_name, const char* name, ascemu::host::FieldType type, size_t alignment,
                             const void* member) {
  Layout& layout = *ascemu_layout_;
  const size_t offset = aligned_up(layout.end, alignment);
  layout.fields.push_back({type_name, name, type, offset, member != nullptr ? distance_to(member, this) : 0});
  layout.end = offset + type.bytes * std::max<size_t>(type.count, 1);
  layout.alignment = std::max(layout.alignment, alignment);
  return offset;
}

size_t TilingDef::ascemu_add(const char* name, const TilingDef& nested) {
  // In the kernel, an empty struct takes a byte.
  const size_t bytes = std::max<size_t>(nested.GetDataSize(), 1);
  const size_t offset = ascemu_add(nested.ascemu_layout_->name, name, {'s', bytes}, kNestedAlignment, &nested);
  ascemu_layout_->fields.back().is_nested = true;
  return offset;
}

void TilingDef::ascemu_allocate() {
  const auto words = std::make_shared<std::vector<uint64_t>>(GetDataSize() / sizeof(uint64_t) + 1);
  ascemu_bind({words, reinterpret_cast<std::byte*>(words->data())});
}

void TilingDef::ascemu_bind(const std::shared_ptr<std::byte>& data) {
  ascemu_data_ = data;
  for (const Layout::Field& field : ascemu_layout_->fields) {
    if (field.is_nested) field.nested_in(this).ascemu_bind({data, data.get() + field.offset});
  }
}

}  // namespace optiling
