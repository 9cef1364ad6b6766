#include "emu/trace/records.h"

#include <fmt/core.h>

#include <concepts>
#include <limits>
#include <optional>

#include "emu/trace/bytes.h"
#include "emu/trace/variable_types.h"

namespace ascemu {
namespace {

// The members of each struct in the order of the file, for saving and loading alike. A new member goes last: older
// traces then leave it at its default.
void members(auto& io, CoreId& it) { io(it.kind, it.number); }
void members(auto& io, StepId& it) { io(it.core, it.index); }
void members(auto& io, Frame& it) { io(it.function, it.file, it.line, it.user); }
void members(auto& io, Stack& it) { io(it.frames); }
void members(auto& io, Party& it) { io(it.site, it.label, it.core, it.pipe, it.step); }
void members(auto& io, ByteRange& it) { io(it.space, it.begin, it.end); }
void members(auto& io, Finding& it) {
  io(it.kind, it.severity, it.message, it.fix, it.parties, it.bytes, it.count, it.launch);
}
void members(auto& io, LaunchInfo::Argument& it) { io(it.name, it.gm_offset); }
void members(auto& io, LaunchInfo& it) {
  io(it.kernel, it.blocks, it.cube_ratio, it.vector_ratio, it.mixed, it.dynamic_ub_bytes, it.site, it.arguments);
}
void members(auto& io, RunRecord& it) { io(it.chip, it.checked, it.noted_redundant_sync, it.pipes, it.spaces); }
void members(auto& io, KindRecord::Field& it) { io(it.name, it.initial, it.enumerators); }
void members(auto& io, KindRecord& it) { io(it.name, it.fields); }
void members(auto& io, SitesRecord::File& it) { io(it.name, it.text); }
void members(auto& io, SitesRecord& it) { io(it.stacks, it.files); }
void members(auto& io, LaunchRecord::RegisterValue& it) { io(it.core, it.which, it.value); }
void members(auto& io, LaunchRecord& it) { io(it.info, it.number, it.first_event, it.registers); }
void members(auto& io, EndRecord& it) { io(it.launches_run, it.between_launches, it.findings, it.suppressed); }
void members(auto& io, ExpectedRecord& it) {
  io(it.name, it.gm_offset, it.type, it.expected_type, it.columns, it.relative, it.absolute, it.bytes);
}
void members(auto& io, VariableType::Member& it) { io(it.name, it.type, it.bit_offset, it.bits); }
void members(auto& io, VariableType::Constant& it) { io(it.name, it.type, it.value); }
void members(auto& io, VariableType& it) {
  io(it.form, it.name, it.bits, it.length, it.recorded, it.element, it.members, it.constants, it.first_line,
     it.last_line);
}
void members(auto& io, TypesRecord& it) { io(it.types); }

class RecordSaver {
 public:
  void operator()(auto&... values) { (save(values), ...); }
  std::string take() { return std::move(bytes_); }

 private:
  void save(std::string& text) { put_text(bytes_, text); }
  template <class Item>
  void save(std::vector<Item>& items) {
    put_number(bytes_, items.size());
    for (Item& item : items) save(item);
  }
  template <class Item>
  void save(std::optional<Item>& item) {
    put_number(bytes_, item.has_value());
    if (item) save(*item);
  }
  template <class Value>
  void save(Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      put_text(bytes_, name_of(value));
    } else if constexpr (std::signed_integral<Value>) {
      put_number(bytes_, zigzag(value));
    } else if constexpr (std::integral<Value>) {
      put_number(bytes_, value);
    } else {
      RecordSaver inner;
      members(inner, value);
      put_text(bytes_, inner.bytes_);
    }
  }

  std::string bytes_;
};

class RecordLoader {
 public:
  RecordLoader(std::string_view bytes, RecordBudget& budget) : reader_(bytes), budget_(budget) {}

  void operator()(auto&... values) { ((reader_.left() != 0 ? load(values) : void()), ...); }

 private:
  void load(std::string& text) { text = reader_.text(); }
  void load(int64_t& value) { value = static_cast<int64_t>(unzigzag(reader_.number())); }
  template <class Item>
  void load(std::vector<Item>& items) {
    const uint64_t count = reader_.number_up_to(reader_.left());
    budget_.charge(count, sizeof(Item));
    items.resize(count);
    for (Item& item : items) load(item);
  }
  template <class Item>
  void load(std::optional<Item>& item) {
    if (reader_.number_up_to(1) != 0) load(item.emplace(Item{}));
  }
  template <class Value>
  void load(Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      value = enumerator_named<Value>(reader_.text());
    } else if constexpr (std::unsigned_integral<Value>) {
      value = static_cast<Value>(reader_.number_up_to(std::numeric_limits<Value>::max()));
    } else {
      RecordLoader inner(reader_.text(), budget_);
      members(inner, value);
    }
  }

  template <class Enum>
  static Enum enumerator_named(std::string_view name) {
    for (const Enum value : kAll<Enum>) {
      if (name == name_of(value)) return value;
    }
    refuse_newer(fmt::format("the name '{}'", name));
  }

  ByteReader reader_;
  RecordBudget& budget_;
};

}  // namespace

void RecordBudget::charge(uint64_t count, uint64_t bytes_each) {
  if (count > left_ / bytes_each) {
    throw TraceError(fmt::format("the trace's launches, sites and sources exceed the limit of {} MiB", kMebibytes));
  }
  left_ -= count * bytes_each;
}

template <class Record>
std::string encode_record(Record record) {
  RecordSaver saver;
  members(saver, record);
  return saver.take();
}

template <class Record>
Record decode_record(std::string_view bytes, RecordBudget& budget) {
  budget.charge(sizeof(Record) + bytes.size(), 1);
  Record record;
  RecordLoader loader(bytes, budget);
  members(loader, record);
  return record;
}

template std::string encode_record(RunRecord);
template std::string encode_record(KindRecord);
template std::string encode_record(SitesRecord);
template std::string encode_record(LaunchRecord);
template std::string encode_record(EndRecord);
template std::string encode_record(ExpectedRecord);
template std::string encode_record(TypesRecord);
template RunRecord decode_record(std::string_view, RecordBudget&);
template KindRecord decode_record(std::string_view, RecordBudget&);
template SitesRecord decode_record(std::string_view, RecordBudget&);
template LaunchRecord decode_record(std::string_view, RecordBudget&);
template ExpectedRecord decode_record(std::string_view, RecordBudget&);
template TypesRecord decode_record(std::string_view, RecordBudget&);
template EndRecord decode_record(std::string_view, RecordBudget&);

}  // namespace ascemu
