#pragma once

#include <atomic>
#include <cstdlib>
#include <deque>
#include <memory>

#include "emu/machine/observer.h"
#include "emu/op/buffer.h"

namespace ascemu::op {

// Which line, on which core, last wrote each element of the buffers that it watches.
class Writers final : public Observer {
 public:
  // Watches those that will be compared, which must be in GM already, for as long as it lasts.
  explicit Writers(std::span<const Buffer> buffers);
  ~Writers() override;

  // "written at add.cpp:31 by aiv3", or "never written".
  std::string describe(const Buffer& buffer, int64_t element) const;

  void launch_begin(const Machine& machine) override;
  void after(const Step& step, const Core& core) override;
  bool needs_every_step() const override { return false; }

 private:
  // A site and a core's slot, counted from 1. Racing cores may store at once.
  using Marks = std::unique_ptr<std::atomic<uint32_t>[], decltype(&std::free)>;

  struct Watched {
    void note(int64_t begin, int64_t end, uint32_t mark);

    const void* address;
    int64_t offset;
    int64_t bytes;
    int64_t element_bytes;
    // Most writes are of whole blocks. An element has a mark of its own only after a write to a part of its block.
    Marks blocks;
    Marks elements;
  };

  void watch(const Buffer& buffer);

  std::deque<Watched> watched_;
  std::vector<CoreId> cores_;
};

}  // namespace ascemu::op
