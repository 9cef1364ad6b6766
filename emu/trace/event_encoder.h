#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "emu/trace/event.h"
#include "emu/trace/event_format.h"

namespace ascemu {

// Gathers events into chunks that decode independently. An instruction is stored as its difference from the last one
// of the same site and kind, called its pattern, so that a loop becomes a repeating string for the compressor.
class EventEncoder {
 public:
  // Kinds are numbered in the order of the calls to `introduce`.
  explicit EventEncoder(std::function<void(const InsnKind&)> introduce) : introduce_(std::move(introduce)) {}

  // `wrote` is the number of bytes that the step wrote, and `digest` the digest after it.
  void execution(const Step& step, int64_t wrote, uint64_t digest);
  void rejection(const Step& step);
  void enqueue(const Step& step);
  void block_begin(CoreSlot core, uint32_t block);
  void block_end(CoreSlot core);
  void bare(BareEvent event);
  void launch_end(LaunchEnd end, uint64_t digest);
  void host(const HostEvent& event);

  uint32_t events() const { return events_; }
  // By all the executions so far.
  uint64_t bytes_written() const { return bytes_written_; }
  bool full() const {
    constexpr size_t kFullBytes = size_t{4} << 20;
    return events_ == kMostChunkEvents || patterns_.size() == kMostChunkPatterns || used_ >= kFullBytes;
  }
  // Also begins the next chunk.
  std::string take_chunk();

 private:
  // A field, and where its bits lie if an instruction is seen as 64-bit words.
  struct FieldBits {
    uint32_t index;
    const Field* field;
    uint64_t mask;
  };
  struct Word {
    uint64_t mask = 0;
    std::vector<FieldBits> fields;
  };
  struct Layout {
    uint32_t number = 0;
    std::vector<Word> words;
  };
  struct Pattern {
    const InsnKind* kind = nullptr;
    const Layout* layout = nullptr;
    SiteId site = 0;
    // The site's other pattern, counted from 1.
    uint32_t next = 0;
    std::vector<uint64_t> last;
  };

  const Layout& layout_of(const InsnKind& kind);
  uint32_t pattern_of(const Step& step);
  uint32_t add_pattern(const Step& step);
  void put_step(EventCode code, const Step& step, Event::Outcome outcome);
  void put_changes(Pattern& pattern, const Insn& insn);
  void switch_to(CoreSlot core);
  void put_entry(EventCode code, uint64_t argument) { put(argument << kEventCodeBits | static_cast<uint64_t>(code)); }
  void put(uint64_t number);
  char* room_for(size_t bytes);

  std::function<void(const InsnKind&)> introduce_;
  std::unordered_map<const InsnKind*, Layout> layouts_;
  uint64_t results_ = 0;
  uint64_t bytes_written_ = 0;

  std::vector<Pattern> patterns_;
  // By site, counted from 1.
  std::vector<uint32_t> first_pattern_;
  std::string entries_;
  size_t used_ = 0;
  std::string checks_;
  CoreSlot core_ = 0;
  // It rises last, so a chunk is whole even if a signal cuts an event short.
  uint32_t events_ = 0;
};

}  // namespace ascemu
