#include "emu/system/host_findings.h"

namespace ascemu {
namespace {

thread_local const Frame* line_of_script = nullptr;

}  // namespace

ScriptCaller::ScriptCaller(Frame line) : line_(std::move(line)), outer_(std::exchange(line_of_script, &line_)) {}

ScriptCaller::~ScriptCaller() { line_of_script = outer_; }

bool ScriptCaller::exists() { return line_of_script != nullptr; }

SiteId HostFindings::caller(std::vector<uintptr_t> stack) {
  if (line_of_script == nullptr) return sites_.intern(stack.empty() ? call_stack() : std::move(stack));
  const auto [known, is_new] = script_sites_.try_emplace({line_of_script->line, line_of_script->file});
  if (is_new) known->second = sites_.add({{*line_of_script}});
  return known->second;
}

}  // namespace ascemu
