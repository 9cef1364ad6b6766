#include "isa/model/insn/rules.h"

#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <utility>

#include "isa/model/no_buffer.h"

namespace ascemu {
namespace {

template <class Enum>
std::string list_members(EnumSet<Enum> set, const char* (*name)(Enum)) {
  std::string list;
  for (const Enum member : kAll<Enum>) {
    if (set.contains(member)) list += std::string(list.empty() ? "" : ", ") + name(member);
  }
  return list;
}

}  // namespace

std::string format_text(const char* format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  return text;
}

void Rules::fail(FindingKind kind, std::string message, std::string fix) {
  throw Violation{kind, Severity::Error, std::move(message), std::move(fix)};
}

void Rules::warn(FindingKind kind, std::string message, std::string fix) {
  warnings_.push_back({kind, Severity::Warning, std::move(message), std::move(fix)});
}

void Rules::report_error(FindingKind kind, std::string message, std::string fix) {
  warnings_.push_back({kind, Severity::Error, std::move(message), std::move(fix)});
}

void Rules::reject_operand(const char* name, const Ref& ref, EnumSet<Space> spaces, uint32_t alignment) const {
  const char* space = name_of(ref.space);
  if (!spaces.contains(ref.space)) {
    fail(FindingKind::BadOperand,
         format_text("%s is in %s, but must be in %s", name, space, list_members(spaces, name_of<Space>).c_str()),
         "use a tensor at a position in that memory, and check that it has been allocated");
  }
  const uint32_t size = generation_.bytes[ref.space];
  if (ref.space != Space::GM && static_cast<uint64_t>(ref.offset) >= size) {
    fail(FindingKind::OutOfBounds,
         format_text("%s starts at offset %" PRId64 ", outside the %u bytes of %s; the card faults even if no element "
                     "is accessed",
                     name, ref.offset, size, space),
         "keep the start address inside the memory, or skip the call when there is nothing to do");
  }
  std::string message = format_text("%s is at %s offset %" PRId64 ", which is not a multiple of %u bytes", name, space,
                                    ref.offset, alignment);
  if (ref.space != Space::GM && ref.buffer_end != 0 && ref.buffer_begin != kNoBuffer) {
    message += format_text(" (%" PRId64 " bytes into a buffer placed at offset %u)", ref.offset - ref.buffer_begin,
                           ref.buffer_begin);
  }
  fail(FindingKind::Misaligned, message, format_text("start %s at a multiple of %u bytes", name, alignment));
}

void Rules::reject_range(const char* name, int64_t value, int64_t least, int64_t most) {
  fail(FindingKind::BadOperand,
       format_text("%s is %" PRId64 ", outside its range of %" PRId64 " to %" PRId64, name, value, least, most),
       format_text("keep %s in range, splitting the call if need be", name));
}

void Rules::reject_type(const char* name, DType type, DTypeSet accepted) const {
  fail(FindingKind::Unsupported, format_text("%s cannot be %s on %s", name, spelling_of(type), generation_.name),
       accepted.empty() ? "" : "use one of " + list_members(accepted, spelling_of));
}

}  // namespace ascemu
