#pragma once

#include <vector>

#include "emu/execute/regs/function_run.h"

namespace ascemu {

// A function that has run with its log, and can stand for others of its form: those that differ from it only in the
// first address or scalar of each step. What they touch is what it touched, moved step by step.
class KeptFunction {
 public:
  explicit KeptFunction(regs::StagedMemory& memory) : run_(memory) {}

  // The same for all functions of one form.
  static uint64_t hash_of_form(const RegProgram& program);

  FunctionRun& run() { return run_; }
  // After `run()` has passed with this program.
  void keep(const RegProgram& program, const Footprint& touched, const Generation& generation);

  enum class Match : uint8_t { None, Moved, Exact };
  Match match(const VectorFunction& function, const RegProgram& program, const LocalMemory& memory);
  // For the program that has just matched.
  void add_accesses(const RegProgram& program, Footprint& touched) const;

 private:
  struct Bytes {
    int64_t begin = INT32_MAX;
    int64_t end = INT32_MIN;

    Bytes operator+(int64_t by) const { return {begin + by, end + by}; }
    bool meets(const Bytes& other) const { return begin < other.end && other.begin < end; }
    void widen(const Bytes& by) { *this = {std::min(begin, by.begin), std::max(end, by.end)}; }
  };
  // A load or a store.
  struct Mover {
    uint32_t step = 0;
    // Its first record, and the address there.
    uint32_t record = 0;
    int32_t address = 0;
    bool stores = false;
    // Around the bytes that matter, and around those and all its addresses.
    Bytes touched;
    Bytes reach;
  };

  bool moves_harmlessly(int64_t memory_bytes) const;

  FunctionRun run_;
  const Generation* generation_ = nullptr;
  std::vector<RegRecord> records_;
  std::vector<RegStep> steps_;
  // The records in which another function of this form may differ.
  std::vector<uint32_t> free_records_;
  std::vector<Mover> movers_;
  Footprint touched_;
  // By step: how far the program that has just matched lies from this one.
  std::vector<int64_t> distances_;
};

}  // namespace ascemu
