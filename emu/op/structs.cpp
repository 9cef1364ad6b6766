#include "emu/op/structs.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <set>

namespace ascemu::op {
namespace {

class LayoutBuilder final : public host::FieldSink {
 public:
  LayoutBuilder(Field& root, std::span<const std::byte> object) : open_{&root}, object_(object) {}

  void punctuation(const char* format, const char* type_name, const char* name) override {
    const std::string_view text = format;
    if (text.ends_with('=')) add({name, type_name, {'s'}});
    // A base class has no name, and its fields count as those of the derived one.
    if (text.ends_with("{\n")) open_.push_back(just_named_ != nullptr ? just_named_ : open_.back());
    if (text.ends_with("}\n")) open_.pop_back();
    if (text.ends_with("{\n") || text.ends_with("}\n")) just_named_ = nullptr;
  }

  void field(const char* type_name, const char* name, host::FieldType type, const void* address) override {
    const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(object_.data());
    // A bit-field arrives as a copy.
    if (offset < object_.size()) add({name, type_name, type, offset});
  }

 private:
  void add(Field field) {
    Field& added = open_.back()->members.emplace_back(std::move(field));
    just_named_ = added.type.kind == 's' ? &added : nullptr;
  }

  std::vector<Field*> open_;
  Field* just_named_ = nullptr;
  std::span<const std::byte> object_;
};

NpyType npy_type(const Field& field) { return {field.type.kind, static_cast<uint32_t>(field.type.bytes)}; }

size_t count_of(const Field& field) { return std::max<size_t>(field.type.count, 1); }

std::string member_path(const std::string& parent, const Field& member) {
  return parent.empty() || member.name.empty() ? parent + member.name : parent + "." + member.name;
}

std::string element_path(const std::string& path, const Field& field, size_t index) {
  return field.type.count != 0 ? fmt::format("{}[{}]", path, index) : path;
}

std::string values_text(const Field& field, const char* first) {
  std::vector<std::string> values(count_of(field));
  for (size_t i = 0; i < values.size(); ++i) values[i] = element_text(npy_type(field), first + i * field.type.bytes);
  if (field.type.count == 0) return values[0];
  // Tilings have long arrays of which they use the start.
  const size_t used =
      values.rend() - std::find_if(values.rbegin(), values.rend(), [](auto& text) { return text != "0"; });
  if (values.size() - used > 8) {
    values[used] = fmt::format("and {} zeros", values.size() - used);
    values.resize(used + 1);
  }
  return fmt::format("[{}]", fmt::join(values, ", "));
}

void append_fields(const Field& field, const std::string& path, std::string_view bytes, std::string& text) {
  if (field.type.kind != 's') {
    if (field.offset + field.type.bytes * count_of(field) > bytes.size()) return;
    text += fmt::format("  {} = {}\n", path, values_text(field, &bytes[field.offset]));
    return;
  }
  for (size_t i = 0; i < count_of(field) && i * field.type.bytes <= bytes.size(); ++i) {
    for (const Field& member : field.members) {
      append_fields(member, member_path(element_path(path, field, i), member), bytes.substr(i * field.type.bytes),
                    text);
    }
  }
}

class JsonFiller {
 public:
  explicit JsonFiller(const std::string& label) : label_(label) {}

  void fill(const Field& field, const std::string& path, const nlohmann::json& value, char* bytes) const {
    if (field.type.count == 0) return fill_element(field, path, value, bytes);
    const std::vector<const nlohmann::json*> elements = flattened(value);
    if (!value.is_array() || elements.size() > field.type.count) {
      refuse("{}: {} must be a list of at most {} values", label_, path, field.type.count);
    }
    for (size_t i = 0; i < elements.size(); ++i) {
      fill_element(field, element_path(path, field, i), *elements[i], bytes + i * field.type.bytes);
    }
  }

 private:
  static std::vector<const nlohmann::json*> flattened(const nlohmann::json& value) {
    if (!value.is_array()) return {&value};
    std::vector<const nlohmann::json*> all;
    for (const nlohmann::json& each : value) std::ranges::copy(flattened(each), std::back_inserter(all));
    return all;
  }

