// The functions that device code calls: those of isa/model/insn/issue.h, and the findings of isa/kernel/lower.h.

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "emu/issue/runner.h"
#include "isa/model/insn/diagnose.h"
#include "isa/model/insn/group.h"
#include "isa/model/insn/marker.h"

uintptr_t ascemu::ascemu_gm_base = 0;

namespace ascemu {
namespace {

// Nothing for an address in the kernel's stack or globals.
std::optional<Ref> emulated(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  const bool local = address < kLocalPointerLimit;
  if (!local && address - ascemu_gm_base >= kGmWindowBytes) return std::nullopt;
  Ref at = raw_ref(local ? Space::UB : Space::GM, static_cast<int64_t>(local ? address : address - ascemu_gm_base));
  at.auto_sync = this_block().tensor_elements.contains(pointer);
  return at;
}

uint64_t load_anywhere(const void* address, uint8_t bytes, bool bulk) {
  if (const std::optional<Ref> at = emulated(address)) return load_scalar({{*at, bytes}, bulk});
  uint64_t value = 0;
  std::memcpy(&value, address, bytes);
  return value;
}

uint8_t piece_of(uint64_t bytes) { return static_cast<uint8_t>(std::min<uint64_t>(bytes, sizeof(uint64_t))); }

void diagnose(const Diagnostic& diagnostic, const char* fix, const char* format, va_list arguments) {
  char text[2048];
  const size_t length = std::min<size_t>(std::vsnprintf(text, sizeof text / 2, format, arguments), sizeof text / 2 - 1);
  const size_t fix_length = strnlen(fix, sizeof text / 2);
  std::copy_n(fix, fix_length, text + length + 1);
  issue(diagnostic, text, length + 1 + fix_length);
}

}  // namespace

void Runner::refuse_host_call() {
  std::fputs("ascemu: error: host code called a device function; launch its kernel with <<<...>>>\n", stderr);
  std::abort();
}

BlockState& this_block() { return Runner::running().block(); }

const Registers& core_registers() { return *Runner::running().block().registers; }

std::byte* host_ub() { return Runner::running().host_ub(); }

[[gnu::noinline]] void issue_kind(const InsnKind& kind, const void* insn, const void* payload, size_t payload_bytes) {
  Runner::running().issue({&kind, insn, {static_cast<const std::byte*>(payload), payload_bytes}},
                          __builtin_frame_address(0));
}

[[gnu::noinline]] uint64_t load_scalar(const ScalarLoad& load) {
  // Saves every register on the stack, where the poll detector can see it.
  __builtin_unwind_init();
  uint64_t value = Runner::running().load(load);
  asm volatile("" : "+r"(value));  // No tail call, which would restore them first.
  return value;
}

void offer_element_run(uint32_t key, int64_t limit) { Runner::running().offer_run(key, limit); }

bool peek(const Ref& from, void* to, size_t bytes) {
  return Runner::running().peek(from, {static_cast<std::byte*>(to), bytes});
}

uint64_t issued_instructions() { return Runner::running().read_clock(); }

void leave_message(const void* message, size_t bytes) { Runner::running().outbox().push(message, bytes); }

uint32_t collect_message(void* message) {
  Runner& sender = Runner::running().last_sender();
  sender.outbox().pop(message);
  return sender.block().sub_block;
}

[[gnu::noinline]] uint32_t calling_site() { return Runner::running().site_of(__builtin_frame_address(0)); }

void issue_on_behalf_of(uint32_t site) { Runner::running().borrow_site(site); }

void may_issue(const InsnKind& /*kind*/) {}

namespace shim {

void warn(FindingKind kind, const char* fix, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  diagnose({{}, kind, Severity::Warning}, fix, format, arguments);
  va_end(arguments);
}

void report_error(FindingKind kind, const char* fix, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  diagnose({{}, kind, Severity::Error, /*goes_on=*/true}, fix, format, arguments);
  va_end(arguments);
}

[[noreturn]] void fail(FindingKind kind, const char* fix, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  diagnose({{}, kind, Severity::Error}, fix, format, arguments);
  va_end(arguments);
  std::abort();
}

}  // namespace shim
}  // namespace ascemu

uint64_t ascemu_raw_load(const void* address, uint32_t bytes) {
  return ascemu::load_anywhere(address, static_cast<uint8_t>(bytes), false);
}

void ascemu_raw_store(void* address, uint32_t bytes, uint64_t value) {
  if (const std::optional<ascemu::Ref> at = ascemu::emulated(address)) {
    ascemu::issue(ascemu::ScalarStore{{*at, static_cast<uint8_t>(bytes)}, value});
  } else {
    std::memcpy(address, &value, bytes);
  }
}

void ascemu_raw_move(void* to, const void* from, uint64_t bytes) {
  const bool backwards = to > from && reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from) < bytes;
  for (uint64_t done = 0; done < bytes;) {
    const uint8_t piece = ascemu::piece_of(bytes - done);
    const uint64_t offset = backwards ? bytes - done - piece : done;
    const uint64_t value = ascemu::load_anywhere(static_cast<const std::byte*>(from) + offset, piece, true);
    ascemu_raw_store(static_cast<std::byte*>(to) + offset, piece, value);
    done += piece;
  }
}

void ascemu_raw_fill(void* to, int value, uint64_t bytes) {
  const uint64_t pattern = static_cast<uint8_t>(value) * (~uint64_t{0} / 0xff);
  for (uint64_t done = 0; done < bytes; done += sizeof pattern) {
    ascemu_raw_store(static_cast<std::byte*>(to) + done, ascemu::piece_of(bytes - done), pattern);
  }
}

void* ascemu_take_workspace(void* workspace) {
  ascemu::BlockState& block = ascemu::this_block();
  // The launch of an operator has split it already.
  if (workspace == nullptr || block.workspace != nullptr) return workspace;
  block.workspace = workspace;
  return static_cast<std::byte*>(workspace) + block.chip->generation.system_workspace_bytes;
}

void* ascemu_block_local(const void* original, uint64_t bytes, uint64_t alignment) {
  return ascemu::Runner::running().locals().copy_of(original, bytes, alignment);
}
