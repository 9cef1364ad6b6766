#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "emu/base/finding.h"
#include "emu/machine/global_memory.h"
#include "emu/trace/element_types.h"

namespace ascemu {

// A range of GM that recorded launches wrote to, as it was at one moment.
struct Output {
  // Of the kernel's argument.
  std::string name;
  std::optional<DType> type;
  int64_t offset = 0;
  std::vector<std::byte> bytes;
  // For each byte, whether a launch wrote it.
  std::vector<bool> written;
  // How many host events and launches had ended.
  uint64_t moment = 0;
};

class OutputCollector final : public Observer {
 public:
  // What the host copies back, or each allocation that a launch has written, when that launch ends.
  enum class When : uint8_t { HostReads, LaunchEnds };

  // Throws TraceError once the outputs exceed the limit.
  OutputCollector(When when, int64_t memory_limit) : when_(when), room_(memory_limit) {}

  std::vector<Output>& outputs() { return outputs_; }

  bool serial() const override { return true; }
  void host(const HostEvent& event, const Machine& machine) override;
  void after(const Step& step, const Core& core) override;
  void launch_end(const Machine& machine, LaunchEnd end) override;

 private:
  struct Written {
    std::vector<bool> bytes;
    // Of the launch that wrote last.
    uint32_t launch = 0;
    std::vector<LaunchInfo::Argument> arguments;
    // By where each begins to hold.
    std::map<int64_t, DType> types;
  };

  Written& written_in(const GlobalMemory::Allocation& allocation);
  void move(const HostEvent& event, const GlobalMemory& gm);
  void capture(int64_t offset, int64_t bytes, const GlobalMemory& gm);

  When when_;
  int64_t room_;
  uint64_t moment_ = 0;
  ElementTypes types_;
  // By allocation.
  std::map<int64_t, Written> written_;
  std::vector<Output> outputs_;
};

struct Writer {
  // It has no core for a copy by the host.
  Party party;
  std::string instruction;
};

// Finds what last wrote to some bytes of an output.
class WriterWatch final : public Observer {
 public:
  WriterWatch(const Output& output, int64_t first, int64_t bytes)
      : begin_(output.offset + first), end_(begin_ + bytes), moments_left_(output.moment) {}

  const std::optional<Writer>& writer() const { return writer_; }

  bool serial() const override { return true; }
  void host(const HostEvent& event, const Machine& machine) override;
  void after(const Step& step, const Core& core) override;
  void launch_end(const Machine& /*machine*/, LaunchEnd /*end*/) override { --moments_left_; }

 private:
  bool watches(int64_t begin, int64_t end) const { return moments_left_ > 0 && begin < end_ && begin_ < end; }

  int64_t begin_;
  int64_t end_;
  int64_t moments_left_;
  std::optional<Writer> writer_;
};

}  // namespace ascemu
