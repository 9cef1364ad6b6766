#include "emu/op/buffer.h"

#include "emu/base/file_kind.h"
#include "emu/system/session.h"

namespace ascemu::op {

void Buffer::plan_result(const TensorText* output, const TensorSource* expectation) {
  is_result |= output != nullptr || expectation != nullptr;
  if (output != nullptr && !output->source.empty()) {
    save_to = std::filesystem::absolute(output->source);
    check_replaceable("--output", save_to, has_ending(save_to.native(), ".npy") ? FileKind::Npy : FileKind::Data);
    if (std::filesystem::is_directory(save_to) || !std::filesystem::is_directory(save_to.parent_path())) {
      refuse("{} needs a file in a folder that exists, not '{}'", output->label, output->source);
    }
  }
  if (expectation == nullptr) return;
  TensorSource shaped = *expectation;
  if (!shaped.shape) shaped.shape = tensor.shape;
  expected = shaped.make(*tensor.type, 0);
  if (std::ssize(expected->bytes) != expected->size_in_bytes()) refuse("{} needs values", expectation->label);
}

void Buffer::upload() {
  address = tensor.bytes.empty() ? allocate_blocks(name, tensor.size_in_bytes()) : upload_bytes(name, tensor.bytes);
}

void Buffer::download() {
  tensor.bytes.resize(tensor.size_in_bytes());
  if (tensor.bytes.empty()) return;
  session::apply(
      {.kind = HostEvent::Kind::Read, .offset = *session::gm_offset(address), .bytes = std::ssize(tensor.bytes)},
      tensor.bytes.data());
}

void* allocate_blocks(std::string_view name, int64_t bytes) {
  void* address = bytes >= 0 ? session::allocate(std::max<int64_t>(bytes, 1)) : nullptr;
  if (address == nullptr) refuse("GM has no room for the {} bytes of {}", static_cast<uint64_t>(bytes), name);
  return address;
}

void* upload_bytes(std::string_view name, std::string_view bytes) {
  void* address = allocate_blocks(name, std::ssize(bytes));
  if (bytes.empty()) return address;
  session::apply({.kind = HostEvent::Kind::Write,
                  .offset = *session::gm_offset(address),
                  .bytes = std::ssize(bytes),
                  .data = std::as_bytes(std::span(bytes))});
  return address;
}

void* upload_list(std::string_view name, const std::vector<const Buffer*>& tensors) {
  std::vector<uint64_t> words(1);
  for (uint64_t index = 0; index < tensors.size(); ++index) {
    const Dims& shape = tensors[index]->tensor.shape;
    words.push_back(shape.size() | (index == 0 ? tensors.size() : index) << 32);
    words.insert(words.end(), shape.begin(), shape.end());
    if (shape.empty()) words.push_back(1);
  }
  words[0] = words.size() * sizeof(uint64_t);
  for (const Buffer* buffer : tensors) words.push_back(reinterpret_cast<uintptr_t>(buffer->address));
  return upload_bytes(name, {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint64_t)});
}

}  // namespace ascemu::op
