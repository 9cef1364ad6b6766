#include <fmt/core.h>

#include "emu/analysis/debug/core_state.h"
#include "emu/analysis/debug/thread_table.h"
#include "emu/base/exit_status.h"
#include "ui/inspect/answers.h"

namespace ascemu::inspect {
namespace {

void describe_pipes(const Inquiry& inquiry, CoreSlot slot, Json& json, std::string& text) {
  const debug::Catalog& catalog = inquiry.catalog();
  text += fmt::format("\nPipes of {}, at an estimated {:.3f} us\n", inquiry.core.name(), json["time_us"].get<double>());
  for (const debug::PipeState& pipe : debug::pipe_states(inquiry.debugger, slot)) {
    Json& row = json["pipes"][name_of(pipe.pipe)];
    row["activity"] = debug::activity_name(pipe.activity);
    text += fmt::format("  {:<5} {}", name_of(pipe.pipe), debug::activity_name(pipe.activity));
    if (pipe.activity == debug::PipeState::Activity::Waiting) {
      const std::string awaited = debug::awaited_by(catalog, catalog.at(*pipe.head));
      row["waits_for"] = awaited;
      text += " for " + awaited;
    }
    if (pipe.head) {
      row["instruction"] = instruction_json(catalog, *pipe.head);
      text += ": " + mention(catalog, *pipe.head);
    }
    text += "\n";
    row["queued"] = pipe.queued;
    row["queue"] = Json::array();
    for (const debug::Ordinal queued : pipe.queue) {
      row["queue"].push_back(instruction_json(catalog, queued));
      text += fmt::format("          then {}\n", mention(catalog, queued));
    }
    if (pipe.queued > pipe.queue.size())
      text += fmt::format("          and {} more\n", pipe.queued - pipe.queue.size());
  }
}

void describe_flags(const Inquiry& inquiry, CoreSlot slot, Json& json, std::string& text) {
  json["flags"] = json["cross_core_counters"] = Json::object();
  std::string lines;
  for (const debug::FlagState& state : debug::flag_states(inquiry.debugger, slot)) {
    if (state.raised == 0) continue;
    json["flags"][flag_name(state.flag)] = state.raised;
    lines +=
        fmt::format("  {}{}\n", flag_name(state.flag), state.raised > 1 ? fmt::format(", {} times", state.raised) : "");
  }
  for (uint32_t id = 0; id < kCrossCoreCounters; ++id) {
    const size_t count = inquiry.debugger.core(inquiry.core).cross_counter(id).raised.size();
    if (count == 0) continue;
    json["cross_core_counters"][cross_flag_name(id)] = count;
    lines += fmt::format("  cross-core flag {}: {}\n", cross_flag_name(id), count);
  }
  text += "\nRaised flags\n" + (lines.empty() ? "  none\n" : lines);
}

void describe_queues(const Inquiry& inquiry, CoreSlot slot, Json& json, std::string& text) {
  json["queue_buffers"] = Json::object();
  for (const auto& [region, after] : debug::queue_buffers(inquiry.debugger, slot)) {
    if (json["queue_buffers"].empty()) text += "\nQueue buffers\n";
    json["queue_buffers"][region.name] = debug::state_name(after);
    text += fmt::format("  {:<20} {}\n", region.name, debug::state_name(after));
  }
}

void describe_registers(const Inquiry& inquiry, Json& json, std::string& text) {
  const Registers& registers = inquiry.debugger.core(inquiry.core).registers();
  for (const Register which : kAll<Register>)
    json["registers"][name_of(which)] = fmt::format("{:#x}", registers[which]);
  const debug::VectorMask mask = debug::mask_register(registers);
  text += "\nRegisters\n";
  text += mask.mode == MaskMode::Count ? fmt::format("  vector mask  counter mode, {} elements\n", mask.low)
                                       : fmt::format("  vector mask  {:016x} {:016x}\n", mask.high, mask.low);
  text += fmt::format("  atomic       {}\n", debug::atomic_text(registers));
}

// A number, or a list of them for a vector type.
Json values_json(const std::vector<Value>& values) {
  Json json;
  for (const Value& value : values) json.push_back(value_json(value));
  return values.size() == 1 ? json[0] : json;
}

void describe_threads(const debug::Debugger& debugger, Json& json, std::string& text) {
  constexpr const char* kLine = "  {:<18} {:>4}  {:<20} {:<14} {}\n";
  text += fmt::format(kLine, "", "warp", "element", "found", "left");
  for (size_t index = 0; index < debugger.inside()->threads().size(); ++index) {
    const debug::ThreadRow row = debug::thread_row(debugger, index);
    json["function"]["threads"].push_back({{"thread", row.number},
                                           {"warp", row.warp},
                                           {"element", row.element},
                                           {"found", values_json(row.found)},
                                           {"left", values_json(row.left)}});
    text += fmt::format(kLine, row.name, row.warp, row.element, debug::values_text(row.found),
                        debug::values_text(row.left));
  }
}

void describe_function(const debug::Debugger& debugger, Json& json, std::string& text) {
  const debug::FunctionCursor& function = *debugger.inside();
  json["function"]["number"] = function.index() + 1;
  json["function"]["of"] = function.size();
  json["function"]["instruction"] = function.current().text;
  text +=
      fmt::format("\nInside it, after {} of {}: {}\n", function.index() + 1, function.size(), function.current().text);
  if (!function.threads().empty()) describe_threads(debugger, json, text);
  for (const BodyView::Register& shown : function.registers()) {
    Json& lanes = json["function"]["registers"][shown.name];
    text += fmt::format("  {:<4} {:<10} ", shown.name, shown.is_mask ? "mask" : spelling_of(shown.type));
    for (uint32_t lane = 0; lane < debug::lanes_of(shown.type); ++lane) {
      const Value value = shown.is_mask ? Value{DType::U8, debug::lane_is_on(shown, shown.type, lane)}
                                        : Value::read(shown.bytes.data(), shown.type, lane);
      lanes.push_back(value_json(value));
      text += (lane == 0 || shown.is_mask ? "" : " ") + value.text();
    }
    text += "\n";
  }
}

}  // namespace

int answer_state(const Inquiry& inquiry) {
  const debug::Debugger& debugger = inquiry.debugger;
  const Insn insn = debugger.effect().instruction.insn();
  Json json;
  json["instruction"] = instruction_json(inquiry.catalog(), debugger.cursor());
  for (const OperandText& operand : describe_operands(insn))
    json["instruction"]["operands"][operand.name] = operand.value;
  json["core"] = inquiry.core.name();
  json["time_us"] = debugger.launch().timing.us(static_cast<double>(debugger.time()));
  const bool executed = debugger.current().entry.fate == debug::Fate::Executed;
  std::string text =
      fmt::format("{} {}\n", executed ? "After" : "Stopped at", mention(inquiry.catalog(), debugger.cursor()));
  if (const std::string call = json["instruction"]["call"]; call.ends_with(')')) text += fmt::format("  {}\n", call);
  text += fmt::format("  {}\n", disassemble(insn));

  if (debugger.inside() != nullptr) describe_function(debugger, json, text);
  const CoreSlot slot = *debugger.launch().slot_of(inquiry.core);
  describe_pipes(inquiry, slot, json, text);
  describe_flags(inquiry, slot, json, text);
  describe_queues(inquiry, slot, json, text);
  describe_registers(inquiry, json, text);
  inquiry.reply(json, text);
  return kExitClean;
}

}  // namespace ascemu::inspect
