#include "emu/op/parameter_values.h"

#include <algorithm>

#include "emu/base/files.h"
#include "emu/compile/source_text.h"

namespace ascemu::op {
namespace {

NpyType number_type(const host::Reflection& type) { return {type.type.kind, static_cast<uint32_t>(type.type.bytes)}; }

}  // namespace

std::string only_kernel_in(const std::filesystem::path& file, const char* option) {
  std::vector<std::string> names;
  for (const compile::KernelText& kernel : compile::SourceText(read_file(file)).kernels()) {
    if (kernel.is_template) names.push_back(kernel.name + "<...>");
    if (!kernel.is_template && std::ranges::count(names, kernel.name) == 0) names.push_back(kernel.name);
  }
  if (names.size() == 1 && !names[0].ends_with('>')) return names[0];
  if (names.empty()) refuse("name the kernel of {} with {}", file.string(), option);
  refuse("name the kernel with {}; {} has {}", option, file.string(), fmt::join(names, ", "));
}

std::string scalar_bytes(const host::Reflection& type, const std::string& text, const std::string& label) {
  const ElementType* element = find_element_type(number_type(type));
  if (element == nullptr) refuse("{}: ascemu cannot make a value of this parameter's type", label);
  std::string bytes(type.type.bytes, '\0');
  const std::optional<Number> number = parse_number(text);
  if (!number || !store_number(element->npy, *number, bytes.data())) {
    refuse("{} must be a number that {} can hold, not '{}'", label, element->name, text);
  }
  return bytes;
}

const ElementType* pointee_of(const host::Reflection& type) {
  const ElementType* pointee = find_element_type(number_type(type));
  return pointee != nullptr && pointee->code != ge::DT_UINT8 ? pointee : nullptr;
}

// Kernels do take bool and the like through pointers to integers of their size.
bool can_pass_as(const ElementType& given, const ElementType& pointee) {
  return given.npy == pointee.npy ||
         (is_integer(pointee.npy) && given.npy.bytes == pointee.npy.bytes && given.npy.kind != 'f');
}

}  // namespace ascemu::op
