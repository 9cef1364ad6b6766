#include "emu/analysis/debug/thread_table.h"

#include "isa/model/insn/simt/thread.h"

namespace ascemu::debug {

ThreadRow thread_row(const Debugger& debugger, size_t index) {
  const BodyView::Thread& thread = debugger.inside()->threads()[index];
  ThreadRow row{thread.number, thread.number / kWarpThreads, thread.name};
  if (thread.bytes == 0) return row;
  row.place = {Memory::of(thread.at.space, debugger.current().core()),
               {thread.at.offset, thread.at.offset + thread.bytes}};
  row.element = debugger.regions().element_name(row.place, thread.type, debugger.cursor());
  const auto values = [&thread](const std::vector<std::byte>& bytes) {
    std::vector<Value> all(bytes.size() * 8 / bits_of(thread.type));
    for (size_t i = 0; i < all.size(); ++i) all[i] = Value::read(bytes.data(), thread.type, static_cast<int64_t>(i));
    return all;
  };
  row.found = values(thread.found);
  row.left = values(thread.left);
  return row;
}

std::string values_text(const std::vector<Value>& values) {
  std::string text;
  for (const Value& value : values) text.append(text.empty() ? "" : " ").append(value.text());
  return text;
}

}  // namespace ascemu::debug
