#include "ui/python/callable.h"

#include <cstring>

#include "emu/system/system.h"

namespace ascemu::python {

op::Tensor Argument::tensor(const std::string& label) const {
  const std::vector<std::string> words = op::split(text, " ");
  op::Tensor described{find_element_type(words.at(1))};
  if (described.type == nullptr) op::refuse("{} has the type {}, which no kernel takes", label, words[1]);
  for (const std::string& size : std::span(words).subspan(2)) described.shape.push_back(std::stoll(size));
  if (kind != Kind::Empty && described.size_in_bytes() != std::stoll(words[0])) {
    op::refuse("{} holds {} with an element in each byte, and a kernel takes them packed", label, words[1]);
  }
  return described;
}

Results::Results(const Status& launched, MakeResult make)
    : failed_(!launched.ok() || !System::current().synchronize(StreamId::Default).ok()), make_(make) {}

// What goes wrong here is a finding.
void Results::copy(void* to, const void* gm, int64_t bytes) const {
  System& system = System::current();
  if (bytes == 0) return;
  if (!failed_) return static_cast<void>(system.copy({to, gm, bytes}));
  std::memcpy(to, system.machine().gm().base() + *system.gm_offset(gm), bytes);
}

void Results::deliver(const op::Buffer& buffer) const {
  const op::Tensor& tensor = buffer.tensor;
  const std::string text =
      fmt::format("{} {} {}", tensor.size_in_bytes(), tensor.type->name, fmt::join(tensor.shape, " "));
  if (void* memory = make_(buffer.name.c_str(), text.c_str())) copy(memory, buffer.address, tensor.size_in_bytes());
}

}  // namespace ascemu::python
