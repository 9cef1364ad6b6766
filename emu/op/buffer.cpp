#include "emu/op/buffer.h"

#include <sys/mman.h>

#include <utility>

#include "emu/base/file_kind.h"
#include "emu/base/mapping.h"
#include "emu/system/system.h"

namespace ascemu::op {
namespace {

void copy_bytes(void* to, const void* from, size_t bytes) {
  const Status status = System::current().copy({to, from, static_cast<int64_t>(bytes)});
  if (!status.ok()) throw std::runtime_error(status.message);
}

}  // namespace

void Buffer::plan_result(const TensorText* output, TensorSource* expectation) {
  is_result |= output != nullptr || expectation != nullptr;
  if (output != nullptr && !output->source.empty()) {
    save_to = std::filesystem::absolute(output->source);
    check_replaceable("--output", save_to, has_ending(save_to.native(), ".npy") ? FileKind::Npy : FileKind::Data);
    if (std::filesystem::is_directory(save_to) || !std::filesystem::is_directory(save_to.parent_path())) {
      refuse("{} needs a file in a folder that exists, not '{}'", output->label, output->source);
    }
  }
  if (expectation == nullptr) return;
  if (!expectation->shape) expectation->shape = tensor.shape;
  expected = expectation->make(*tensor.type, 0);
  if (std::ssize(expected->bytes) != expected->size_in_bytes()) refuse("{} needs values", expectation->label);
}

void Buffer::upload() {
  constexpr size_t kPieceBytes = size_t{8} << 20;
  std::string bytes = std::exchange(tensor.bytes, {});
  address = allocate_blocks(name, tensor.size_in_bytes());
  for (size_t done = 0; done < bytes.size(); done += kPieceBytes) {
    const size_t piece = std::min(kPieceBytes, bytes.size() - done);
    copy_bytes(static_cast<char*>(address) + done, &bytes[done], piece);
    // So that a large tensor is never held twice.
    advise_pages(std::as_writable_bytes(std::span(bytes).subspan(done, piece)), MADV_DONTNEED);
  }
}

std::string_view Buffer::download() const {
  System& system = System::current();
  const auto bytes = static_cast<size_t>(tensor.size_in_bytes());
  std::byte* home = system.machine().gm().base() + *system.gm_offset(address);
  if (bytes != 0) copy_bytes(home, address, bytes);
  return {reinterpret_cast<const char*>(home), bytes};
}

Temporaries::~Temporaries() {
  if (!frees_) return;
  for (void* allocation : allocations_) static_cast<void>(System::current().free(allocation, stream_));
}

void* allocate_blocks(std::string_view name, int64_t bytes) {
  System& system = System::current();
  void* address = nullptr;
  Status status = system.set_default_device(0);
  if (status.ok()) status = system.allocate(bytes == 0 ? 1 : bytes, address);
  if (!status.ok())
    refuse("GM has no room for the {} bytes of {}{}", static_cast<uint64_t>(bytes), name, address_space_hint(bytes));
  return address;
}

void* upload_bytes(std::string_view name, std::string_view bytes) {
  void* address = allocate_blocks(name, std::ssize(bytes));
  if (!bytes.empty()) copy_bytes(address, bytes.data(), bytes.size());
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
