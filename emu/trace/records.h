#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "emu/base/finding.h"
#include "emu/base/sites.h"
#include "isa/model/dtype.h"
#include "isa/model/registers.h"

// What a trace holds beside its events and data. Each record is one chunk; docs/traces.md gives the encoding.

namespace ascemu {

struct RunRecord {
  std::string chip;
  // Whether the checker ran, and whether it also noted needless synchronisation.
  bool checked = true;
  bool noted_redundant_sync = false;
  // Events and data refer to pipes and memories by their place in these lists.
  std::vector<std::string> pipes;
  std::vector<std::string> spaces;
};

struct KindRecord {
  struct Field {
    std::string name;
    uint64_t initial = 0;
    std::vector<std::string> enumerators;
  };

  std::string name;
  std::vector<Field> fields;
};

// The next sites in order, and the source files that they are the first to name.
struct SitesRecord {
  struct File {
    std::string name;
    std::string text;
  };

  std::vector<Stack> stacks;
  std::vector<File> files;
};

struct LaunchRecord {
  struct RegisterValue {
    CoreId core;
    Register which = Register::MaskLow;
    uint64_t value = 0;
  };

  LaunchInfo info;
  // Its place among all the launches of the run, recorded or not, from 0. This is what `Finding::launch` counts.
  uint32_t number = 0;
  uint64_t first_event = 0;
  // What launches that were not recorded left in the registers.
  std::vector<RegisterValue> registers;
};

// What an output of the last launch should have held, and did not. A large array takes several of these.
struct ExpectedRecord {
  std::string name;
  int64_t gm_offset = 0;
  // Of the output, and of `bytes`.
  DType type = DType::U8;
  DType expected_type = DType::U8;
  // 0 for an array of one dimension.
  uint64_t columns = 0;
  // The tolerances, as the bits of doubles.
  uint64_t relative = 0;
  uint64_t absolute = 0;
  std::string bytes;
};

struct EndRecord {
  uint32_t launches_run = 0;
  // False if the run died in the middle of a step, so that its findings and its events may disagree.
  bool between_launches = true;
  // Unresolved, and of the whole run.
  std::vector<Finding> findings;
  std::vector<Finding> suppressed;
};

// The memory that the records of one trace may take.
class RecordBudget {
 public:
  // Throws TraceError once it is used up.
  void charge(uint64_t count, uint64_t bytes_each);

 private:
  static constexpr uint64_t kMebibytes = 256;
  uint64_t left_ = kMebibytes << 20;
};

template <class Record>
std::string encode_record(Record record);
template <class Record>
Record decode_record(std::string_view bytes, RecordBudget& budget);

}  // namespace ascemu
