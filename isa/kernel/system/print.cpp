#include "isa/kernel/system/print.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "isa/kernel/sync/events.h"
#include "isa/model/elements.h"
#include "isa/model/insn/diagnose.h"
#include "isa/model/insn/marker.h"
#include "isa/model/insn/reg/function.h"
#include "isa/model/insn/rules.h"
#include "isa/model/small_float.h"

namespace ascemu::shim {
namespace {

using ArgumentKind = PrintArgument::Kind;

constexpr uint32_t kMaxDumpElements = 1 << 20;

double real_value(const PrintArgument& argument) {
  if (argument.kind == ArgumentKind::Real) return argument.real;
  if (argument.kind == ArgumentKind::Signed) return static_cast<double>(static_cast<int64_t>(argument.integer));
  return static_cast<double>(argument.integer);
}

long long integer_value(const PrintArgument& argument) {
  if (argument.kind != ArgumentKind::Real) return static_cast<long long>(argument.integer);
  return std::llround(std::trunc(argument.real));
}

// `spec` is a conversion up to its length modifier, such as "%08".
std::string convert_argument(const std::string& spec, char conversion, const PrintArgument& argument) {
  const long long integer = integer_value(argument);
  switch (conversion) {
    case 'd':
    case 'i': return format_text((spec + "lld").c_str(), integer);
    case 'u':
    case 'o':
    case 'x':
    case 'X': {
      const unsigned long long bits = argument.bytes > sizeof(uint32_t) ? integer : static_cast<uint32_t>(integer);
      return format_text((spec + "ll" + conversion).c_str(), bits);
    }
    case 'c': return format_text((spec + 'c').c_str(), static_cast<int>(integer));
    case 'p': return format_text("0x%llx", integer);
    case 's': {
      const bool text = argument.kind == ArgumentKind::Pointer && argument.integer >= kLocalPointerLimit;
      return format_text((spec + 's').c_str(),
                         text ? reinterpret_cast<const char*>(argument.integer) : "(not a string)");
    }
    default: return format_text((spec + conversion).c_str(), real_value(argument));
  }
}

// A conversion that is unknown, or has no argument left, is printed as it stands.
std::string format_request(const PrintRequest& request) {
  std::string text;
  const PrintArgument* argument = request.arguments;
  const PrintArgument* const end = argument + request.count;
  for (const char* next = request.format; *next != '\0';) {
    const char* const start = next++;
    if (*start != '%' || *next == '%') {
      text += *start;
      next += *start == '%' ? 1 : 0;
      continue;
    }
    std::string spec = "%";
    for (const char* const last = next + std::strspn(next, "-+ #.*0123456789"); next != last; ++next) {
      if (*next != '*') spec += *next;
      if (*next == '*' && argument != end) spec += std::to_string(integer_value(*argument++));
    }
    next += std::strspn(next, "hljztL");
    const bool known = *next != '\0' && std::strchr("diuoxXcpsfFeEgGaA", *next) != nullptr;
    text += known && argument != end ? convert_argument(spec, *next++, *argument++) : std::string(start, next);
  }
  return text;
}

void print_text(CoreKind core, std::string text) {
  if (text.empty()) return;
  BlockState& block = this_block();
  if (!block.printing_mid_line) {
    text.insert(0, format_text("[%s Block %u/%u] ", name_of(core), block.block * block.sub_blocks + block.sub_block,
                               block.blocks * block.sub_blocks));
  }
  block.printing_mid_line = text.back() != '\n';
  issue(Print{}, text.data(), text.size());
}

float decode_float(uint32_t bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

float decode_half(uint32_t bits) {
  const uint32_t shifted = (bits & 0x8000) << 16 | (bits & 0x7fff) << 13;
  const bool finite = (bits & 0x7c00) != 0x7c00;
  return finite ? decode_float(shifted) * 0x1p112F : decode_float(shifted | 0x7f800000);
}

std::string element_text(DType type, const uint8_t* bytes, uint64_t index) {
  const uint64_t bits = element_bits(type, bytes, index);
  if (kSmallFloats.contains(type)) return format_text("%f", small_float_values(type)[bits]);
  if (kComplexTypes.contains(type)) {
    const DType part = part_type_of(type);
    return "(" + element_text(part, bytes, 2 * index) + ", " + element_text(part, bytes, 2 * index + 1) + ")";
  }
  switch (type) {
    case DType::F16: return format_text("%f", decode_half(bits));
    case DType::BF16: return format_text("%f", decode_float(bits << 16));
    case DType::F32: return format_text("%f", decode_float(bits));
    case DType::F64: return format_text("%f", __builtin_bit_cast(double, bits));
    case DType::U8:
    case DType::U16:
    case DType::U32:
    case DType::U64: return std::to_string(bits);
    default: return std::to_string(sign_extended(bits, bits_of(type)));
  }
}

std::string dumped_type_name(DType type) {
  if (type == DType::F16) return "float16";
  if (type == DType::F32) return "float32";
  const std::string_view spelling = spelling_of(type);
  return std::string(spelling.substr(0, spelling.rfind("_t")));
}

struct DumpedElements {
  DType type;
  std::vector<uint8_t> bytes;
  uint32_t count;

  // The part of a shape that starts at element `next`, in brackets. Elements that were not dumped show as "-".
  std::string nest(const uint32_t* dims, uint32_t rank, const char* comma, uint64_t& next) const {
    if (rank == 0) return next < count ? element_text(type, bytes.data(), next++) : "-";
    std::string text = "[";
    for (uint32_t i = 0; i < dims[0]; ++i) {
      if (i > 0) text += rank == 1 ? comma : ",\n";
      text += nest(dims + 1, rank - 1, comma, next);
    }
    return text + "]";
  }
};

}  // namespace

int print_formatted(CoreKind core, const PrintRequest& request) {
  const std::string text = format_request(request);
  print_text(core, text);
  return static_cast<int>(text.size());
}

void fail_assertion(CoreKind core, const char* condition, const char* file, int line, const PrintRequest& message) {
  std::string text = format_request(message);
  text.erase(text.find_last_not_of(" \n") + 1);
  text = format_text("Assertion `%s' failed.%s%s", condition, text.empty() ? "" : " ", text.c_str());
  print_text(core, format_text("[ASSERT] %s:%d: %s\n", file, line, text.c_str()));
  fail(FindingKind::BadOperand, "", "%s", text.c_str());
}

void print_register(const void* variable, DType type, uint32_t label, uint32_t elements) {
  elements = std::min(elements, kVectorBytes * 8 / bits_of(type));
  DumpedElements dumped{type, std::vector<uint8_t>(kVectorBytes), elements};
  peek_register(variable, dumped.bytes.data());
  uint64_t next = 0;
  print_text(CoreKind::AIV, format_text("DumpTensor: desc=%u, addr=0x0, data_type=%s, position=REG, dump_size=%u\n",
                                        label, dumped_type_name(type).c_str(), elements) +
                                dumped.nest(&elements, 1, ", ", next) + "\n");
}

void print_tensor(CoreKind core, const Ref& at, DType type, uint32_t label, uint32_t elements,
                  const AscendC::ShapeInfo* shape) {
  if (!core_table(core).spaces.contains(at.space)) return;
  if (shape != nullptr && shape->shapeDim == 0) shape = nullptr;
  if (shape != nullptr && shape->shapeDim > kMaxShapeRank) shape = nullptr;
  if (elements > kMaxDumpElements || (shape != nullptr && GetShapeSize(*shape) > kMaxDumpElements)) {
    return warn(FindingKind::BadOperand, "dump a part of it", "a dump of more than %u elements is not printed",
                kMaxDumpElements);
  }
  DumpedElements dumped{type, std::vector<uint8_t>(ceil_div(elements * bits_of(type), 8)), elements};
  if (elements > 0 && !peek(at, dumped.bytes.data(), dumped.bytes.size())) {
    return report_error(FindingKind::OutOfBounds, "dump fewer elements",
                        "the %zu bytes to dump at offset %" PRId64 " are outside %s", dumped.bytes.size(), at.offset,
                        name_of(at.space));
  }
  uint64_t next = 0;
  const std::string values =
      shape != nullptr ? dumped.nest(shape->shape, shape->shapeDim, ",", next) : dumped.nest(&elements, 1, ", ", next);
  print_text(core, format_text("DumpTensor: desc=%u, addr=0x%" PRIx64 ", data_type=%s, position=%s, dump_size=%u\n",
                               label, at.offset, dumped_type_name(type).c_str(), name_of(at.space), elements) +
                       values + "\n");
}

}  // namespace ascemu::shim
