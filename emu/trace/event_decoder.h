#pragma once

#include <string>
#include <vector>

#include "emu/trace/bytes.h"
#include "emu/trace/event.h"
#include "emu/trace/trace.h"

namespace ascemu {

// Reads a trace's events in order. Each instruction holds only values of its fields' types; whether an event makes
// sense is for the Player to judge. Throws TraceError.
class EventDecoder {
 public:
  explicit EventDecoder(const Trace& trace) : trace_(trace) {}

  uint64_t position() const { return position_; }
  bool at_end() const { return position_ == trace_.events(); }
  // Valid until the next call.
  const Event& next();
  // Decodes at most one chunk.
  void seek(uint64_t position);

 private:
  struct Pattern {
    const KindMap* map = nullptr;
    SiteId site = 0;
    // As the file has them.
    std::vector<uint64_t> values;
    std::vector<uint64_t> insn;
  };

  void load_chunk();
  void add_pattern(uint64_t kind);
  void read_insn(uint64_t argument);
  void read_outcome(uint64_t argument);
  void read_bare(uint64_t argument);
  void read_host(uint64_t argument);

  const Trace& trace_;
  uint64_t position_ = 0;
  uint64_t chunk_end_ = 0;
  std::string chunk_;
  ByteReader entries_;
  ByteReader checks_;
  std::vector<Pattern> patterns_;
  // A copy, so that it is aligned.
  std::vector<std::byte> payload_;
  Event event_;
};

}  // namespace ascemu
