#pragma once

#include "emu/op/tensor.h"
#include "emu/system/status.h"

namespace ascemu::op {

// A tensor that goes to the kernel in GM, and what becomes of it afterwards.
struct Buffer {
  std::string name;
  Tensor tensor;
  // It is read back and shown, even if it is neither saved nor compared.
  bool is_result = false;
  std::filesystem::path save_to;
  std::optional<Tensor> expected;
  void* address = nullptr;

  // `output` and `expectation` are null if the user gave none.
  void plan_result(const TensorText* output, TensorSource* expectation);
  // Moves the tensor's bytes to GM, which stays undefined if there are none.
  void upload();
  // Reads it back as a host would, checked. The bytes stay where they are in GM.
  std::string_view download() const;
};

// GM that one launch needs. It is freed after the work on its stream, unless the process is about to end anyway.
class Temporaries {
 public:
  Temporaries() = default;
  explicit Temporaries(StreamId stream) : stream_(stream), frees_(true) {}
  ~Temporaries();
  Temporaries(const Temporaries&) = delete;

  StreamId stream() const { return stream_; }
  void* keep(void* allocation) { return allocations_.emplace_back(allocation); }

 private:
  StreamId stream_ = StreamId::Default;
  bool frees_ = false;
  std::vector<void*> allocations_;
};

// The rest of the last block is the allocator's padding, so an access to it is reported.
void* allocate_blocks(std::string_view name, int64_t bytes);
void* upload_bytes(std::string_view name, std::string_view bytes);
// What ListTensorDesc reads.
void* upload_list(std::string_view name, const std::vector<const Buffer*>& tensors);

}  // namespace ascemu::op