  static std::optional<Number> number_in(const nlohmann::json& value) {
    if (value.is_number_float()) return value.get<double>();
    return parse_number(value.is_string() ? value.get<std::string>() : value.dump());
  }

  void fill_element(const Field& field, const std::string& path, const nlohmann::json& value, char* bytes) const {
    if (field.type.kind == 's') return fill_members(field, path, value, bytes);
    const std::optional<Number> number = is_number(npy_type(field)) ? number_in(value) : std::nullopt;
    if (!number || !store_number(npy_type(field), *number, bytes + field.offset)) {
      refuse("{}: {} is {}, which its type {} cannot hold", label_, path, value.dump(), field.type_name);
    }
  }

  void fill_members(const Field& field, const std::string& path, const nlohmann::json& value, char* bytes) const {
    std::vector<std::string> names;
    names.reserve(field.members.size());
    for (const Field& member : field.members) names.push_back(member.name);
    const std::string whole = path.empty() ? "the struct" : path;
    if (!value.is_object()) refuse("{}: {} must be an object with {}", label_, whole, fmt::join(names, ", "));
    for (const auto& [key, given] : value.items()) {
      if (std::ranges::count(names, key) != 0) continue;
      refuse("{}: {} has no field '{}'; it has {}", label_, whole, key, fmt::join(names, ", "));
    }
    for (const Field& member : field.members) {
      if (!value.contains(member.name)) refuse("{}: {} is missing", label_, member_path(path, member));
      fill(member, member_path(path, member), value[member.name], bytes);
    }
  }

  const std::string& label_;
};

std::string unqualified(const std::string& name) { return name.substr(name.find_last_of(": ") + 1); }

class Declarations {
 public:
  explicit Declarations(const std::map<std::string, host::Reflection>& structs) {
    for (const auto& [owner, reflection] : structs) waiting_.emplace(unqualified(reflection.name), reflection);
    while (!waiting_.empty()) declare(std::string(waiting_.begin()->first));
  }

  std::string text;

 private:
  // A struct that is not registered is the library's, which the kernel's headers declare.
  void declare(const std::string& name) {
    const auto entry = waiting_.extract(name);
    if (entry.empty()) return;
    std::string body;
    for (const Field& field : layout_of(entry.mapped()).members) {
      std::string type = unqualified(field.type_name);
      if (field.type.kind == 's') {
        declare(type);
        type.insert(0, "alignas(8) ");
      } else if (const ElementType* element = find_element_type(npy_type(field))) {
        type = element->spelling;
      }
      body += fmt::format(" {} {}{}{{}};", type, field.name,
                          field.type.count != 0 ? fmt::format("[{}]", field.type.count) : "");
    }
    text += fmt::format("struct {} {{{} }}; ", name, body);
  }

  std::map<std::string, host::Reflection> waiting_;
};

}  // namespace

Field layout_of(const host::Reflection& reflection) {
  Field root{"", reflection.name, reflection.type};
  const std::vector<std::byte> object(reflection.type.bytes);
  LayoutBuilder builder(root, object);
  reflection.list_fields(builder, object.data());
  return root;
}

std::string fields_text(const Field& layout, std::string_view bytes) {
  std::string text;
  append_fields(layout, "", bytes, text);
  return text;
}

std::string words_text(std::string_view bytes) {
  constexpr size_t kWord = sizeof(uint32_t);
  if (bytes.size() < kWord) return "";
  return fields_text({"", "", {'s'}, 0, {{"words", "", {'u', kWord, bytes.size() / kWord}}}}, bytes);
}

std::string struct_from_json(const Field& layout, std::string_view json, const std::string& label) {
  std::string bytes(layout.type.bytes, '\0');
  try {
    JsonFiller(label).fill(layout, "", nlohmann::json::parse(json, nullptr, true, /*ignore_comments=*/true),
                           bytes.data());
  } catch (const nlohmann::json::exception& error) {
    refuse("{}: {}", label, std::strchr(error.what(), ' ') + 1);
  }
  return bytes;
}

std::string declarations_of(const std::map<std::string, host::Reflection>& tiling_structs) {
  return Declarations(tiling_structs).text;
}

}  // namespace ascemu::op
