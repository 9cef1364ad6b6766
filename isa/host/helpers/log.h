#pragma once

#include <sys/syscall.h>

#include "isa/host/op_host.h"
#include "isa/host/slog.h"

// The log and check macros of the public operator repositories. Errors and warnings go to standard error, and the rest
// too if ASCEND_GLOBAL_LOG_LEVEL is 0 (debug) or 1 (info).

#define OPBASE_API
#ifndef OP_SUBMOD_NAME
#define OP_SUBMOD_NAME "OPS_BASE"
#endif
inline constexpr int32_t OP_MODULE_ID = OP;

namespace ascemu::host {

enum class LogLevel : uint8_t { Debug, Info, Warning, Error };

bool logs(LogLevel level);
void log(LogLevel level, const char* file, int line, const char* format, ...);

// A name or a value, given as text or as a number.
struct LogText {
  LogText(const char* words) : text(words != nullptr ? words : "") {}
  LogText(std::string words) : text(std::move(words)) {}
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  LogText(Number number) : text(std::to_string(number)) {}
  std::string text;
};

void log_invalid(const char* file, int line, const char* property, const char* lead, const LogText& name,
                 const LogText& found, const LogText& reason);

}  // namespace ascemu::host

namespace Ops::Base {

// Who speaks, as text.
inline std::string GetOpInfo(const ascemu::host::LogText& name) { return name.text; }
inline std::string GetOpInfo(const gert::ExtendedKernelContext* context) { return context->GetNodeType(); }
inline uint64_t GetTid() { return syscall(SYS_gettid); }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

std::string ToString(ge::DataType type);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

}  // namespace Ops::Base

// Each macro's first argument says who speaks, which the file and line do better.
#define ASCEMU_OP_LOG(level, ...)                                                               \
  do {                                                                                          \
    if (::ascemu::host::logs(::ascemu::host::LogLevel::level)) {                                \
      ::ascemu::host::log(::ascemu::host::LogLevel::level, __FILE__, __LINE__, "" __VA_ARGS__); \
    }                                                                                           \
  } while (false)
#define OP_LOGD(who, ...) ASCEMU_OP_LOG(Debug, __VA_ARGS__)
#define OP_LOGI(who, ...) ASCEMU_OP_LOG(Info, __VA_ARGS__)
#define OP_LOGW(who, ...) ASCEMU_OP_LOG(Warning, __VA_ARGS__)
#define OP_LOGE(who, ...) ASCEMU_OP_LOG(Error, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OP_LOGE_LIBOPAPI_REPORT OP_LOGE
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGE OP_LOGE
#define REPORT_INNER_ERR_MSG OP_LOGE
#define REPORT_PREDEFINED_ERR_MSG(code, keys, values) OP_LOGE(code, "error %s", code)
#define OpLogSub(module, level, who, ...)                                                                          \
  do {                                                                                                             \
    if (CheckLogLevel(OP, level) == 1) {                                                                           \
      ::ascemu::host::log(static_cast<::ascemu::host::LogLevel>((level) & 3), __FILE__, __LINE__, "" __VA_ARGS__); \
    }                                                                                                              \
  } while (false)
#define OpLogErrSub OpLogSub

#define ASCEMU_OP_INVALID(property, lead, who, ...) \
  ::ascemu::host::log_invalid(__FILE__, __LINE__, property, lead, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) ASCEMU_OP_INVALID("shape", "expected ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) ASCEMU_OP_INVALID("shape", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) ASCEMU_OP_INVALID("shapes", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) ASCEMU_OP_INVALID("rank", "expected ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) ASCEMU_OP_INVALID("rank", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) ASCEMU_OP_INVALID("ranks", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) ASCEMU_OP_INVALID("size", "expected ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) ASCEMU_OP_INVALID("size", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) ASCEMU_OP_INVALID("sizes", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) ASCEMU_OP_INVALID("format", "expected ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) ASCEMU_OP_INVALID("format", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) ASCEMU_OP_INVALID("formats", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) ASCEMU_OP_INVALID("type", "expected ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) ASCEMU_OP_INVALID("type", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) ASCEMU_OP_INVALID("types", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) ASCEMU_OP_INVALID("value", "expected ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) ASCEMU_OP_INVALID("value", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) ASCEMU_OP_INVALID("values", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) ASCEMU_OP_INVALID("length", "expected ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) ASCEMU_OP_INVALID("length", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) ASCEMU_OP_INVALID("tensor count", "expected ", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) ASCEMU_OP_INVALID("tensor counts", "", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) ASCEMU_OP_INVALID("stride", "expected ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) ASCEMU_OP_INVALID("value", "expected ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) ASCEMU_OP_INVALID("length", "expected ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(...) ASCEMU_OP_INVALID("shape", "expected ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(...) ASCEMU_OP_INVALID("size", "expected ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) ASCEMU_OP_INVALID("format", "expected ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) ASCEMU_OP_INVALID("type", "expected ", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(who, name) ASCEMU_OP_INVALID("value", "", who, name, "null", "it is required")
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(who, name, reason) \
  ASCEMU_OP_INVALID("value", "", who, name, "invalid", reason)

#define OP_LOGE_FOR_INVALID_CONFIG(who, file, ...) ASCEMU_OP_INVALID("setting", "expected ", who, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(who, file, ...) ASCEMU_OP_INVALID("setting", "", who, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(who, file, ...) ASCEMU_OP_INVALID("settings", "", who, __VA_ARGS__)

#define OP_LOGE_FOR_FILE_PATH(who, file, reason) ASCEMU_OP_INVALID("path", "", who, "a file", file, reason)
#define OP_LOGE_FOR_FILE_OPEN OP_LOGE_FOR_FILE_PATH
#define OP_LOGE_FOR_FILE_PARSE(who, file, reason) ASCEMU_OP_INVALID("contents", "", who, "a file", file, reason)
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(node, reason) ASCEMU_OP_INVALID("node", "", node, "the graph", node, reason)

#define OP_CHECK_IF(condition, log, leave) \
  do {                                     \
    if (condition) {                       \
      log;                                 \
      leave;                               \
    }                                      \
  } while (false)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ::ge::GRAPH_FAILED)

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif
