#pragma once

#include <atomic>
#include <mutex>

#include "emu/machine/observer.h"
#include "emu/op/buffer.h"

namespace ascemu::op {

// A GM_ADDR has no type, and NumPy saves float64 and int64 unless it is told otherwise. This follows a buffer's first
// copy onto the chip to the instruction that names its type, and warns if that is not the file's.
class FileTypes final : public Observer {
 public:
  void watch(const Buffer& buffer, int64_t gm_offset);

  void after(const Step& step, const Core& core) override;
  void launch_end(const Machine& machine, LaunchEnd end) override;

 private:
  struct Watched {
    std::string name;
    const ElementType* type;
    int64_t begin;
    int64_t end;
    // Where the first core to copy from it put that, while nothing else has been written there.
    std::optional<CoreSlot> core;
    Ref copy;
    std::optional<DType> read_as;
    bool is_settled = false;
  };

  static void follow(const Step& step, Watched& buffer);

  std::mutex mutex_;
  std::vector<Watched> watched_;
  std::atomic<size_t> unsettled_ = 0;
};

}  // namespace ascemu::op
